/* Lets a CUDA kernel's own text compile as C++, for launch.c to run one thread after another. */
#include "pointer.h"

#define __device__
#define __global__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define fabsf __builtin_fabsf
#define fma __builtin_fmaf

struct alignas(16) int4 {
    int x, y, z, w;
};

struct alignas(8) int2 {
    int x, y;
};
static struct {
    unsigned x;
} blockIdx, threadIdx;

static inline int2 make_int2(int x, int y) { return {x, y}; }
static inline int __clz(int n) { return n ? __builtin_clz(n) : 32; }
static inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
static inline int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
static inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }

constexpr bool names(const char *text, const char *word)
{
    for (; *text; text++)
        for (int i = 0; text[i] == word[i]; i++)
            if (!word[i + 1])
                return true;
    return false;
}

/* Each line of PTX in the library sets `result` or `truth` from `a`, `b` and `c`. Where it lacks
 * one of those, these stand in. Like the GPU's, a computed NaN is 0x7fffffff. */
static float b, c, result;
static int truth;
static inline float computed(float x) { return x != x ? __int_as_float(0x7fffffff) : x; }

#define IF_PTX(text, word, action)     \
    if constexpr (names(text, word)) { \
        action;                        \
    } else
#define RUN_PTX(text)                                                  \
    IF_PTX(text, "\"add\"", result = computed(a + b))                  \
    IF_PTX(text, "\"sub\"", result = computed(a - b))                  \
    IF_PTX(text, "\"mul\"", result = computed(a * b))                  \
    IF_PTX(text, "\"div\"", result = computed(a / b))                  \
    IF_PTX(text, "sqrt.rn", result = computed(__builtin_sqrtf(a)))     \
    IF_PTX(text, "fma.rn", result = computed(__builtin_fmaf(a, b, c))) \
    IF_PTX(text, "xor.b32", result = -a)                               \
    IF_PTX(text, "and.b32", result = __builtin_fabsf(a))               \
    IF_PTX(text, "\"eq\"", truth = a == b)                             \
    IF_PTX(text, "\"neu\"", truth = a != b)                            \
    IF_PTX(text, "\"lt\"", truth = a < b) IF_PTX(text, "\"le\"", truth = a <= b) __builtin_trap()
#define asm(...) RUN_PTX(#__VA_ARGS__)

template <int... places> struct numbers {};

template <class... Arguments, int... places>
static void call(void (*kernel)(Arguments...), void **arguments, numbers<places...>)
{
    kernel(*(Arguments *)arguments[places]...);
}

template <class... Arguments> static void call(void (*kernel)(Arguments...), void **arguments)
{
    call(kernel, arguments, numbers<__integer_pack(int(sizeof...(Arguments)))...>());
}

template <auto kernel> static void run_thread(unsigned block, unsigned thread, void **arguments)
{
    blockIdx.x = block;
    threadIdx.x = thread;
    call(kernel, arguments);
}
