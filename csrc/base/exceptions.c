#include "exceptions.h"

#define REPORTED (FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW)

_Thread_local int signalled_exceptions;

int begin_quiet(void) { return fetestexcept(REPORTED); }

int end_quiet(int flags_before)
{
    int inner = fetestexcept(REPORTED) & ~flags_before;
    if (inner)
        feclearexcept(inner);
    int real = signalled_exceptions;
    signalled_exceptions = 0;
    return real;
}

void end_quiet_and_raise(int flags_before)
{
    int real = end_quiet(flags_before);
    if (real)
        feraiseexcept(real);
}
