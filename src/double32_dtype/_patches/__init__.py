"""How we change other libraries where they offer no hook. The files here list the changes.

Each entry waits until the program imports its library. If a later release lacks what an entry
needs, only that entry is lost, with a warning.
"""

import inspect
import pkgutil
import sys
import warnings
from collections.abc import Callable
from functools import partial
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any, ParamSpec, TypeAlias, TypeVar

import numpy as np

from .._core import double32

Function: TypeAlias = Callable[..., Any]  # another library's, with whatever signature it has today
F = TypeVar("F", bound=Function)
P = ParamSpec("P")
R = TypeVar("R")

# `warnings` skips a frame whose file name has "importlib" and "_bootstrap" in it. So a warning from
# a patched function still names that function's caller.
SKIPPED_FILE = "<double32_dtype patch, which warnings skip like importlib._bootstrap>"

_waiting: dict[str, list[Callable[[], None]]] = {}


def has_pairs(x: object) -> bool:
    """Whether `x` is our dtype, or has it."""
    return getattr(getattr(x, "dtype", x), "type", None) is double32


def converts_to_pairs(x: object) -> bool:
    """An operand that names its dtype is not converted: it may be on a disk or a device."""
    return has_pairs(x if hasattr(x, "dtype") else np.asarray(x))


def on_import(module: str, feature: str) -> Callable[[Callable[[], object]], None]:
    """Runs the decorated function as the import of `module` ends, or now if that is past."""

    def attempt(action: Callable[[], object]) -> None:
        try:
            action()
        except Exception as error:  # a private name can change in any way
            cause = f"this release of {module} is not as expected ({error!r})"
            message = f"{feature} may fail or be inexact with double32: {cause}"
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    if sys.modules.get(module):
        return attempt
    return lambda action: _waiting.setdefault(module, []).append(partial(attempt, action))


def patch(module: str, name: str, when: Function | None = has_pairs) -> Callable[[F], F]:
    """Sends a call of `module.name` to the decorated wrapper, if `when` holds for some argument.

    Every other call goes straight to the original; with `when=None` there is no other. The wrapper
    gets the original first, and then the arguments, by position wherever that is possible.
    """

    def register(wrapper: F) -> F:
        path = f"{module}.{name}"
        on_import(module, path)(lambda: _install(pkgutil.resolve_name(path), wrapper, when))
        return wrapper

    return register


def _forward(*args: object, _choose_call: Callable[..., Callable[[], R]], **kwargs: object) -> R:
    return _choose_call(args, kwargs)()


def _install(function: Function, wrapper: Function, when: Function | None) -> None:
    """The function stays the same object, since modules have imported it by name, and other array
    types have it as a key. So it is the code that is replaced, behind any decorators."""
    body: FunctionType = inspect.unwrap(getattr(function, "__func__", function))
    signature = inspect.signature(body)
    positional = [p for p in signature.parameters.values() if p.kind < p.VAR_POSITIONAL]
    keywords = {name: p for name, p in signature.parameters.items() if p.kind == p.KEYWORD_ONLY}
    inspect.signature(wrapper).bind(body, *positional, **keywords)  # raises if they do not match

    original = FunctionType(body.__code__, body.__globals__, body.__name__, body.__defaults__)
    original.__kwdefaults__ = body.__kwdefaults__
    vars(original)["__signature__"] = vars(body)["__signature__"] = signature

    def choose_call(args: tuple[object, ...], kwargs: dict[str, object]) -> Function:
        try:
            if when is None or any(map(when, (*args, *kwargs.values()))):
                call = signature.bind(*args, **kwargs)
                return partial(wrapper, original, *call.args, **call.kwargs)
        except Exception:  # such as a ragged list, of which the original has more to say
            pass
        return partial(original, *args, **kwargs)

    body.__kwdefaults__ = (body.__kwdefaults__ or {}) | {"_choose_call": choose_call}
    body.__code__ = _forward.__code__.replace(co_filename=SKIPPED_FILE)


class _PatchingLoader:
    """Stands in for a module's loader until the module is loaded, and then runs its entries."""

    def __init__(self, spec: ModuleSpec) -> None:
        self._spec, self._loader = spec, spec.loader

    def __getattr__(self, name: str) -> object:
        found = getattr(self._loader, name)
        return partial(self._load, found) if name in ("exec_module", "load_module") else found

    def _load(self, load: Callable[[ModuleType | str], R], module: ModuleType | str) -> R:
        self._spec.loader = self._loader
        if isinstance(module, ModuleType):
            module.__loader__ = self._loader
        result = load(module)
        for entry in _waiting.pop(self._spec.name, []):
            entry()
        return result

    _load.__code__ = _load.__code__.replace(co_filename=SKIPPED_FILE)


@patch("importlib", "_bootstrap._find_spec", when=lambda x: isinstance(x, str) and x in _waiting)
def _find_spec(
    original: Callable[P, ModuleSpec | None], /, *args: P.args, **kwargs: P.kwargs
) -> ModuleSpec | None:
    """A finder of our own would not hear of a module that an earlier finder claims."""
    if (spec := original(*args, **kwargs)) and spec.loader:
        spec.loader = _PatchingLoader(spec)  # type: ignore[assignment]
    return spec
