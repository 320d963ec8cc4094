"""Every example in the manual runs, and prints what the manual shows."""

import doctest
import os
import re
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from header_table import CALLS
from programs import ROOT, gl_context, neighbour, opencl_context, require, run
from webgpu_shader import webgpu_device

import double32_dtype as d32

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
DRIVERS = {"pyopencl": opencl_context, "moderngl": gl_context, "wgpu": webgpu_device}
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def sections():
    """`sh` blocks install the package, so they are left to .ci/run. `python` ones need a Mac,
    and `text` ones show output that differs from device to device."""
    not_run = "sh", "python", "text"
    for page in PAGES:
        for section in re.split(r"^## ", page.read_text(encoding="utf-8"), flags=re.M):
            if blocks := [block for block in BLOCK.findall(section) if block[0] not in not_run]:
                yield pytest.param(blocks, id=f"{page.name}: {section.splitlines()[0]}")


def run_python(text, names):
    for module in re.findall(r"^>>> import (\w+)", text, re.M):
        neighbour(module)
        if module in DRIVERS:
            DRIVERS[module]()
    if 'Device("opencl")' in text:
        opencl_context()
    examples = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    result = doctest.DocTestRunner(verbose=False).run(examples, clear_globs=False)
    assert result.attempted
    assert not result.failed
    names.update(examples.globs)


def run_shell(text):
    if "nvcc" in text and not shutil.which("nvcc"):
        pytest.skip("nvcc is not installed")
    for compiler in re.findall(r"^\$ (cc|c\+\+) ", text, re.M):
        require(compiler)
    commands = "\n".join(re.findall(r"^\$ (.*)", text, re.M))
    shown = re.sub(r"^\$ .*\n", "", text, flags=re.M)
    assert run("bash", "-ec", commands, environment=PATH).stdout == shown


@pytest.mark.parametrize("blocks", list(sections()))
def test_examples(blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"np": np, "d32": d32, "double32": d32.double32}
    for language, text in blocks:
        if language == "pycon":
            run_python(text, names)
        elif language == "console":
            run_shell(text)
        else:  # a program, which names its file in a first comment, for a later command
            name = text.split()[1]
            assert name in blocks[-1][1]
            Path(name).write_text(text)


def test_every_public_name_is_listed():
    pages = "api.md", "c-functions.md"
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)
    listed = set(re.findall(r"`(\w+)[`(]", text))
    python_names = d32.__all__ + d32.fast.__all__ + d32.kernels.__all__ + d32.linalg.__all__
    assert {*python_names, *CALLS} - listed == {"product"}  # a row of CALLS that is no function


def test_the_table_of_kernels_is_what_the_code_gives():
    tool = runpy.run_path(ROOT / "tools" / "kernel_table.py")
    assert tool["PAGE"].read_text("utf-8") == tool["page"](), "run tools/kernel_table.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
