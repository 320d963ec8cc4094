"""A folder depends only on the layers below it, and a header includes what it uses."""

import re

import pytest
from programs import INCLUDE, ROOT, require, run

HEADERS = ROOT / "src" / "double32_dtype" / "include" / "double32"
HEADER_LAYERS = ["target", "core", "reduce", "math", "."]
C_LAYERS = ["base", "bigint", "text", "paths", "elementwise", "reduce", "matmul", "numpy"]
C_LAYERS += ["numpy/casts", "numpy/scalar", "numpy/dtype", "numpy/ufuncs"]


def layer(path, root, layers):
    folder = path.parent.relative_to(root).as_posix()
    return layers.index(folder if folder in layers else folder.partition("/")[0])


@pytest.mark.parametrize(("root", "layers"), [(HEADERS, HEADER_LAYERS), (ROOT / "csrc", C_LAYERS)])
def test_includes_point_down(root, layers):
    files = [path for path in root.rglob("*.[ch]") if path.name != "module.c"]
    assert len(files) > 30
    for path in files:
        for name in re.findall(r'^#include "(.*)"', path.read_text(), re.M):
            included = (path.parent / name).resolve()
            assert layer(included, root.resolve(), layers) <= layer(path, root, layers), path


def test_each_header_compiles_alone():
    """Those of target/ are left out: each is one part of a target."""
    headers = [path for name in ("core", "reduce", "math") for path in HEADERS.glob(f"{name}/*.h")]
    run(require("g++"), "-xc++", "-fsyntax-only", INCLUDE, *headers, HEADERS / "target/contract.h")
