/* Copies between strided memory and adjacent elements of 1, 4 or 8 bytes. */
#ifndef LOOPS_STAGING_H
#define LOOPS_STAGING_H

#include <stddef.h>

void gather(void *stage, const char *from, ptrdiff_t stride, ptrdiff_t count, ptrdiff_t size);
void scatter(char *to, ptrdiff_t stride, const void *stage, ptrdiff_t count, ptrdiff_t size);

#endif
