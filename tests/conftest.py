import os

from hypothesis import settings

os.environ["PYOPENCL_COMPILER_OUTPUT"] = "1"  # so that a warning quotes the compiler

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
settings.load_profile("seeded")

# Most tests use small arrays, which would otherwise never reach a kernel.
os.environ.setdefault("DOUBLE32_SMALL", "0")
