/* Comparisons for the one-lane targets whose operators can be trusted. */
#ifndef D32_TARGET_COMPARISONS_H
#define D32_TARGET_COMPARISONS_H

D32_FN d32m d32w_eq(d32w a, d32w b) { return a == b; }
D32_FN d32m d32w_ne(d32w a, d32w b) { return a != b; }
D32_FN d32m d32w_lt(d32w a, d32w b) { return a < b; }
D32_FN d32m d32w_le(d32w a, d32w b) { return a <= b; }

#endif
