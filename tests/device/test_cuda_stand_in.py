"""The stand-in for CUDA finds the faults that a software driver would hide."""

import ctypes
import re
import sys

import cuda_stand_in
import numpy as np
import pytest
from device_programs import uniform
from programs import neighbour, run

BLOCKS, BLOCK_THREADS = 3, 32
THREADS = BLOCKS * BLOCK_THREADS
KERNEL = """
extern "C" __global__ void run(int *status, int *out, const int *__restrict__ in,
    unsigned char *bytes, int2 *pairs)
{{
    int i = blockIdx.x * {threads} + threadIdx.x;
    {body}
}}
"""


class Gpu:
    """Launches small kernels through CUDA's own interface."""

    def __init__(self, library):
        self.library, self.cu, self.allocated = library, neighbour("cuda.bindings.driver"), []

    def buffer(self, size=4 * THREADS):
        self.allocated.append(address := int(self.cu.cuMemAlloc(size)[1]))
        ctypes.memset(address, 0, size)
        return address

    def load(self, body):
        source = KERNEL.format(threads=BLOCK_THREADS, body=body)
        return self.cu.cuModuleLoadData(cuda_stand_in.compiled(source))[1]

    def launch(self, body, **addresses):
        """Returns what went wrong, or None."""
        names = ["status", "out", "in_", "bytes_", "pairs"]
        values = tuple(addresses[x] if x in addresses else self.buffer() for x in names)
        function = self.cu.cuModuleGetFunction(module := self.load(body), b"run")[1]
        grid = BLOCKS, 1, 1, BLOCK_THREADS, 1, 1
        arguments = values, (ctypes.c_void_p,) * len(values)
        (failed,) = self.cu.cuLaunchKernel(function, *grid, 0, 0, arguments, 0)
        self.cu.cuModuleUnload(module)
        return self.failure() if failed else None

    def failure(self):
        return (ctypes.c_char * 512).in_dll(self.library, "launch_failure").value.decode()


@pytest.fixture
def emulated():
    gpu = Gpu(cuda_stand_in.install() or pytest.skip("the GPU is a real one"))
    gpu.cu.cuInit(0)
    gpu.cu.cuCtxPushCurrent(gpu.cu.cuDevicePrimaryCtxRetain(0)[1])
    yield gpu
    for address in gpu.allocated:
        gpu.cu.cuMemFree(address)
    gpu.cu.cuCtxPopCurrent()


@pytest.mark.parametrize(
    ("body", "failure"),
    [
        ("out[i + 1] = 0;", r"thread 95 writes out\[96\], out of the bounds \[0, 96\)"),
        ("out[i] = in[i - 1];", r"thread 0 reads in\[-1\], out of the bounds"),
        ("atomicOr(out + 96, 1);", r"atomically updates out\[96\], out of the bounds"),
        ("bytes[4 * i + 4] = 1;", r"thread 95 writes bytes\[384\], out of the bounds"),
        ("if (i % 90 == 1) out[7] = 0;", r"writes out\[7\], in a race with thread 9?1, which wr"),
        ("if (i < 2) out[i] = out[0];", r"out\[0\], in a race with thread [01]"),
        ("if (i < 2) out[i] = out[1];", r"out\[1\], in a race with thread [01]"),
        ("atomicAdd(out, 1); if (i == 5) out[0] = 0;", r"out\[0\], in a race"),
        ("atomicAdd(out, 1); if (i == 5) out[1] = out[0];", r"out\[0\], in a race"),
        ("bytes[i / 2] = 1;", r"writes bytes\[\d+\], in a race"),
        ("out[i] = status[1]; atomicOr(status + 1, 1);", r"status\[1\], in a race"),
        ("out[i] = status[0]; if (i == 5) status[0] = 1;", r"status\[0\], in a race"),
    ],
)
def test_a_bad_access_fails_the_launch_and_is_named(emulated, body, failure):
    assert re.search(failure, emulated.launch(body))


def test_threads_may_share_reads_and_words_of_bytes_and_the_rank(emulated):
    body = """
        if (i) out[i] = out[0] + out[i] + status[0];
        if (i == 5) atomicOr(status + 0, 1);
        bytes[i] = i;
    """
    flags = np.zeros(THREADS, np.uint8)
    assert emulated.launch(body, bytes_=flags.ctypes.data) is None
    assert flags.tolist() == list(range(THREADS))


def test_a_race_is_found_between_two_parameters_of_one_buffer(emulated):
    one = emulated.buffer()
    assert emulated.launch("out[i] = in[i];", out=one, in_=one) is None
    body = "if (i < 2) out[i] = in[i];"
    assert "in a race" in emulated.launch(body, out=one, in_=one + 4)
    body = "if (i == 0) pairs[1] = make_int2(1, 2); if (i == 1) bytes[15] = 1;"
    assert "in a race" in emulated.launch(body, pairs=one, bytes_=one)
    assert emulated.launch(body, pairs=one, bytes_=one + 1) is None


