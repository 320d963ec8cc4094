/* Tells real floating-point exceptions from those of a kernel's inner steps.
 *
 * The hardware flags cannot: inf + 1 raises "invalid" in its error term. So work runs between
 * begin_quiet and end_quiet, and cold paths report what really happened through D32_SIGNAL.
 * Include this before double32.h. */
#ifndef BASE_EXCEPTIONS_H
#define BASE_EXCEPTIONS_H

#include <fenv.h>

extern _Thread_local int signalled_exceptions;

#define D32_SIGNAL(exception, lanes) \
    (d32m_any(lanes) ? (void)(signalled_exceptions |= FE_##exception) : (void)0)

/* Returns the flags that are up, to be passed to end_quiet. */
int begin_quiet(void);

/* Lowers the flags that went up since, and returns the exceptions that were signalled. */
int end_quiet(int flags_before);

/* The same, but raises them. */
void end_quiet_and_raise(int flags_before);

/* long double may have flags of its own. Work on it goes between these too, inside the others. */
int begin_long_double(void);
void end_long_double(int flags_before);

#endif
