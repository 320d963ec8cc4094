/* The primitives that only move bits, for the targets that have D32_BITS and D32_WORD. */
#ifndef D32_TARGET_DEVICE_MOVES_H
#define D32_TARGET_DEVICE_MOVES_H

D32_FN d32i d32w_bits(d32w a) { return D32_AS(d32i, D32_BITS(a)); }
D32_FN d32w d32w_from_bits(d32i bits) { return D32_WORD(D32_AS(d32u, bits)); }
D32_FN d32w d32w_neg(d32w a) { return D32_WORD(D32_BITS(a) ^ 0x80000000u); }
D32_FN d32w d32w_abs(d32w a) { return D32_WORD(D32_BITS(a) & 0x7fffffffu); }

#include "../one_lane.h"

#endif
