/* Operators for C++ and CUDA. The other operand may be a float or an int, which convert exactly.
 * A double is refused rather than rounded to float: write d32_from_double. */
#ifndef D32_CORE_OPERATORS_H
#define D32_CORE_OPERATORS_H

#include "compare.h"
#include "convert.h"
#include "guards.h"
#include "pair.h"

D32_FN d32 d32_operand(d32 x) { return x; }
D32_FN d32 d32_operand(float x) { return d32_from_float(x); }
D32_FN d32 d32_operand(int n) { return d32_from_int(n); }
template <typename Other> void d32_operand(Other) = delete;

#define D32_OPERATOR(result, symbol, function)                                          \
    D32_FN result operator symbol(d32 x, d32 y) { return function(x, y); }              \
    template <typename Number>                                                          \
    D32_FN auto operator symbol(d32 x, Number y)->decltype(function(x, d32_operand(y))) \
    {                                                                                   \
        return function(x, d32_operand(y));                                             \
    }                                                                                   \
    template <typename Number>                                                          \
    D32_FN auto operator symbol(Number x, d32 y)->decltype(function(d32_operand(x), y)) \
    {                                                                                   \
        return function(d32_operand(x), y);                                             \
    }

#define D32_ARITHMETIC(symbol, assignment, function)                             \
    D32_OPERATOR(d32, symbol, function)                                          \
    template <typename Number> D32_FN d32 &operator assignment(d32 &x, Number y) \
    {                                                                            \
        return x = x symbol y;                                                   \
    }

D32_ARITHMETIC(+, +=, d32_add)
D32_ARITHMETIC(-, -=, d32_sub)
D32_ARITHMETIC(*, *=, d32_mul)
D32_ARITHMETIC(/, /=, d32_div)
D32_OPERATOR(bool, ==, d32_eq)
D32_OPERATOR(bool, !=, d32_ne)
D32_OPERATOR(bool, <, d32_lt)
D32_OPERATOR(bool, <=, d32_le)
D32_OPERATOR(bool, >, d32_gt)
D32_OPERATOR(bool, >=, d32_ge)

D32_FN d32 operator+(d32 x) { return x; }
D32_FN d32 operator-(d32 x) { return d32_neg(x); }

#endif
