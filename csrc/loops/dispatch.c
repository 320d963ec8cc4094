/* Chooses the instruction set. */
#include <string.h>

#include "loops.h"

extern const struct path scalar_path, avx2_path, avx512_path, neon_path;

const struct path *active_path = &scalar_path;

const struct path *const *available_paths(void)
{
#if defined(__x86_64__)
    static const struct path *const paths[] = {&avx512_path, &avx2_path, &scalar_path, NULL};
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return paths + !avx512 + !avx2;
#elif defined(__aarch64__)
    static const struct path *const paths[] = {&neon_path, &scalar_path, NULL};
    return paths;
#else
    static const struct path *const paths[] = {&scalar_path, NULL};
    return paths;
#endif
}

bool choose_path(const char *name)
{
    for (const struct path *const *path = available_paths(); *path; path++) {
        if (!name || strcmp(name, (*path)->name) == 0) {
            active_path = *path;
            return true;
        }
    }
    return false;
}
