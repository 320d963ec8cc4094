#include "natural.h"

#include "../base/compiler.h"

static uint64_t limb(const struct natural *n, int i)
{
    return i >= 0 && i < n->size ? n->limbs[i] : 0;
}

static void trim(struct natural *n, int size)
{
    while (size > 0 && n->limbs[size - 1] == 0)
        size--;
    n->size = size;
}

void natural_set(struct natural *n, uint32_t value, int shift)
{
    n->limbs[0] = value;
    trim(n, 1);
    natural_shift_left(n, shift);
}

int natural_bit_length(const struct natural *n)
{
    return n->size ? 32 * (n->size - 1) + bit_length(n->limbs[n->size - 1]) : 0;
}

bool natural_less(const struct natural *a, const struct natural *b)
{
    int i = a->size > b->size ? a->size : b->size;
    while (i > 0 && limb(a, i) == limb(b, i))
        i--;
    return limb(a, i) < limb(b, i);
}

void natural_add(struct natural *n, const struct natural *addend)
{
    int size = (n->size > addend->size ? n->size : addend->size) + 1;
    uint64_t carry = 0;
    for (int i = 0; i < size; i++, carry >>= 32) {
        carry += limb(n, i) + limb(addend, i);
        n->limbs[i] = (uint32_t)carry;
    }
    trim(n, size);
}

void natural_subtract(struct natural *n, const struct natural *smaller)
{
    uint64_t borrow = 0;
    for (int i = 0; i < n->size; i++) {
        uint64_t difference = n->limbs[i] - limb(smaller, i) - borrow;
        n->limbs[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    trim(n, n->size);
}

void natural_multiply_add(struct natural *n, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (int i = 0; i < n->size; i++, carry >>= 32) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
    }
    if (carry)
        n->limbs[n->size++] = (uint32_t)carry;
}

void natural_shift_left(struct natural *n, int bits)
{
    int whole = bits / 32, size = n->size + whole + 1;
    for (int i = size - 1; i >= 0; i--)
        n->limbs[i] =
            (uint32_t)((limb(n, i - whole) << 32 | limb(n, i - whole - 1)) >> (32 - bits % 32));
    trim(n, size);
}

bool natural_shift_right(struct natural *n, int bits)
{
    int whole = bits / 32, size = n->size > whole ? n->size - whole : 0;
    uint64_t dropped = limb(n, whole) & ((1u << bits % 32) - 1);
    for (int i = 0; i < whole; i++)
        dropped |= limb(n, i);
    for (int i = 0; i < size; i++)
        n->limbs[i] = (uint32_t)((limb(n, i + whole + 1) << 32 | limb(n, i + whole)) >> bits % 32);
    trim(n, size);
    return dropped != 0;
}

uint32_t natural_divide_by_billion(struct natural *n)
{
    uint64_t remainder = 0;
    for (int i = n->size - 1; i >= 0; i--) {
        uint64_t dividend = remainder << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(dividend / BILLION);
        remainder = dividend % BILLION;
    }
    trim(n, n->size);
    return (uint32_t)remainder;
}

bool natural_scale10(struct natural *n, int exponent)
{
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    int digits = (exponent % 9 + 9) % 9, billions = (exponent - digits) / 9;
    bool inexact = false;
    natural_multiply_add(n, powers[digits], 0);
    for (; billions > 0; billions--)
        natural_multiply_add(n, BILLION, 0);
    for (; billions < 0; billions++)
        inexact |= natural_divide_by_billion(n) != 0;
    return inexact;
}
