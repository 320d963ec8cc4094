"""What real GPUs do and software drivers hide, made to happen; and how a device is chosen."""

import ctypes
import gc
import os
import re
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType, SimpleNamespace

import cuda_stand_in
import numpy as np
import pytest
from device_programs import assert_same_bits, check, uniform
from programs import neighbour, python, run

import double32_dtype.numpy as xp
from double32_dtype import device
from double32_dtype.device import device as devices
from double32_dtype.device import report
from double32_dtype.device.kernel.launch import KernelBuilder
from double32_dtype.device.runtime import backends, stream
from double32_dtype.device.runtime.device_queue import DeviceQueue
from double32_dtype.device.runtime.driver import SUBMISSION_SECONDS, Candidate, Transfer


@pytest.fixture
def stand_in():
    """Sets a variable of the stand-in for CUDA's driver, for one test."""
    library, changed = cuda_stand_in.install() or pytest.skip("the GPU is a real one"), []

    def variable(name, kind, value=None):
        found = kind.in_dll(library, name)
        changed.append((found, found.value))
        found.value = found.value if value is None else value
        return found

    yield variable
    for found, value in changed:
        found.value = value


def assert_it_works(gpu):
    check(gpu, lambda x: x * 2 + x.sum(), uniform(100))


def test_the_current_device(host, lazy, monkeypatch):
    monkeypatch.setenv("DOUBLE32_DEVICE", "cuda:0")
    assert xp.ones(2).device is lazy
    with host, ThreadPoolExecutor() as pool:
        assert xp.ones(2).device is host
        assert pool.submit(xp.ones, 2).result().device is lazy
    monkeypatch.setenv("DOUBLE32_DEVICE", "cuda:first")
    with pytest.raises(ValueError, match="DOUBLE32_DEVICE"):
        xp.ones(2)
    with pytest.raises(ValueError, match=r"'metal'.*'webgpu'"):
        device.Device("metal")
    with pytest.raises(ValueError, match="no device 99"):
        device.Device("cuda", 99)


@pytest.mark.parametrize("backend", backends.PACKAGES)
def test_a_missing_extra_or_driver_says_what_to_install(open_device, backend, monkeypatch):
    open_device(backend)
    monkeypatch.setattr(devices, "opened", {})
    monkeypatch.setattr(backends.module_of(backend), "candidates", list)
    with pytest.raises(RuntimeError, match="install"):
        device.Device(backend)
    monkeypatch.delitem(sys.modules, backends.module_of(backend).__name__)
    monkeypatch.setitem(sys.modules, backends.PACKAGES[backend], None)
    with pytest.raises(ImportError, match=rf"pip install .double32_dtype\[{backend}\]"):
        device.Device(backend)


def test_the_default_is_the_best_gpu_that_opens(open_device, monkeypatch):
    driver = open_device("opencl").queue.driver

    def broken(_):
        raise RuntimeError("no context")

    def chosen(**found):
        monkeypatch.setattr(devices, "opened", {})
        monkeypatch.setattr(backends, "is_installed", lambda _: True)
        monkeypatch.setattr(backends, "candidates", lambda backend: found.get(backend, []))
        gpu = devices.best.__wrapped__(0, False)
        return gpu.backend, gpu.index

    real, software = (Candidate("a device", is_gpu, lambda _: driver) for is_gpu in (True, False))
    assert chosen(opencl=[software], webgpu=[software]) == ("numpy", 0)
    assert chosen(cuda=[real], opencl=[real]) == ("cuda", 0)
    assert chosen(opencl=[real], webgpu=[real]) == ("opencl", 0)
    assert chosen(opencl=[real._replace(is_lax=True)], webgpu=[real]) == ("webgpu", 0)
    with pytest.warns(RuntimeWarning, match="passed over.*no context"):
        assert chosen(opencl=[real._replace(open=broken), real]) == ("opencl", 1)


@pytest.mark.parametrize("error", [ImportError, OSError])
def test_a_back_end_that_cannot_load_hides_no_other(open_device, monkeypatch, capsys, error):
    working = Candidate("a device", True, lambda _: open_device("opencl").queue.driver)
    open_device("opencl")

    def candidates(backend):
        if backend == "cuda":
            raise error("a library is missing")
        return [working] if backend == "opencl" else []

    monkeypatch.setattr(backends, "is_installed", lambda _: True)
    monkeypatch.setattr(backends, "candidates", candidates)
    with pytest.warns(RuntimeWarning, match="cuda back end is passed over.*library is missing"):
        assert devices.best.__wrapped__(0, False).backend == "opencl"
    monkeypatch.setattr(report, "check_device", lambda _: True)
    assert not report.report()
    assert re.match(r"cuda: failed to load.*missing.*\nopencl:0", capsys.readouterr().out)


