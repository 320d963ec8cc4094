"""A folder depends only on the layers below it, and a header includes what it uses."""

import ast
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


PYTHON_LAYERS = ["library", "kernel", "ops", "schedule", "runtime", "array"]
PYTHON_LAYERS = [*(f"device/{name}" for name in PYTHON_LAYERS), "device", "numpy", "torch"]


def test_imports_point_down():
    package, checked = ROOT / "src" / "double32_dtype", 0
    for height, folder in enumerate(PYTHON_LAYERS):
        for path in (package / folder).glob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom) and node.level:
                    module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                    for name in (module / alias.name for alias in node.names):
                        inside = [
                            i
                            for i, x in enumerate(PYTHON_LAYERS)
                            if name.is_relative_to(package / x)
                        ]
                        assert min(inside, default=0) <= height, (path, name)
                        checked += 1
    assert checked > 300


def test_each_header_compiles_alone():
    """Those of target/ are left out: each is one part of a target."""
    headers = [path for name in ("core", "reduce", "math") for path in HEADERS.glob(f"{name}/*.h")]
    run(require("g++"), "-xc++", "-fsyntax-only", INCLUDE, *headers, HEADERS / "target/contract.h")
