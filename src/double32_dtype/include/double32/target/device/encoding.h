/* The fields of a float32's bits. The including target supplies D32_BITS(word), D32_WORD(bits) and
 * D32_LEADING_ZEROS(bits), which is a d32i. */
#ifndef D32_TARGET_DEVICE_ENCODING_H
#define D32_TARGET_DEVICE_ENCODING_H

D32_FN d32u d32u_sign(d32u bits) { return bits & 0x80000000u; }
D32_FN d32u d32u_size(d32u bits) { return bits & 0x7fffffffu; }
D32_FN d32i d32u_field(d32u bits) { return D32_AS(d32i, d32u_size(bits) >> 23); }
D32_FN bool d32u_iszero(d32u bits) { return d32u_size(bits) == 0u; }
D32_FN bool d32u_isnan(d32u bits) { return d32u_size(bits) > 0x7f800000u; }
D32_FN bool d32u_isnonfinite(d32u bits) { return d32u_size(bits) >= 0x7f800000u; }
D32_FN bool d32u_isnormal(d32u bits) { return d32u_size(bits) - 0x00800000u < 0x7f000000u; }

/* The significand of a normal word, as an integer and as a word in [1, 2). */
D32_FN d32u d32u_digits(d32u bits) { return (bits & 0x7fffffu) | 0x800000u; }
D32_FN d32u d32u_significand(d32u bits) { return (bits & 0x7fffffu) | 0x3f800000u; }

#endif
