"""WGSL in Chromium, whose SwiftShader flushes subnormals and does not fuse fma."""

import base64
import io
import json
import sys

import numpy as np
import pytest
from browser import open_page
from programs import ROOT, neighbour, run
from shader_table import admitted, all_operands, broken_promises, ordinary_share
from webgpu_shader import RESULT, operand_bytes, shader, split_results

import double32_dtype as d32

RUN = """
async function run(code, operands, count, size) {
  window.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
  const bytes = Uint8Array.from(atob(operands), (c) => c.charCodeAt(0));
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const input = device.createBuffer({ size: bytes.length, usage: STORAGE | COPY_DST });
  const output = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
  const readable = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(input, 0, bytes);
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  if (messages.length) throw new Error(messages[0].lineNum + ": " + messages[0].message);
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
  const entries = [input, output].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder(), pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(count / 50);
  pass.end();
  encoder.copyBufferToBuffer(output, 0, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  const results = new Uint8Array(readable.getMappedRange());
  return btoa(Array.from(results, (byte) => String.fromCharCode(byte)).join(""));
}
"""


@pytest.fixture(scope="module")
def in_chromium(tmp_path_factory):
    file = tmp_path_factory.mktemp("browser") / "run.html"
    file.write_text(f"<!doctype html><script>{RUN}</script>")

    def run_shader(code, arguments):
        count, operands = len(arguments[0]), base64.b64encode(operand_bytes(arguments)).decode()
        reply = page.evaluate(
            f"run(...{json.dumps([code, operands, count, count * RESULT.itemsize])})"
        )
        return split_results(base64.b64decode(reply))

    with open_page(file) as page:
        yield run_shader


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", ["add", "sub", "mul", "div", "sqrt", "exp", "sin"])
def test_the_promises_hold(in_chromium, name, exact):
    source = d32.device_source("wgsl", None if name == "add" else [name], exact)
    got, doubt = in_chromium(shader(source, admitted(name)), all_operands(name))
    assert not broken_promises(name, got, doubt, exact)
    assert ordinary_share(doubt) < 0.03
    assert broken_promises(name, got, 0 * doubt) or exact  # the device does need the doubt


def test_the_example_page_renders_and_zooms(tmp_path):
    image = neighbour("PIL.Image")
    run(sys.executable, ROOT / "examples" / "web" / "make_page.py", tmp_path / "page.html")

    text = (tmp_path / "page.html").read_text(encoding="utf-8")  # smaller, for a software GPU
    (tmp_path / "page.html").write_text(text.replace('="384"', '="64"'), encoding="utf-8")

    def pictures():
        urls = [
            page.evaluate(f"document.querySelectorAll('canvas')[{i}].toDataURL()") for i in (0, 1)
        ]
        return [
            np.asarray(image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))) for url in urls
        ]

    with open_page(tmp_path / "page.html") as page:
        page.wait_until("view.textContent.includes('width 6.0e-7')")
        assert "passes the self-check" in page.evaluate("verdict.textContent")
        single, pair = pictures()
        assert np.unique(single, axis=1).shape[1] < 16 < 62 < np.unique(pair, axis=1).shape[1]
        page.send("Input.dispatchMouseEvent", type="mouseWheel", x=600, y=300, deltaX=0, deltaY=-99)
        page.wait_until("view.textContent.includes('width 4.8e-7')")
        assert not np.array_equal(pictures()[1], pair)
