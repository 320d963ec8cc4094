"""A device, and the functions that it has compiled."""

import functools
import importlib.util
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._array import PYTHON_NUMBERS, Array, as_array, check_type, device_of
from ._function_source import function_source
from ._graph import PAIR, Constant, Node, Parameter
from ._memory import Buffer
from ._numbers import Number
from ._plan import Plan, plan
from ._run import Run
from ._ufuncs import cannot

BACKENDS = {"opencl": "OpenCL", "webgpu": "WebGPU"}
NO_LIMITS = SimpleNamespace(bindings=2**31, pieces=lambda _: 1)


def backend_class(backend: str) -> Any:
    try:
        return getattr(importlib.import_module(f"._{backend}", __package__), BACKENDS[backend])
    except ModuleNotFoundError as error:
        advice = (
            f'the {backend} back end needs {error.name}: pip install "double32_dtype[{backend}]"'
        )
        raise ImportError(advice) from error


def every_device() -> list[tuple[str, Any, bool]]:
    """Those that the installed back ends find, and whether each is a real GPU."""
    extras = {"opencl": "pyopencl", "webgpu": "wgpu"}
    installed = [name for name in BACKENDS if importlib.util.find_spec(extras[name])]
    return [(name, x, is_gpu) for name in installed for x, is_gpu in backend_class(name).found()]


class Device:
    """Where functions run: "opencl", "webgpu", or "numpy", which is the host.

    With no name, the best real GPU, or else "numpy". A named back end takes any driver.
    """

    def __init__(self, backend: str | None = None) -> None:
        self.backend, self._driver = "numpy", None
        if backend is None:
            self._choose()
        elif backend in BACKENDS:
            kind = backend_class(backend)
            if not (found := kind.found()):
                raise RuntimeError(f"the {backend} back end found no device: {kind.driver_advice}")
            self.backend, self._driver = backend, kind(found[0][0])
        elif backend != "numpy":
            raise ValueError(
                f"unknown back end {backend!r}: choose from 'opencl', 'webgpu', 'numpy'"
            )

    def _choose(self) -> None:
        """OpenCL where it is strict, since it needs no barriers; then WebGPU; then any OpenCL."""
        for backend, found, is_gpu in every_device():
            if is_gpu and self.backend != backend:
                self.backend, self._driver = backend, backend_class(backend)(found)
                if backend == "webgpu" or not self._driver.faults:
                    return

    @property
    def name(self) -> str:
        return str(self._driver.name) if self._driver else "NumPy, on the host"

    def __repr__(self) -> str:
        return f"<Device {self.backend!r}: {self.name}>"

    def jit(self, function: Callable[..., Any]) -> "Jitted":
        """Return a function that runs on this device, with the bits of the plain one."""
        return Jitted(self, function)

    def array(self, x: ArrayLike) -> Array:
        """Return an immutable copy of a double32, float32, int32 or bool array, on this device."""
        if isinstance(x, Array) and x.device is self:
            return x
        shape, buffer = np.shape(x), Buffer.of(host_array(x).copy())
        if self._driver and buffer.size:
            buffer.on_device(self._driver)
            buffer.host = None
        return Array(Constant(shape, buffer.dtype, (), buffer), None, self)

    def _plan(self, nodes: Sequence[Node]) -> Plan:
        return plan(nodes, set(), self._driver or NO_LIMITS)

    def _evaluate(self, nodes: Sequence[Node]) -> list[Constant]:
        buffers = Run(self._driver, ()).plan(self._plan(nodes), {})
        return [Constant(x.shape, x.dtype, (), b) for x, b in zip(nodes, buffers, strict=True)]


def host_array(x: Any) -> Any:
    array = np.asarray(x)
    return np.asarray(array, check_type(array.dtype.newbyteorder("=")), order="C")


class Trace(NamedTuple):
    parameters: list[Node | None]  # None for a Python number
    plan: Plan
    several: bool


