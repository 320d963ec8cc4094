"""One expression as a WGSL shader, and a way to run it on wgpu."""

import functools

import numpy as np
from programs import missing, neighbour

from double32_dtype import double32

MAIN = """
struct Result { value: d32, doubt: u32 }
@group(0) @binding(0) var<storage> operands: array<d32>;
@group(0) @binding(1) var<storage, read_write> results: array<Result>;

@compute @workgroup_size(50)
fn main(@builtin(global_invocation_id) id: vec3u) {
    d32_init(%s);
    let x = operands[3 * id.x + 1];
    let y = operands[3 * id.x + 2];
    let z = operands[3 * id.x + 3];
    let value = %s;
    results[id.x] = Result(value, u32(d32_in_doubt()));
}
"""
RESULT = np.dtype([("value", double32), ("doubt", np.uint32)])


def shader(source, expression, zero="bitcast<u32>(operands[0].hi)"):
    return source + MAIN % (zero, expression)


def operand_bytes(arguments):
    return bytes(8) + np.stack(arguments, axis=1).tobytes()


def split_results(data):
    results = np.frombuffer(data, RESULT)
    return results["value"].copy(), results["doubt"]


@functools.cache
def webgpu_device():
    adapter = neighbour("wgpu").gpu.request_adapter_sync()
    return adapter.request_device_sync() if adapter else missing("a WebGPU adapter")


def compile_shader(code, **constants):
    stage = {"module": webgpu_device().create_shader_module(code=code), "constants": constants}
    return webgpu_device().create_compute_pipeline(layout="auto", compute=stage)


def run_shader(pipeline, arguments):
    device, count = webgpu_device(), len(arguments[0])
    buffers = [
        device.create_buffer_with_data(data=operand_bytes(arguments), usage="STORAGE"),
        device.create_buffer(size=RESULT.itemsize * count, usage="STORAGE|COPY_SRC"),
    ]
    entries = [{"binding": i, "resource": {"buffer": buffer}} for i, buffer in enumerate(buffers)]
    encoder = device.create_command_encoder()
    step = encoder.begin_compute_pass()
    step.set_pipeline(pipeline)
    step.set_bind_group(
        0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    )
    step.dispatch_workgroups(count // 50)
    step.end()
    device.queue.submit([encoder.finish()])
    return split_results(device.queue.read_buffer(buffers[1]))
