"""A build that misreads the CPU still gives the right bits, so nothing else would notice it."""

from numpy._core._multiarray_umath import __cpu_features__

from double32_dtype import _core

NEEDS = {
    "avx512": ["AVX512F", "AVX512DQ", "AVX512BW", "AVX512VL", "AVX2", "FMA3"],
    "avx2": ["AVX2", "FMA3"],
    "neon": ["ASIMD"],
    "scalar": [],
}


def test_the_paths_are_those_that_numpy_finds():
    found = [path for path, needs in NEEDS.items() if all(map(__cpu_features__.get, needs))]
    assert _core.simd_levels() == found
