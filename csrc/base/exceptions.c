#include "exceptions.h"

#define EXCEPTIONS (FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW)

/* The hardware's flags. Only raise_flags takes FE_ bits; the other two have bits of their own. */
#ifdef __x86_64__
/* <fenv.h> would read x87's flags too, which doubles the cost; and MinGW's fails to clear these. */
#include <xmmintrin.h>

#define REPORTED \
    (_MM_EXCEPT_DIV_ZERO | _MM_EXCEPT_INVALID | _MM_EXCEPT_OVERFLOW | _MM_EXCEPT_UNDERFLOW)

static int raised_flags(void) { return _mm_getcsr() & REPORTED; }
static void lower_flags(int flags) { _mm_setcsr(_mm_getcsr() & ~(unsigned)flags); }

static void raise_flags(int exceptions)
{
    _mm_setcsr(_mm_getcsr() | (exceptions & FE_DIVBYZERO ? _MM_EXCEPT_DIV_ZERO : 0) |
               (exceptions & FE_INVALID ? _MM_EXCEPT_INVALID : 0) |
               (exceptions & FE_OVERFLOW ? _MM_EXCEPT_OVERFLOW : 0) |
               (exceptions & FE_UNDERFLOW ? _MM_EXCEPT_UNDERFLOW : 0));
}
#else
static int raised_flags(void) { return fetestexcept(EXCEPTIONS); }
static void lower_flags(int flags) { feclearexcept(flags); }
static void raise_flags(int exceptions) { feraiseexcept(exceptions); }
#endif

_Thread_local int signalled_exceptions;

int begin_quiet(void) { return raised_flags(); }

int end_quiet(int flags_before)
{
    int inner = raised_flags() & ~flags_before;
    if (inner)
        lower_flags(inner);
    int real = signalled_exceptions;
    signalled_exceptions = 0;
    return real;
}

void end_quiet_and_raise(int flags_before)
{
    int real = end_quiet(flags_before);
    if (real)
        raise_flags(real);
}

int begin_long_double(void) { return fetestexcept(EXCEPTIONS); }

void end_long_double(int flags_before)
{
    int inner = fetestexcept(EXCEPTIONS) & ~flags_before;
    if (inner)
        feclearexcept(inner);
}
