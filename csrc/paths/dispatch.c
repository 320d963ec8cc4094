/* Chooses the instruction set. */
#include <string.h>

#include "../base/cpu.h"
#include "path.h"

extern const struct path scalar_path, avx2_path, avx512_path, neon_path;

const struct path *active_path = &scalar_path;
bool has_slow_subnormals;

const struct path *const *available_paths(void)
{
#if defined(__x86_64__)
    static const struct path *const paths[] = {&avx512_path, &avx2_path, &scalar_path, NULL};
    return paths + !has_avx512() + !has_avx2();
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
#ifdef __x86_64__
    has_slow_subnormals = is_intel();
#endif
    for (const struct path *const *path = available_paths(); *path; path++) {
        if (!name || strcmp(name, (*path)->name) == 0) {
            active_path = *path;
            return true;
        }
    }
    return false;
}
