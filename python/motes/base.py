"""The parts of a scene. Each wraps a table of the library, which checks every value as it is set."""
import copyreg
import os
import warnings
from collections.abc import Iterator
from typing import Any, ClassVar, TypeVar

import numpy as np
import numpy.typing as npt

from . import _motes
from .live import live

Array = npt.NDArray[np.floating[Any]]
FilePath = str | os.PathLike[str]
Self = TypeVar("Self", bound="Table")


def changed_keys(native: Any) -> dict[str, Any]:
    """Those that do not have their defaults."""
    values = ((row["name"], native.get(row["name"]), row["default"]) for row in native.parameters)
    return {key: value for key, value, default in values if not np.array_equal(value, default)}


def _unpickle_native(kind: Any, arguments: tuple[str, ...], keys: dict[str, Any], extras: dict[str, Any]) -> Any:
    native = kind(*arguments)
    for key, value in keys.items():
        native.set(key, value)
    for name, value in extras.items():
        setattr(native, name, value)
    return native


def _pickle_native(native: Any) -> tuple[Any, tuple[Any, ...]]:
    """Without the tables within it, which the Python object holds."""
    arguments = (native.type,) if hasattr(native, "types") else ()
    extras = {name: getattr(native, name) for name in ("integrator", "source") if hasattr(native, name)}
    return _unpickle_native, (type(native), arguments, changed_keys(native), extras)


for _name in ("Shape", "Generator", "Force", "Collider", "Constraint", "View", "System", "Scene"):
    copyreg.pickle(getattr(_motes, _name), _pickle_native)


def _table_around(cls: type[Self], native: Any) -> Self:
    table = object.__new__(cls)
    table._native = native.copy()
    return table


class Table:
    """Keys of a scene file, as keywords and attributes."""

    __slots__ = ("_native", "__dict__", "__weakref__")
    _native_class: ClassVar[Any]
    _by_type: ClassVar[dict[tuple[Any, str], type]] = {}
    _attributes: ClassVar[tuple[str, ...]] = ()
    _native: Any

    def _start(self, native: Any, keys: dict[str, Any]) -> None:
        self._native = native
        for key, value in keys.items():
            setattr(self, key, value)

    @classmethod
    def _wrap(cls: type[Self], native: Any) -> Self:
        table: Self = object.__new__(cls._by_type.get((type(native), native.type), cls))
        table._native = native
        return table

    def _build(self) -> Any:
        return self._native

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        try:
            return live(self._native.get(key), self, key)
        except _motes.InputError as error:
            raise AttributeError(str(error)) from None

    def __setattr__(self, key: str, value: Any) -> None:
        if key.startswith("_") or key in self._attributes:
            # An iterator would be empty when it was read a second time.
            object.__setattr__(self, key, list(value) if isinstance(value, Iterator) else value)
        else:
            self._native.set(key, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(row["name"] for row in self._native.parameters)]

    def __repr__(self) -> str:
        changed = (f"{key}={value!r}" for key, value in changed_keys(self._native).items())
        return f"{type(self).__name__}({', '.join(changed)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _table_around, (type(self), self._native), self.__getstate__()

    def __getstate__(self) -> Any:
        """Even a shallow copy has its own keys, and its own lists of parts."""
        return {name: list(value) if name in self._attributes and isinstance(value, list) else value
                for name, value in vars(self).items()}


class Part(Table):
    _type: ClassVar[str]

    def __init__(self, **keys: Any) -> None:
        self._start(self._native_class(self._type), keys)
        self._native.check()


class Shape(Part):
    _native_class = _motes.Shape


class Collider(Part):
    _native_class = _motes.Collider


class Constraint(Part):
    _native_class = _motes.Constraint


class Generator(Part):
    _native_class = _motes.Generator

    def __init__(self, **keys: Any) -> None:
        # A file is read once, with its columns, and the other keys then overrule it.
        super().__init__(**dict(sorted(keys.items(), key=lambda item: (item[0] != "columns", item[0] != "file"))))

    def __setattr__(self, key: str, value: Any) -> None:
        super().__setattr__(key, value)
        if key in ("file", "columns"):
            for note in self._native.load_points():
                warnings.warn(note, stacklevel=2)
        elif key == "size" and self._native.source and "size" not in changed_keys(self._native):
            self._native.set("sizes", None)  # any other size overrules a file's by itself


class Force(Part):
    _native_class = _motes.Force
    _attributes = ("region", "exclude")
    region: Shape | None = None
    exclude: Shape | None = None

    @classmethod
    def _wrap(cls: type[Self], native: Any) -> Self:
        force: Self = super()._wrap(native)
        for key in cls._attributes:
            shape = getattr(native, key)
            setattr(force, key, shape and Shape._wrap(shape))
        return force

    def _build(self) -> Any:
        native = self._native.copy()
        native.region, native.exclude = (shape and shape._build() for shape in (self.region, self.exclude))
        return native


class ViewBase(Table):
    def __init__(self, **keys: Any) -> None:
        self._start(_motes.View(), keys)


class SystemBase(Table):
    _kinds: ClassVar[dict[str, type[Part]]] = {
        "generators": Generator, "forces": Force, "colliders": Collider, "constraints": Constraint}
    _attributes = ("integrator", *_kinds)
    generators: list[Generator]
    forces: list[Force]
    colliders: list[Collider]
    constraints: list[Constraint]

    def __init__(self, *parts: Generator | Force | Collider | Constraint, **keys: Any) -> None:
        self._start(_motes.System(), {name: [] for name in self._kinds} | keys)
        self.add(*parts)

    @property
    def integrator(self) -> str:
        return str(self._native.integrator)

    @integrator.setter
    def integrator(self, name: str) -> None:
        self._native.integrator = name

    def add(self, *parts: Generator | Force | Collider | Constraint) -> None:
        """Appends each part to its list."""
        for part in parts:
            names = [name for name, kind in self._kinds.items() if isinstance(part, kind)]
            if not names:
                raise TypeError(f"a system holds generators, forces, colliders and constraints, not {part!r}")
            getattr(self, names[0]).append(part)

    @classmethod
    def _wrap(cls: type[Self], native: Any) -> Self:
        system: Self = super()._wrap(native)
        for name, kind in SystemBase._kinds.items():
            setattr(system, name, [kind._wrap(part) for part in getattr(native, name)])
        return system

    def _build(self) -> Any:
        native = self._native.copy()
        for name in self._kinds:
            setattr(native, name, [part._build() for part in getattr(self, name)])
        return native


class SceneBase(Table):
    _attributes = ("systems", "view")
    systems: list[SystemBase]
    view: ViewBase
    _files: tuple[str, ...] = ()
    """That it was loaded from, which no output may replace."""

    def __init__(self, *systems: SystemBase, **keys: Any) -> None:
        self._start(_motes.Scene(), {"systems": [], "view": ViewBase._wrap(_motes.View())} | keys)
        if systems:
            self.systems = [*self.systems, *systems]

    @classmethod
    def _wrap(cls: type[Self], native: Any) -> Self:
        scene: Self = super()._wrap(native)
        scene.systems = [SystemBase._wrap(system) for system in native.systems]
        scene.view = ViewBase._wrap(native.view)
        return scene

    def _build(self) -> Any:
        native = self._native.copy()
        native.systems = [system._build() for system in self.systems]
        native.view = self.view._build()
        return native

    def save(self, path: FilePath) -> None:
        """Writes it as TOML. A force written in Python cannot be saved."""
        self._build().save(path)
