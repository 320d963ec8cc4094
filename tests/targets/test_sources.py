"""device_source: its options, and compilers that read it but do not run it."""

import re
import runpy

import pytest
from programs import C_FILES, ROOT, neighbour, require, run

import double32_dtype as d32
from double32_dtype.device.library import snippets

TARGETS = ["cuda", "opencl", "glsl", "wgsl", "metal"]


def test_the_stored_library_is_what_the_headers_give(monkeypatch):
    neighbour("pycparser"), require("cc")
    monkeypatch.syspath_prepend(ROOT / "tools")
    for name, text in runpy.run_path(ROOT / "tools" / "device_library.py")["files"]().items():
        is_current = (snippets.HERE / name).read_text(encoding="utf-8") == text
        assert is_current, "run tools/device_library.py"


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"'hlsl'.*'opencl'.*'wgsl'"):
        d32.device_source("hlsl")
    with pytest.raises(ValueError, match=r"'multiply'.*'add'.*'mul'"):
        d32.device_source("wgsl", ["add", "multiply"])
    with pytest.raises(TypeError, match=r"\['exp'\]"):
        d32.device_source("wgsl", "exp")


@pytest.mark.parametrize("target", TARGETS)
def test_only_the_functions_asked_for_are_there(target):
    whole, part = d32.device_source(target), d32.device_source(target, ["add", "exp"])
    assert not re.search(r"#include (?!<metal_stdlib>)", whole)
    assert all(f" d32_{name}(" in part for name in ("add", "exp", "from_float", "to_float"))
    assert all(
        f" d32_{name}" in whole and f" d32_{name}" not in part for name in ("sin", "log_t", "sqrt(")
    )
    assert len(part) < len(whole) / 2


def test_wgsl_declares_no_binding():
    assert "@" not in d32.device_source("wgsl") + d32.device_source("wgsl", exact=True)


@pytest.mark.parametrize("version", ["430", "320 es"])
@pytest.mark.parametrize(
    ("prelude", "options"),
    [
        ("", {}),
        ("#define D32_FMA_IS_FUSED\n#define D32_CORRECT_DIVISION\n", {"functions": ["exp"]}),
        ("", {"exact": True}),
    ],
)
def test_glslang_accepts_the_glsl(tmp_path, version, prelude, options):
    main = """
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Pairs { d32 x[]; };
void main() { x[0] = d32_exp(x[1]); }
"""
    source = f"#version {version}\n{prelude}{d32.device_source('glsl', **options)}{main}"
    (tmp_path / "a.comp").write_text(source)
    result = run(require("glslangValidator"), "-G", "a.comp", cwd=tmp_path, check=False)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("target", "language"), [("opencl", "cl"), ("metal", "c++")])
def test_each_function_comes_with_all_that_it_needs(tmp_path, target, language):
    names = ["add", "div", "sqrt", "pow", "tan", "atan2", "acosh", "cbrt", "frexp", "self_check"]
    for name in names:
        (tmp_path / name).write_text(d32.device_source(target, [name], exact=name == "div"))
    options = ["-fsyntax-only", "-Werror", f"-I{C_FILES / 'metal'}", f"-x{language}"]
    run(require("clang"), *options, *names, cwd=tmp_path)


def test_the_metal_in_the_manual_compiles_as_cpp():
    """Less its attributes, which C++ does not know."""
    page = (ROOT / "docs" / "shaders.md").read_text(encoding="utf-8")
    mlx, torch = re.findall(
        r'"""(.*?)"""', page[page.index("## Metal") : page.index("## GLSL")], re.S
    )
    arguments = "const float *x, float *y, const uint *zero, Position thread_position_in_grid"
    program = f"struct Position {{ uint x; }};\nvoid body({arguments}) {{{mlx}}}\n{torch}"
    options = ["-fsyntax-only", "-Werror", "-Wno-unknown-attributes", f"-I{C_FILES / 'metal'}"]
    source = d32.device_source("metal", ["exp"]) + program
    run(require("clang"), "-xc++", "-std=c++14", *options, "-", input=source)
