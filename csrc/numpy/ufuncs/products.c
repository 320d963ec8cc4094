#include "products.h"

#include "../../base/threads.h"
#include "../../matmul/matmul.h"
#include "../../matmul/dot.h"
#include "ufuncs.h"

/* OMP_NUM_THREADS, or else the usable processors. It asks os.environ, because getenv can crash
 * while another thread changes the environment. */
static int allowed_threads(void)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *environment = import_from("os", "environ");
    PyObject *setting =
        environment ? PyMapping_GetItemString(environment, "OMP_NUM_THREADS") : NULL;
    const char *text = setting ? PyUnicode_AsUTF8(setting) : NULL;
    long count = text ? strtol(text, NULL, 10) : 0;
    PyErr_Clear();
    Py_XDECREF(environment), Py_XDECREF(setting);
    PyGILState_Release(state);
    return (int)Py_MIN(count > 0 ? count : usable_processors(), MOST_THREADS);
}

/* In these loops the first dimension and the first three strides go from one product of a stack
 * to the next; the others are those of the ufunc's signature. */
static int multiply_stack(char *const *data, const npy_intp *steps, npy_intp count,
                          struct product product)
{
    int flags = begin_quiet();
    product.a.first = data[0], product.b.first = data[1], product.c.first = data[2];
    bool done = multiply_matrices(product, steps, count, allowed_threads);
    end_quiet_and_raise(flags);
    return done ? 0 : no_memory_for("matrix product");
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
    dot_products(&(struct dots){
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
        extend_numpy_ufunc("vecdot", types, vecdot_loop) < 0 ||
        extend_numpy_ufunc("matvec", types, matvec_loop) < 0)
        return -1;
    return extend_numpy_ufunc("vecmat", types, vecmat_loop);
}
