/* All that we rely on in NumPy beyond the public API of 2.3. One binary serves every NumPy from
 * 2.3, whichever headers built it, so it has its own names for the numbers of later ones. */
#ifndef NUMPY_LAYER_INTERNALS_H
#define NUMPY_LAYER_INTERNALS_H

#include "api.h"

/* Values of PyArray_RUNTIME_VERSION. */
enum { NUMPY_2_4 = 0x15, NUMPY_2_5 = 0x16, NUMPY_2_6 = 0x17 };

/* NPY_METH_get_reduction_loop, from 2.6. */
enum { SLOT_GET_REDUCTION_LOOP = 11 };

/* NPY_DT_get_constant, from 2.4, and the NPY_CONSTANT_ numbers that it is asked for. */
enum { SLOT_GET_CONSTANT = 12 };
enum {
    CONSTANT_ZERO = 1,
    CONSTANT_ONE,
    CONSTANT_LARGEST = 4,
    CONSTANT_MINUS_LARGEST,
    CONSTANT_INFINITY,
    CONSTANT_MINUS_INFINITY,
    CONSTANT_NAN,
    CONSTANT_RADIX,
    CONSTANT_EPS,
    CONSTANT_SMALLEST_NORMAL,
    CONSTANT_SMALLEST_SUBNORMAL,
    CONSTANT_NMANT = 1 << 16,
    CONSTANT_MINEXP,
    CONSTANT_MAXEXP,
    CONSTANT_DECIMAL_DIGITS,
};

/* NPY_SAME_VALUE_CASTING_FLAG from 2.4, and 0 before: the cast can check its values. */
NPY_CASTING same_value_flag(void);

/* Whether a cast was asked for with casting="same_value". */
bool wants_same_value(const PyArrayMethod_Context *context);

/* The NPY_SORT_ flags that a sort method was called with. */
enum { SORT_STABLE = 2, SORT_DESCENDING = 4 };
int sort_flags(const PyArrayMethod_Context *context);

/* Gives a DType its sort and argsort methods. Before 2.4 there are none, and it does nothing. */
int add_sort_methods(PyArrayMethod_Spec *sort, PyArrayMethod_Spec *argsort);

/* Makes the legacy cast from our descriptor to the other count as "same_kind". */
void make_cast_same_kind(PyArray_Descr *ours, PyArray_Descr *other);

/* NumPy allocates the copies of a descriptor from the size of its class, and a type number makes
 * it fill in the fields of a legacy one. */
#define LEGACY_DESCRIPTOR_BYTES sizeof(_PyArray_LegacyDescr)

/* Whether the `array` that an element function was given stands for a field of records that also
 * hold objects. */
bool is_field_beside_objects(PyArrayObject *array);

/* Gives a new descriptor a copy of the dict. */
int set_metadata(PyArray_Descr *descr, PyObject *metadata);

/* Registers a DType that also has a legacy type number, and the element functions of `prototype`.
 * Slots that this NumPy does not know are left out. */
int register_with_type_number(PyArray_DTypeMeta *cls, PyArrayDTypeMeta_Spec spec,
                              PyArray_DescrProto *prototype);

#endif