class Jitted:
    """A function that is traced and compiled once for each set of shapes and types."""

    def __init__(self, device: Device, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._device, self._function = device, function
        self._traces: dict[Any, Trace] = {}
        self.redone = 0.0
        """The share of the last call's work that was in doubt, and done again on the host."""

    def _trace(
        self, arguments: list[Any], names: Sequence[str]
    ) -> tuple[list[Any], list[Node], bool]:
        stand_ins = [
            Number(lambda given, i=i: given[i], type(x))  # type: ignore[misc]
            if type(x) in PYTHON_NUMBERS
            else Array(Parameter(x.shape, x.dtype, ()))
            for i, x in enumerate(arguments)
        ]
        results = self._call(stand_ins, names)
        several = isinstance(results, tuple)
        if not isinstance(results, tuple | Array | Number | np.ndarray | np.generic):
            raise cannot(
                f"a result of type {type(results).__name__}", "return an array or a tuple of them"
            )
        every = results if isinstance(results, tuple) else (results,)
        return stand_ins, [as_array(x).node for x in every], several

    def _call(self, values: list[Any], names: Sequence[str]) -> Any:
        count = len(values) - len(names)
        return self._function(*values[:count], **dict(zip(names, values[count:], strict=True)))

    def __call__(self, *positional: Any, **named: Any) -> Any:
        given = [*positional, *named.values()]
        if any(isinstance(x, Array | Number) for x in given) and device_of(given) is None:
            return self._function(*positional, **named)  # inside another function's trace
        device, driver = self._device, self._device._driver
        if device_of(given) not in (None, device):
            raise ValueError("an argument is on another device: move it with gpu.array")
        arguments = [x if type(x) in (*PYTHON_NUMBERS, Array) else host_array(x) for x in given]
        key = (
            *named,
            *(type(x) if type(x) in PYTHON_NUMBERS else (x.shape, x.dtype) for x in arguments),
        )
        if key not in self._traces:
            stand_ins, outputs, several = self._trace(arguments, list(named))
            parameters = [x.node if isinstance(x, Array) else None for x in stand_ins]
            self._traces[key] = Trace(parameters, device._plan(outputs), several)
        trace = self._traces[key]
        buffers = (
            self._run(trace, arguments)
            if driver
            else self._run_plainly(trace, arguments, list(named))
        )

        stored = zip(trace.plan.outputs, buffers, strict=True)
        results: list[Any]
        if any(isinstance(x, Array) for x in given):
            results = [Array(Constant(x.shape, x.dtype, (), b), None, device) for x, b in stored]
        else:
            results = [b.on_host().reshape(x.shape)[()] for x, b in stored]
            results = [
                x.copy() if b.host is not None else x for x, b in zip(results, buffers, strict=True)
            ]
        return tuple(results) if trace.several else results[0]

    def _run(self, trace: Trace, arguments: list[Any]) -> list[Buffer]:
        values = {
            node: self._device._evaluate([x.node])[0].buffer
            if isinstance(x, Array)
            else Buffer.of(x)
            for node, x in zip(trace.parameters, arguments, strict=True)
            if node
        }
        borrowed = [x for x in values.values() if x.host is not None]
        run = Run(self._device._driver, arguments)
        buffers = run.plan(trace.plan, values)
        self.redone = run.redone / (run.work or 1)
        return [Buffer.of(x.on_host().copy()) if x in borrowed else x for x in buffers]

    def _run_plainly(
        self, trace: Trace, arguments: list[Any], names: Sequence[str]
    ) -> list[Buffer]:
        with np.errstate(all="ignore"):
            results = self._call(
                [np.asarray(x) if isinstance(x, Array) else x for x in arguments], names
            )
        return [
            Buffer.of(np.array(x, order="C")) for x in (results if trace.several else [results])
        ]

    def source(self, target: str, *arguments: Any) -> str:
        """Return the library that an elementwise function needs, and it as `d32_function`.

        Only the arguments' types matter; a Python number stands for a double32. Several results
        come as the fields `r0`, `r1` and so on of a struct `d32_results`.
        """
        examples = [
            np.array(x, PAIR) if type(x) in (int, float) else host_array(x) for x in arguments
        ]
        stand_ins, outputs, several = self._trace(examples, [])
        return function_source(target, [x.node for x in stand_ins], outputs, several)
