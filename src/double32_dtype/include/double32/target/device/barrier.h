/* The state of one invocation of a shader, and the barrier that it gives.
 *
 * A shader compiler may reassociate, fuse, and assume that nothing is infinite or NaN. It can do
 * none of that to a word whose bits were ORed with a number that it does not know to be zero. */
#ifndef D32_TARGET_DEVICE_BARRIER_H
#define D32_TARGET_DEVICE_BARRIER_H

/* Until d32_init, these make every result NaN and in doubt. */
D32_STATE d32u d32_zero = 0x7fc00000u;
D32_STATE bool d32_doubt = true;

D32_FN void d32_init(d32u zero)
{
    d32_zero = zero;
    d32_doubt = false;
}

D32_FN bool d32_in_doubt(void) { return d32_doubt; }

/* Marks a cold path, for the tracer to find. */
D32_FN bool d32_is_cold(bool condition) { return condition; }

/* Macros, because a driver that inlines every call takes its time over each. */
#define D32_BITS(word) (D32_CAST_TO_BITS(word) | d32_zero)
#define D32_WORD(bits) D32_CAST_TO_WORD((bits) | d32_zero)
#define D32_HIDDEN(word) D32_CAST_TO_WORD(D32_BITS(word))

#endif