def test_lent_memory_is_checked_as_far_as_it_can_be(emulated):
    lent = np.zeros(THREADS, np.int64).ctypes
    assert "in a race" in emulated.launch("out[i / 2] = 0;", out=lent.data)
    assert "out of the bounds" in emulated.launch("out[i] = in[i - 1];", in_=lent.data)
    failure = emulated.launch("if (!i) pairs[0] = make_int2(1, 2);", pairs=lent.data + 4)
    assert failure == "thread 0 writes pairs[0], which is not aligned to 8 bytes"


def test_freed_memory_is_refused(emulated):
    emulated.cu.cuMemFree(freed := emulated.buffer())
    assert "freed" in emulated.launch("out[i] = in[i];", in_=freed)
    assert "never allocated" in emulated.launch("out[i] = in[i];", in_=0)
    assert emulated.cu.cuMemcpyHtoDAsync(freed, np.zeros(1), 8, 0)[0]


def test_atomics(emulated):
    body = """
        atomicOr(out + 0, 1 << i % 5); atomicAdd(&out[1], i); atomicMin(out + 2, 9 - i);
        atomicMax(out + 3, i - 9); out[5 + i] = atomicExch(out + 4, i + 1);
    """
    out = np.zeros(5 + THREADS, np.int32)
    assert emulated.launch(body, out=out.ctypes.data) is None
    assert out[:4].tolist() == [31, sum(range(THREADS)), -86, 86]
    assert sorted(out[4:]) == list(range(THREADS + 1))


def test_the_seed_decides_the_order_of_threads(emulated, monkeypatch):
    def order(seed):
        monkeypatch.setattr(ctypes.c_uint.in_dll(emulated.library, "order_seed"), "value", seed)
        out = np.zeros(THREADS, np.int32)
        assert emulated.launch("out[atomicAdd(status + 1, 1)] = i;", out=out.ctypes.data) is None
        return out.tolist()

    orders = [order(seed) for seed in range(8)]
    assert order(0) == orders[0]
    assert all(sorted(x) == list(range(THREADS)) for x in orders)
    assert len({x[0] // BLOCK_THREADS for x in orders}) > 1
    assert len({x[0] % BLOCK_THREADS for x in orders}) > 1


def test_a_module_is_unloaded_only_in_a_context(emulated):
    cu, module = emulated.cu, emulated.load("out[i] = in[i];")
    context = cu.cuCtxPopCurrent()[1]
    (without_context,) = cu.cuModuleUnload(module)
    cu.cuCtxPushCurrent(context)
    assert without_context == cu.CUresult.CUDA_ERROR_INVALID_CONTEXT
    assert cu.cuModuleUnload(module) == (cu.CUresult.CUDA_SUCCESS,)


@pytest.mark.parametrize(
    ("planted", "status", "failure"),
    [
        (r"[1 + \1] =", "ILLEGAL_ADDRESS", r"thread 1023 writes b\d\[1024\], out of the bounds"),
        (r"[\1 / 2] =", "LAUNCH_FAILED", r"writes b\d\[\d+\], in a race with thread"),
    ],
    ids=["overrun", "race"],
)
def test_a_fault_planted_in_a_real_kernel_is_caught(
    emulated, new_device, monkeypatch, capfd, planted, status, failure
):
    gpu = new_device("cuda")
    build = gpu.queue.driver.build

    def planting(text, *rest):
        return build(re.sub(r"\[(\(unsigned\).*)\] =", planted, text), *rest)

    monkeypatch.setattr(gpu.queue.driver, "build", planting)
    with pytest.raises(RuntimeError, match=status):
        np.asarray(gpu.array(uniform(1024)) * 2)
    assert re.search(failure, capfd.readouterr().err)


def test_the_cache_is_keyed_by_source_options_and_headers(emulated, monkeypatch, tmp_path):
    monkeypatch.setattr(cuda_stand_in, "CACHE", tmp_path)

    def built(text="int a;", options=()):
        path = cuda_stand_in.built("gcc", ["-shared", *options, "-xc"], text)
        return path, path.stat().st_ino

    assert built() == built()
    built("int b;"), built(options=["-O1"])
    monkeypatch.setattr(cuda_stand_in, "toolchain", lambda _: "other headers")
    built()
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("program", [["script.py"], ["-m", "script"]])
def test_any_program_runs_on_the_stand_in(emulated, tmp_path, program):
    (tmp_path / "script.py").write_text(
        "import sys\nfrom double32_dtype.device import Device\n"
        "print(__name__, sys.argv[1:], Device('cuda').queue.driver.name)"
    )
    printed = run(sys.executable, cuda_stand_in.__file__, *program, "-x", cwd=tmp_path).stdout
    assert printed == "__main__ ['-x'] Emulated GPU 0\n"
