"""Writes a page that zooms the Mandelbrot set on the visitor's GPU, in float32 beside double32.

Usage: python examples/web/make_page.py [FILE]. The page is one file, and needs no server.
"""

import argparse
import json
from pathlib import Path

import double32_dtype as d32

HERE = Path(__file__).parent


def page():
    library = d32.device_source("wgsl", functions=["add", "sub", "mul", "self_check"])
    shader = library + (HERE / "zoom.wgsl").read_text(encoding="utf-8")
    script = f"const SHADER = {json.dumps(shader)};\n" + (HERE / "zoom.js").read_text("utf-8")
    return (HERE / "template.html").read_text(encoding="utf-8").replace("/* SCRIPT */", script)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=Path("mandelbrot.html"))
    output = parser.parse_args().output
    output.write_text(page(), encoding="utf-8")
    print(f"Open {output.resolve().as_uri()}")
