#include "products.h"

#include "../../matmul/matmul.h"
#include "../../matmul/dot.h"
#include "ufuncs.h"

/* In these loops the first dimension and the first three strides go from one product of a stack
 * to the next; the others are those of the ufunc's signature. */
static int multiply_stack(char *const *data, const npy_intp *steps, npy_intp count,
                          struct product product)
{
    int flags = begin_quiet();
    product.a.first = data[0], product.b.first = data[1], product.c.first = data[2];
    bool done = multiply_matrices(product, steps, count);
    end_quiet_and_raise(flags);
    if (done)
        return 0;
    PyGILState_STATE state = PyGILState_Ensure();
    PyErr_SetString(PyExc_MemoryError,
                    "no memory for the scratch space of a double32 matrix product");
    PyGILState_Release(state);
    return -1;
}

static int matmul_loop(LOOP_PARAMETERS)
{
    struct product product = {
        .a = {NULL, strides[3], strides[4]},
        .b = {NULL, strides[5], strides[6]},
        .c = {NULL, strides[7], strides[8]},
        .rows = dimensions[1],
        .inner = dimensions[2],
        .columns = dimensions[3],
    };
    return multiply_stack(data, strides, dimensions[0], product);
}

static int matvec_loop(LOOP_PARAMETERS)
{
    struct product product = {
        .a = {NULL, strides[3], strides[4]},
        .b = {NULL, strides[5], 0},
        .c = {NULL, strides[6], 0},
        .rows = dimensions[1],
        .inner = dimensions[2],
        .columns = 1,
    };
    return multiply_stack(data, strides, dimensions[0], product);
}

static int vecmat_loop(LOOP_PARAMETERS)
{
    struct product product = {
        .a = {NULL, 0, strides[3]},
        .b = {NULL, strides[4], strides[5]},
        .c = {NULL, 0, strides[6]},
        .rows = 1,
        .inner = dimensions[1],
        .columns = dimensions[2],
    };
    return multiply_stack(data, strides, dimensions[0], product);
}

static int vecdot_loop(LOOP_PARAMETERS)
{
    int flags = begin_quiet();
    dot_products((struct dots){
        .x = {data[0], strides[3]},
        .y = {data[1], strides[4]},
        .out = data[2],
        .x_step = strides[0],
        .y_step = strides[1],
        .out_step = strides[2],
        .length = dimensions[1],
        .count = dimensions[0],
    });
    end_quiet_and_raise(flags);
    return 0;
}

int register_products(void)
{
    const struct signature *types = &signatures[OP_multiply];
    if (extend_numpy_ufunc("matmul", types, matmul_loop) < 0 ||
        extend_numpy_ufunc("vecdot", types, vecdot_loop) < 0)
        return -1;
    if (extend_numpy_ufunc("matvec", types, matvec_loop) == 0)
        return extend_numpy_ufunc("vecmat", types, vecmat_loop);
    if (!PyErr_ExceptionMatches(PyExc_AttributeError))
        return -1;
    PyErr_Clear(); /* those two came with NumPy 2.2 */
    return 0;
}
