/* Where a step goes: small work runs on the host at once, and the rest joins the tape. */
#ifndef RECORDER_RECORD_H
#define RECORDER_RECORD_H

#include "tape.h"

/* Returns the cell of the result. Requires: that is not empty. */
PyObject *record(const struct use *use);

#endif