def test_cuda_needs_only_the_packages_that_pytorch_brings():
    neighbour("cuda.bindings")
    python("""
import sys
sys.modules["platformdirs"] = None
import double32_dtype.device.runtime.cuda
""")


def test_a_module_named_cuda_is_not_taken_for_nvidia_s(monkeypatch):
    monkeypatch.setitem(sys.modules, "cuda", ModuleType("cuda"))
    monkeypatch.delitem(sys.modules, "cuda.bindings", raising=False)
    assert not backends.is_installed("cuda")


def test_a_cuda_driver_that_cannot_start_is_not_taken_for_no_gpu(monkeypatch):
    cu = neighbour("cuda.bindings.driver")
    monkeypatch.setattr(backends, "is_installed", lambda backend: backend == "cuda")
    monkeypatch.setattr(cu, "cuInit", lambda _: (cu.CUresult.CUDA_ERROR_NO_DEVICE,))
    assert devices.best.__wrapped__(0, False).backend == "numpy"
    monkeypatch.setattr(cu, "cuInit", lambda _: (cu.CUresult.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH,))
    with pytest.warns(RuntimeWarning, match="DRIVER_MISMATCH.*restart"):
        assert devices.best.__wrapped__(0, False).backend == "numpy"


def test_a_cuda_module_is_unloaded_in_its_context(new_device, monkeypatch):
    gpu, cu, events = new_device("cuda"), neighbour("cuda.bindings.driver"), []
    program = gpu.queue.driver.compile(KernelBuilder(gpu.queue.target).finish().kernel)
    gpu.queue.driver.programs.clear()
    gc.collect()
    for name in ["cuCtxPushCurrent", "cuModuleUnload", "cuCtxPopCurrent"]:
        call = getattr(cu, name)
        monkeypatch.setattr(cu, name, lambda *x, f=call, name=name: events.append(name) or f(*x))
    del program
    assert events == ["cuCtxPushCurrent", "cuModuleUnload", "cuCtxPopCurrent"]


def test_a_cuda_upload_keeps_its_source_until_the_next_wait(new_device):
    driver, data = new_device("cuda").queue.driver, np.arange(8, dtype=np.uint8)
    buffer, source = driver.allocate(8), weakref.ref(data)
    driver.write(Transfer(buffer, 0, data))
    del data
    assert source() is not None
    driver.read([])
    assert source() is None


def test_the_remarks_of_an_opencl_compiler_are_not_warnings(new_device, monkeypatch):
    gpu, cl = new_device("opencl"), neighbour("pyopencl")
    build = cl.Program.build

    def build_as_nvidia_does(*arguments):
        cl.compiler_output("Function run is a kernel, so overriding noinline attribute")
        return build(*arguments)

    monkeypatch.setattr(cl.Program, "build", build_as_nvidia_does)
    assert_it_works(gpu)


def test_opencl_prefers_a_gpu_with_memory_of_its_own(monkeypatch):
    cl = neighbour("pyopencl")
    laptop = [
        SimpleNamespace(
            name=name,
            type=cl.device_type.GPU,
            max_compute_units=units,
            host_unified_memory=shares,
            single_fp_config=0,
        )
        for name, units, shares in [("Iris Xe", 96, True), ("RTX 4070 Laptop", 36, False)]
    ]
    monkeypatch.setattr(cl, "get_platforms", lambda: [SimpleNamespace(get_devices=lambda: laptop)])
    assert backends.candidates("opencl")[0].name == "RTX 4070 Laptop"


def test_webgpu_prefers_vulkan_to_direct3d(monkeypatch):
    adapters = [
        SimpleNamespace(info={"device": name, "adapter_type": kind, "backend_type": backend})
        for backend in ("D3D12", "Vulkan")
        for name, kind in [("Iris", "IntegratedGPU"), ("RTX", "DiscreteGPU")]
    ]
    monkeypatch.setattr(neighbour("wgpu").gpu, "enumerate_adapters_sync", lambda: adapters)
    assert [x.name for x in backends.candidates("webgpu")] == ["RTX, Vulkan", "Iris, Vulkan"]


