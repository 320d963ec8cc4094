/* A call's key: all that its steps can depend on. lower/recipes.py gives a stand-in no more. */
#ifndef RECORDER_KEY_H
#define RECORDER_KEY_H

#include "objects.h"

enum { MOST_OPERANDS = 64, LONGEST_KEY = 16 * MOST_OPERANDS };

/* A call of `function`, in the form that Python's vectorcall takes. */
struct call {
    PyObject *function, *const *arguments;
    Py_ssize_t positional;
    PyObject *keywords; /* a tuple of the names of the other arguments, or NULL */
};

static inline Py_ssize_t count_arguments(const struct call *call)
{
    return call->positional + (call->keywords ? PyTuple_GET_SIZE(call->keywords) : 0);
}

/* The distinct arrays among a call's arguments, in the order in which they first appear. */
struct operands {
    int count;
    PyObject *arrays[MOST_OPERANDS];
};

/* Its words are numbers, and the addresses of objects. Whoever stores the words must keep those
 * objects alive, or others might take their addresses. */
struct key {
    PyObject *queue;
    struct operands operands;
    int word_count, object_count;
    int64_t words[LONGEST_KEY];
    PyObject *objects[LONGEST_KEY];
};

/* Returns false after an error, and also if the call can have no key, as when it has an operand on
 * the host. In any case, the key must be cleared. */
bool make_key(const struct call *call, struct key *key);
void clear_key(struct key *key);

#endif
