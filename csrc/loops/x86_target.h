/* Compiles part of a file for an instruction set that the rest of the build does not assume. */
#ifndef LOOPS_X86_TARGET_H
#define LOOPS_X86_TARGET_H

#include <immintrin.h>
#include <string.h>

#define PRAGMA(text) _Pragma(#text)

#ifdef __clang__
#define BEGIN_TARGET(features) \
    PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET(features) PRAGMA(GCC push_options) PRAGMA(GCC target(features))
#define END_TARGET PRAGMA(GCC pop_options)
#endif

#endif