def test_an_opencl_driver_that_flushes_is_warned_of(open_device):
    found = open_device("opencl").queue.driver.queue.device
    opencl, gpu = backends.module_of("opencl").OpenCL, object.__new__(device.Device)
    assert opencl(found, True, ["-cl-denorms-are-zero"]).mode == "flushing"
    with pytest.warns(RuntimeWarning, match="flush_to_zero"):
        gpu.queue = DeviceQueue(opencl(found, False, ["-cl-denorms-are-zero"]))
    gpu.queue.owner = gpu
    check(gpu, np.square, uniform(100) * 1e-20)


def test_webgpu_runs_more_groups_than_fit_along_one_axis(new_device):
    gpu, x = new_device("webgpu"), np.arange(2**23 + 129, dtype=np.int32)
    gpu.queue.stream.rate = 1e15  # so that it is one dispatch
    assert_same_bits(gpu.array(x) + 1, x + 1)
    assert gpu.queue.driver.counts.launches == 1


def test_submissions_are_sized_by_measured_time(new_device, monkeypatch):
    """The clock says that the device is slow."""
    gpu, clock, sizes = new_device("webgpu"), [0.0], []
    driver = gpu.queue.driver
    together, rate = driver.submit_together, 2e8

    def submit(calls):
        sizes.append(sum(call.seconds for call in calls) * gpu.queue.stream.rate / rate)
        together(calls)

    read = driver.read

    def slow_read(transfers):
        clock[0] = sum(sizes)
        read(transfers)

    monkeypatch.setattr(stream, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    monkeypatch.setattr(driver, "submit_together", submit)
    monkeypatch.setattr(driver, "read", slow_read)
    x = gpu.array(uniform(2**21))
    for _ in range(8):
        x = x * 0.5 + x * x * 0.25
        gpu.synchronize()
    assert sizes[0] > 4 * SUBMISSION_SECONDS
    assert max(sizes[-6:]) < 1.2 * SUBMISSION_SECONDS


@pytest.mark.parametrize("which", [0, 1])
def test_a_dropped_submission_raises(new_device, monkeypatch, which):
    gpu = new_device("webgpu")
    add, queue = gpu.jit(np.add), gpu.queue.driver.device.queue
    assert add(np.ones(2), np.ones(2)).tolist() == [2, 2]
    submit, count = queue.submit, iter(range(99))
    monkeypatch.setattr(queue, "submit", lambda work: next(count) == which or submit(work))
    result = gpu.array([100.0, 100.0]) + 100
    for _ in range(2):
        with pytest.raises(RuntimeError, match="dropped"):
            np.asarray(result)
    assert_it_works(gpu)


def test_a_lost_device_is_not_called_a_lack_of_memory(new_device, stand_in):
    gpu = new_device("cuda")
    stand_in("launch_error", ctypes.c_int, 702)
    with pytest.raises(RuntimeError, match="LAUNCH_TIMEOUT"):
        np.asarray(gpu.array(uniform(9)) * 2)


def test_too_large_a_result_is_a_memory_error(gpu):
    with pytest.raises(MemoryError):
        gpu.jit(lambda x: x + x[:, None])(uniform(50_000))
    if (gpu.backend, gpu.name[:6]) != ("opencl", "NVIDIA"):  # which allocates at the first use
        with pytest.raises(MemoryError):
            gpu.queue.driver.allocate(2**42)
    assert_it_works(gpu)


def test_exhausted_memory_costs_only_the_results_that_needed_it(new_device, stand_in):
    gpu, x = new_device("cuda"), uniform(2**17)
    a = gpu.array(x)
    stand_in("memory_left", ctypes.c_size_t, 7 * x.nbytes // 2)
    for size in (2**17, 3 * 2**15, 2**16):  # idle buffers make room
        assert_same_bits(a[:size] * 2, x[:size] * 2)
    large, small = a * a[:4, None], a[:9] + 1
    later = large.T + 1
    with pytest.raises(MemoryError, match="out of memory"):
        gpu.synchronize()
    with pytest.raises(MemoryError):
        np.asarray(later)
    assert_same_bits((small, a), (x[:9] + 1, x))


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
def test_webgpu_works_after_its_memory_ran_out(open_device):
    open_device("webgpu")
    if backends.candidates("webgpu")[0].is_gpu:
        pytest.skip("the limit does not bind a real GPU, whose memory other tests need")
    python("""
import pathlib, resource, numpy as np
from double32_dtype import device, double32
gpu = device.Device("webgpu")
x = gpu.array(np.ones(2**23, double32))
assert (x * 2)[-1] == 2
used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29, resource.RLIM_INFINITY))
kept = []
try:
    while True:
        kept.append(x * 2)
        gpu.synchronize()
except MemoryError:
    assert kept
kept.clear()
assert (x * 3)[-1] == 3
assert np.asarray(gpu.array(np.ones(9000)) * 3).sum() == 27000
""")


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer")
def test_ctrl_c_leaves_the_device_working(gpu):
    """In a process of its own, since the interrupt goes to the main thread."""
    python(
        f"""
import os, random, signal, numpy as np, cuda_stand_in
from double32_dtype import device, double32
cuda_stand_in.install()
gpu = device.Device({gpu.backend!r})
double, x = gpu.jit(lambda x: x + x), np.arange(9000).astype(double32)
double(x)
signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
random.seed(0)
for _ in range(40):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-4, 5e-3))
        for _ in range(5000):
            double(x)
    except KeyboardInterrupt:
        pass
    assert (double(x) == x + x).all()
""",
        environment={"PYTHONPATH": os.pathsep.join(sys.path)},
    )


def test_an_interrupted_wait_leaves_nothing_mapped(new_device, monkeypatch):
    gpu = new_device("webgpu")
    staging = gpu.queue.driver.staging
    map_sync = staging.map_sync

    def interrupted(*args):
        map_sync(*args)
        raise KeyboardInterrupt

    monkeypatch.setattr(staging, "map_sync", interrupted)
    result = gpu.array(uniform(9)) * 2
    with pytest.raises(KeyboardInterrupt):
        np.asarray(result)
    assert_same_bits(result, uniform(9) * 2)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.parametrize("backend", ["opencl", "webgpu"])
def test_a_forked_child_is_told_to_spawn(open_device, backend):
    open_device(backend)
    python(f"""
import os, warnings, numpy as np
from double32_dtype import device
double = device.Device({backend!r}).jit(lambda x: x + x)
double(np.ones(3))
warnings.simplefilter("ignore", DeprecationWarning)
if not os.fork():
    told = 0
    for action in (lambda: double(np.ones(3)), lambda: device.Device({backend!r})):
        try:
            action()
        except RuntimeError as error:
            told += "spawn" in str(error)
    os._exit(told)
assert os.waitstatus_to_exitcode(os.wait()[1]) == 2
assert double(np.ones(3)).sum() == 6
""")


def test_threads_share_a_device(gpu):
    start = threading.Barrier(4)

    def work(seed):
        x = uniform(500, seed=seed)
        a, _ = gpu.array(x), start.wait()
        for _ in range(100):
            a[1:], x[1:] = -a[:-1], -x[:-1]
            assert_same_bits(a, x)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_cuda_takes_another_library_s_memory_and_stream(new_device, stand_in):
    gpu, x = new_device("cuda"), uniform(100)
    gpu.queue.driver.use_stream(0x50)
    cell = gpu.queue.external(x.ctypes.data, x.size, x.dtype)
    a = device.Array(cell, gpu.array(x).layout, x.dtype)
    a[1:] *= 2
    gpu.synchronize()
    assert_same_bits(x[1:], uniform(100)[1:] * 2)
    assert stand_in("last_stream", ctypes.c_void_p).value == 0x50


def test_an_old_cuda_driver_is_named(new_device, stand_in):
    stand_in("driver_version", ctypes.c_int, 11080)
    with pytest.raises(
        RuntimeError, match="update the driver, or pip uninstall nvidia-cuda-nvrtc,"
    ):
        new_device("cuda")


def test_the_report_on_devices(open_device):
    open_device("opencl"), open_device("webgpu")
    printed = run(sys.executable, "-m", "double32_dtype", "--devices").stdout
    assert printed.count("bits: NumPy's") == printed.count("per second") >= 2


def test_the_report_finds_a_dropped_term(new_device, monkeypatch):
    gpu = new_device("cuda")
    build = gpu.queue.driver.build

    def dropping(text, *rest):
        return build(text.replace("+= 32)", "+= 64)") if "d32_sin" in text else text, *rest)

    monkeypatch.setattr(gpu.queue.driver, "build", dropping)
    assert report.differences(gpu) > 0
