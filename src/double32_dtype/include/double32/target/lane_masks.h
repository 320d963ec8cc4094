/* Conditions for vector targets without mask registers: a true lane has all its bits set. */
#ifndef D32_TARGET_LANE_MASKS_H
#define D32_TARGET_LANE_MASKS_H

typedef d32i d32m;

D32_FN d32m d32w_eq(d32w a, d32w b) { return a == b; }
D32_FN d32m d32w_ne(d32w a, d32w b) { return a != b; }
D32_FN d32m d32w_lt(d32w a, d32w b) { return a < b; }
D32_FN d32m d32w_le(d32w a, d32w b) { return a <= b; }
D32_FN d32m d32i_eq(d32i a, d32i b) { return a == b; }
D32_FN d32m d32i_lt(d32i a, d32i b) { return a < b; }

D32_FN d32m d32m_and(d32m a, d32m b) { return a & b; }
D32_FN d32m d32m_or(d32m a, d32m b) { return a | b; }
D32_FN d32m d32m_not(d32m a) { return ~a; }

#endif
