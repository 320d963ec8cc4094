"""Waits for the program to import a library, so that we need not import it ourselves."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from importlib.abc import Loader

_WAITING: dict[str, list[Callable[[], object]]] = {}


class _LoaderWithActions:
    def __init__(self, spec: ModuleSpec, loader: "Loader") -> None:
        self._spec, self._loader = spec, loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        for action in _WAITING.pop(self._spec.name, []):
            action()


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _WAITING:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if spec := finder.find_spec(name, path, target):
                if spec.loader:
                    spec.loader = cast("Loader", _LoaderWithActions(spec, spec.loader))
                return spec
        return None


def after_import(module: str, action: Callable[[], object]) -> None:
    """Runs `action` as the import of `module` ends, or now if that is past."""
    if sys.modules.get(module):
        action()
    else:
        _WAITING.setdefault(module, []).append(action)


sys.meta_path.insert(0, _Finder())
