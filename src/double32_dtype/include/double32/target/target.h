/* Sets up the default target, unless the including file has set up another. */
#ifndef D32_TARGET_TARGET_H
#define D32_TARGET_TARGET_H

#ifndef D32_LANES
#include "cpu/compiler.h"
#ifdef __CUDA_ARCH__
#include "device/cuda.h"
#else
#include "cpu/scalar.h"
#endif
#endif

#include "contract.h"

#endif
