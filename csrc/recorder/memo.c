#include "memo.h"

#include "replay.h"

enum {
    MOST_RECIPES = 8192,
    /* Tracing costs a few ordinary calls, so a call is traced only once it has been made before. */
    CALLS_BEFORE_TRACING = 2,
};

static PyObject *as_tuple(PyObject *const *items, Py_ssize_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++)
        PyTuple_SET_ITEM(tuple, i, Py_NewRef(items[i]));
    return tuple;
}

static Py_NO_INLINE bool is_still_key_of(const struct call *call, const struct key *key)
{
    struct key now;
    bool is_same = make_key(call, &now) && now.word_count == key->word_count &&
                   !memcmp(now.words, key->words, key->word_count * sizeof *key->words);
    clear_key(&now);
    return is_same;
}

/* Returns what the table is to have for the call, as `look_up` says. */
static PyObject *trace(const struct call *call, const struct key *key)
{
    OWNED arguments = as_tuple(call->arguments, count_arguments(call));
    OWNED operands = as_tuple(key->operands.arrays, key->operands.count);
    OWNED keywords = call->keywords ? Py_NewRef(call->keywords) : PyTuple_New(0);
    PyObject *items[] = {call->function, arguments, keywords, key->queue, operands};
    OWNED recipe = PyErr_Occurred() ? NULL : PyObject_Vectorcall(bound.trace, items, 5, NULL);
    /* Another thread or a signal's handler may have written to an operand meanwhile. */
    if (recipe && !is_still_key_of(call, key))
        return PyErr_Occurred() ? NULL : PyLong_FromLong(0);
    return Py_XNewRef(recipe);
}

static PyObject *find(PyObject *dict, PyObject *key)
{
#ifdef Py_GIL_DISABLED
    PyObject *value;
    PyDict_GetItemRef(dict, key, &value);
    return value;
#else
    return Py_XNewRef(PyDict_GetItemWithError(dict, key));
#endif
}

/* Returns the call's Recipe, None if it can have none, or else how often it has been made.
 *
 * The queue's table maps each key's words to that, and to the objects that the words point to. */
static PyObject *look_up(const struct call *call, const struct key *key)
{
    OWNED table = get(key->queue, Queue_recipes);
    if (!table || table == Py_None)
        return Py_XNewRef(table);
    OWNED words = PyBytes_FromStringAndSize((char *)key->words, key->word_count * sizeof(int64_t));
    OWNED old = words ? find(table, words) : NULL;
    PyObject *known = old ? PyTuple_GetItem(old, 0) : NULL;
    if (PyErr_Occurred() || (known && !PyLong_CheckExact(known)))
        return Py_XNewRef(known);

    Py_ssize_t calls = known ? as_number(known) : 0;
    OWNED found = calls < CALLS_BEFORE_TRACING ? PyLong_FromSsize_t(calls + 1) : trace(call, key);
    OWNED objects = found ? as_tuple(key->objects, key->object_count) : NULL;
    OWNED entry = objects ? PyTuple_Pack(2, found, objects) : NULL;
    if (PyDict_Size(table) >= MOST_RECIPES)
        PyDict_Clear(table);
    return entry && PyDict_SetItem(table, words, entry) == 0 ? Py_NewRef(found) : NULL;
}

/* Returns NULL after an error, and if the call has no recipe. The key is large, and would stay on
 * the stack during the call if this were inlined. */
static Py_NO_INLINE PyObject *replay_if_known(const struct call *call)
{
    struct key key;
    OWNED recipe = make_key(call, &key) ? look_up(call, &key) : NULL;
    bool has_recipe = recipe && is_instance(recipe, bound.Recipe) && applies(recipe, &key.operands);
    PyObject *result = has_recipe ? replay(recipe, key.queue, &key.operands) : NULL;
    clear_key(&key);
    return result;
}

/* Replays the recipe of `call`, or else makes `original`, which has the same result. */
static PyObject *replay_or_make(const struct call *call, const struct call *original)
{
    PyObject *result = replay_if_known(call);
    if (result || PyErr_Occurred())
        return result;
    return PyObject_Vectorcall(original->function, original->arguments, original->positional,
                               original->keywords);
}

PyObject *recall(const struct call *call) { return replay_or_make(call, call); }

static bool is_real_number(PyObject *x)
{
    return PyFloat_CheckExact(x) || PyLong_CheckExact(x) || Py_IS_TYPE(x, &PyDoubleArrType_Type) ||
           Py_IS_TYPE(x, &PyInt64ArrType_Type);
}

/* Returns the number as an array, or None if it has no such form beside `x`. */
static PyObject *number_as_array(PyObject *number, PyObject *x)
{
    OWNED cell = is_instance(x, bound.Strided) ? get(x, Strided_cell) : NULL;
    if (!cell || !*address_of(cell, Cell_node)) /* a lazy selection has none */
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    OWNED node = get(cell, Cell_node);
    double value = PyFloat_Check(number) ? PyFloat_AS_DOUBLE(number) : 0;
    PyObject *items[] = {peek(cell, Cell_queue), peek(node, Node_dtype), number,
                         value == 0 && signbit(value) ? Py_True : Py_False};
    return PyErr_Occurred() ? NULL : PyObject_Vectorcall(bound.number_beside, items, 4, NULL);
}

PyObject *recall_with_number(const struct call *call)
{
    PyObject *arguments[3];
    Py_ssize_t count = call->positional;
    if (count < 2 || count > 3 || call->keywords)
        return recall(call);
    memcpy(arguments, call->arguments, count * sizeof *arguments);
    PyObject **left = &arguments[count - 2], **right = &arguments[count - 1];
    PyObject **number = is_real_number(*left) ? left : is_real_number(*right) ? right : NULL;
    OWNED array = number ? number_as_array(*number, number == left ? *right : *left) : NULL;
    if (!array || array == Py_None)
        return PyErr_Occurred() ? NULL : recall(call);
    *number = array;
    return replay_or_make(&(struct call){call->function, arguments, count, NULL}, call);
}
