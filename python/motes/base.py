"""The parts of a scene. Each wraps a table of the library, which checks every value as it is set."""
import copy
import copyreg
import os
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np

from . import _motes
from .integrator import Integrator, checked_choice
from .live import live

FilePath = str | os.PathLike[str]
Self = TypeVar("Self", bound="Table")

_tableau_names: set[str] = set()
"""Of the integrators in the scenes opened so far. A system may be given one before it joins its scene."""


def all_keys(native: Any) -> dict[str, Any]:
    return {row["name"]: native.get(row["name"]) for row in native.parameters}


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
    extras = {name: getattr(native, name) for name in ("method", "integrators", "source") if hasattr(native, name)}
    return _unpickle_native, (type(native), arguments, changed_keys(native), extras)


for _name in ("Shape", "Generator", "Force", "Collider", "Constraint", "View", "System", "Scene"):
    copyreg.pickle(getattr(_motes, _name), _pickle_native)
copyreg.pickle(_motes.Integrator, lambda native: (_motes.Integrator, (native.to_text(),)))
copyreg.pickle(_motes.LoadedScene, lambda native: (_motes.LoadedScene, (native.to_checkpoint(),)))


def _table_around(cls: type[Self], native: Any) -> Self:
    table = object.__new__(cls)
    table._native = native.copy()
    return table


def _built(table: object, kind: type["Table"], place: str) -> Any:
    """The library's copy of what lies at `place`, which must be of this kind."""
    if isinstance(table, kind):
        return table._build()
    homes = [f"; that belongs in system.{name}" for name, home in SystemBase._kinds.items() if isinstance(table, home)]
    hint = f"; write {table.__name__}()" if isinstance(table, type) else "".join(homes)
    raise TypeError(f"{place} takes a {kind.__name__.removesuffix('Base').lower()}, not {table!r}{hint}")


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

    @classmethod
    def _wrap(cls: type[Self], native: Any) -> Self:
        """One that is written in Python comes back as a shallow copy of its object, with the keys of `native`."""
        owner = _motes.owner_of(native) if isinstance(native, _motes.Force | _motes.Generator) else None
        if owner is None:
            return super()._wrap(native)
        part: Self = copy.copy(owner)
        for key, value in all_keys(native).items():
            part._native.set(key, value)
        return part


class Shape(Part):
    _native_class = _motes.Shape


class Collider(Part):
    _native_class = _motes.Collider


class Constraint(Part):
    _native_class = _motes.Constraint


class Generator(Part):
    _native_class = _motes.Generator

    def __init__(self, **keys: Any) -> None:
        if hasattr(type(self), "emit"):
            raise TypeError(f"a built-in generator never calls emit(); derive {type(self).__name__} from Generator")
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
        for key in self._attributes:
            shape = getattr(self, key)
            setattr(native, key, None if shape is None else _built(shape, Shape, f"a force's {key}"))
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
    _chosen: str | Integrator | None = None
    """An integrator that is worked out only with the whole scene: one in Python, or the name of a tableau."""

    def __init__(self, *parts: Generator | Force | Collider | Constraint, **keys: Any) -> None:
        self._start(_motes.System(), {name: [] for name in self._kinds} | keys)
        self.add(*parts)

    @property
    def integrator(self) -> str | Integrator:
        """Its name, or the object if it is one of your own."""
        return str(self._native.integrator) if self._chosen is None else self._chosen

    @integrator.setter
    def integrator(self, choice: str | Integrator) -> None:
        if isinstance(checked_choice(choice), Integrator) or choice in _tableau_names:
            self._chosen = choice
        else:
            self._native.integrator = choice
            self._chosen = None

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
        if (owner := _motes.owner_of(native.method)) is not None:
            native.integrator = "rk4"  # in place of code, which a pickle of `native` could not hold
            setattr(system, "integrator", owner)
        return system

    def _build(self) -> Any:
        native = self._native.copy()
        for name, kind in self._kinds.items():
            setattr(native, name, [_built(part, kind, f"system.{name}") for part in getattr(self, name)])
        return native


def _note_tableaux(scene: Any) -> None:
    _tableau_names.update(method.name for method in scene.integrators_of() if not method.is_built_in())


class SceneBase(Table):
    _attributes = ("systems", "view")
    systems: list[SystemBase]
    view: ViewBase
    _files: tuple[str, ...] = ()
    """That it was loaded from, which no output may replace."""
    _checkpoint: Any = None
    """That it was loaded from, and goes on from."""

    def __init__(self, *systems: SystemBase, **keys: Any) -> None:
        self._start(_motes.Scene(), {"systems": [], "view": ViewBase._wrap(_motes.View())} | keys)
        if systems:
            self.systems = [*self.systems, *systems]

    @classmethod
    def _wrap(cls: type[Self], native: Any) -> Self:
        scene: Self = super()._wrap(native)
        scene.systems = [SystemBase._wrap(system) for system in native.systems]
        scene.view = ViewBase._wrap(native.view)
        _note_tableaux(native)
        return scene

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _note_tableaux(self._native)

    def _repr_png_(self) -> bytes | None:
        from .viewer import notebook_picture
        return notebook_picture(self)

    def _build(self) -> Any:
        return self._loaded()[0].scene

    def _loaded(self, integrators: Sequence[str | Integrator] = ()) -> tuple[Any, list[Any]]:
        """The library's copy, with its checkpoint, and of these integrators. Each object is traced once for all."""
        native = self._native.copy()
        native.view = _built(self.view, ViewBase, "scene.view")
        native.systems = systems = [_built(system, SystemBase, "scene.systems") for system in self.systems]
        chosen = [system._chosen for system in self.systems]
        own = {id(choice): choice for choice in (*chosen, *integrators) if isinstance(choice, Integrator)}
        traced = {key: choice._build() for key, choice in own.items()}
        for system, choice in zip(systems, chosen):
            if choice is not None:
                system.method = native.integrator_named(choice) if isinstance(choice, str) else traced[id(choice)]
        native.systems = systems
        return _motes.LoadedScene(native, self._checkpoint), [traced.get(id(one), one) for one in integrators]

    def save(self, path: FilePath) -> None:
        """Writes it as TOML. That can hold an integrator of your own if it is a tableau, but no other Python."""
        self._build().save(path)
