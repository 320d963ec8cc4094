/* The type that replaces each pointer among a kernel's parameters, and the atomics on it. It has no
 * conversion to a plain pointer, so a kernel that would escape the checks does not compile. */
extern "C" {
#include "launch.h"
}

/* An element of writable memory. It is checked when it is read or assigned. */
template <class T> struct Reference;

template <class T> struct Pointer : checked_pointer {
    static constexpr parameter described(const char *name) { return {name, sizeof(T), true}; }
    T &checked(access how) const { return *(T *)checked_address(binding, offset, how); }
    Pointer operator+(long index) const { return {{binding, offset + index}}; }
    Reference<T> operator[](long index) const { return {*this + index}; }
};

template <class T> struct Pointer<const T> : checked_pointer {
    static constexpr parameter described(const char *name) { return {name, sizeof(T), false}; }
    Pointer operator+(long index) const { return {{binding, offset + index}}; }
    T operator[](long index) const { return *(T *)checked_address(binding, offset + index, READS); }
};

template <class T> struct Reference {
    Pointer<T> pointer;
    operator T() const { return pointer.checked(READS); }
    void operator=(T value) const { pointer.checked(WRITES) = value; }
    void operator=(const Reference &other) const { *this = T(other); }
    Pointer<T> operator&() const { return pointer; }
};

/* Threads run one at a time, so plain arithmetic is atomic. Each returns the old value. */
#define ATOMIC(name, updated)                               \
    static inline int name(Pointer<int> pointer, int value) \
    {                                                       \
        int &word = pointer.checked(UPDATES_ATOMICALLY);    \
        int old = word;                                     \
        word = updated;                                     \
        return old;                                         \
    }

ATOMIC(atomicOr, old | value)
ATOMIC(atomicAdd, (int)((unsigned)old + (unsigned)value))
ATOMIC(atomicMin, value < old ? value : old)
ATOMIC(atomicMax, value > old ? value : old)
ATOMIC(atomicExch, value)
