/* Natural numbers of up to 1024 bits: room for any pair times any power of ten that it needs. */
#ifndef BIGINT_NATURAL_H
#define BIGINT_NATURAL_H

#include <stdbool.h>
#include <stdint.h>

#define BILLION 1000000000u

struct natural {
    int size;           /* limbs in use; the last is not zero */
    uint32_t limbs[32]; /* least significant first */
};

/* value * 2^shift */
void natural_set(struct natural *n, uint32_t value, int shift);

int natural_bit_length(const struct natural *n);
bool natural_less(const struct natural *a, const struct natural *b);

void natural_add(struct natural *n, const struct natural *addend);
void natural_subtract(struct natural *n, const struct natural *smaller);
void natural_multiply_add(struct natural *n, uint32_t factor, uint32_t addend);
void natural_shift_left(struct natural *n, int bits);

/* Both round down, and return the remainder or whether there was one. */
uint32_t natural_divide_by_billion(struct natural *n);
bool natural_shift_right(struct natural *n, int bits);

/* n = floor(n * 10^exponent). Returns whether that dropped anything. */
bool natural_scale10(struct natural *n, int exponent);

#endif
