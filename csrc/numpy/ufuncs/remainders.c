#include "../api.h" /* Python.h must come before the C library's headers */

#include "remainders.h"

#include "../../elementwise/remainders.h"
#include "ufuncs.h"

static int run(enum division kind, char *const *data, const npy_intp *strides, npy_intp count)
{
    int flags = begin_quiet();
    run_division(kind, data, strides, count);
    end_quiet_and_raise(flags);
    return 0;
}

static int fmod_loop(LOOP_PARAMETERS) { return run(FMOD, data, strides, dimensions[0]); }
static int remainder_loop(LOOP_PARAMETERS) { return run(REMAINDER, data, strides, dimensions[0]); }
static int floor_divide_loop(LOOP_PARAMETERS)
{
    return run(FLOOR_DIVIDE, data, strides, dimensions[0]);
}
static int divmod_loop(LOOP_PARAMETERS) { return run(DIVMOD, data, strides, dimensions[0]); }

int register_remainders(void)
{
    static const struct signature two_results = {"divmod", "PPPP", 2, 4, IN_NUMPY};
    const struct signature *one_result = &signatures[OP_divide];
    return -(extend_numpy_ufunc("fmod", one_result, fmod_loop) < 0 ||
             extend_numpy_ufunc("remainder", one_result, remainder_loop) < 0 ||
             extend_numpy_ufunc("floor_divide", one_result, floor_divide_loop) < 0 ||
             extend_numpy_ufunc("divmod", &two_results, divmod_loop) < 0);
}
