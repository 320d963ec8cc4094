#include "../api.h" /* Python.h must come before the C library's headers */

#include "remainders.h"

#include "../../bigint/remainder.h"
#include "ufuncs.h"

typedef d32 part_function(d32 x, d32 y);

static int run(char *const *data, const npy_intp *strides, npy_intp count, part_function *first,
               part_function *second)
{
    int flags = begin_quiet();
    for (npy_intp i = 0; i < count; i++) {
        d32 x = load_pairs(data[0] + i * strides[0]), y = load_pairs(data[1] + i * strides[1]);
        store_pairs(data[2] + i * strides[2], first(x, y));
        if (second)
            store_pairs(data[3] + i * strides[3], second(x, y));
    }
    end_quiet_and_raise(flags);
    return 0;
}

static int fmod_loop(LOOP_PARAMETERS) { return run(data, strides, dimensions[0], pair_fmod, NULL); }
static int remainder_loop(LOOP_PARAMETERS)
{
    return run(data, strides, dimensions[0], pair_remainder, NULL);
}
static int floor_divide_loop(LOOP_PARAMETERS)
{
    return run(data, strides, dimensions[0], pair_floor_divide, NULL);
}
static int divmod_loop(LOOP_PARAMETERS)
{
    return run(data, strides, dimensions[0], pair_floor_divide, pair_remainder);
}

int register_remainders(void)
{
    static const struct signature two_results = {"divmod", "PPPP", 2, 4, IN_NUMPY};
    const struct signature *one_result = &signatures[OP_divide];
    return -(extend_numpy_ufunc("fmod", one_result, fmod_loop) < 0 ||
             extend_numpy_ufunc("remainder", one_result, remainder_loop) < 0 ||
             extend_numpy_ufunc("floor_divide", one_result, floor_divide_loop) < 0 ||
             extend_numpy_ufunc("divmod", &two_results, divmod_loop) < 0);
}
