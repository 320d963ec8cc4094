"""A folder depends only on the layers below it, and a header includes what it uses."""

import ast
import graphlib
import re
import shutil

import pytest
from programs import INCLUDE, ROOT, require, run

HEADERS = ROOT / "src" / "double32_dtype" / "include" / "double32"
HEADER_LAYERS = ["target", "core", "reduce", "math", "."]
C_LAYERS = ["base", "bigint", "text", "paths", "elementwise", "reduce", "matmul", "fft", "numpy"]
C_LAYERS += ["numpy/casts", "numpy/scalar", "numpy/dtype", "numpy/ufuncs", "recorder"]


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


PACKAGE = ROOT / "src" / "double32_dtype"
# From the bottom up. Whatever is not named belongs to the dtype, which is below them all.
DEVICE_LAYERS = "_recorder library kernel ops schedule runtime lower dispatch array"
DEVICE_LAYERS += " randomness source jit device repeat report profiling functions"
PYTHON_LAYERS = [*(f"device.{name}" for name in DEVICE_LAYERS.split()), "_patches.device_arrays"]
PYTHON_LAYERS += ["_patches.hooks", "device", "numpy", "torch", "_launcher", "__main__"]


def height(module):
    """`device` stands for the package's own __init__, and so does any new file there."""
    found = [x for x in PYTHON_LAYERS if f"{module}.".startswith(f"{x}.")]
    return PYTHON_LAYERS.index(max(found, key=len)) if found else -1


def run_time_nodes(node):
    yield node
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from run_time_nodes(child)


def import_graph(package):
    """For each module, those of the package that it imports, inside its functions too."""
    paths = {
        path: path.relative_to(package).with_suffix("").parts for path in package.rglob("*.py")
    }
    modules = {path: ".".join(parts).removesuffix(".__init__") for path, parts in paths.items()}
    graph = {module: set() for module in modules.values()}
    for path, module in modules.items():
        for node in run_time_nodes(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                start = paths[path][: -node.level] if node.level else ()
                source = ".".join([*start, *filter(None, [node.module])])
                names = [f"{source}.{alias.name}".lstrip(".") for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in names:
                if getattr(node, "level", 0) or name.startswith("double32_dtype."):
                    name = name.removeprefix("double32_dtype.")
                    graph[module].add(name if name in graph else name.rpartition(".")[0])
    return graph


def upward_imports(graph):
    return [(a, b) for a, imported in graph.items() for b in imported if height(b) > height(a)]


def test_imports_point_down_and_make_no_cycle():
    graph = import_graph(PACKAGE)
    assert sum(map(len, graph.values())) > 500
    assert upward_imports(graph) == []
    graphlib.TopologicalSorter({x: graph[x] for x in graph if height(x) >= 0}).prepare()


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("_einsum.py", "from .device import Array"),
        ("device/lower/views.py", "from ..array import Array"),
        ("device/dispatch.py", "def late():\n    from . import array"),
        ("numpy/lib/stride_tricks.py", "import double32_dtype.torch.limits"),
        ("device/lower/layout.py", "from . import views"),
    ],
)
def test_a_planted_import_is_found(tmp_path, file, line):
    shutil.copytree(
        PACKAGE, copy := tmp_path / "copy", ignore=shutil.ignore_patterns("*.so", "*.h")
    )
    (copy / file).write_text(f"{(copy / file).read_text(encoding='utf-8')}\n{line}\n", "utf-8")
    if not upward_imports(graph := import_graph(copy)):
        with pytest.raises(graphlib.CycleError):
            graphlib.TopologicalSorter({x: graph[x] for x in graph if height(x) >= 0}).prepare()


def test_each_header_compiles_alone():
    """Those of target/ are left out: each is one part of a target."""
    headers = [path for name in ("core", "reduce", "math") for path in HEADERS.glob(f"{name}/*.h")]
    run(require("g++"), "-xc++", "-fsyntax-only", INCLUDE, *headers, HEADERS / "target/contract.h")
