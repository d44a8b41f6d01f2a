"""A class for each table and type in a scene, made from the library's parameter tables."""
import inspect
from typing import Any

from . import _motes, base
from .generator import Generator

__all__: list[str] = []


def _define(name: str, parent: type[base.Table], native: Any) -> None:
    rows = [row | {"default": row["default"].tolist() if hasattr(row["default"], "tolist") else row["default"]}
            for row in native.parameters]
    lines = [f"{row['name']}{' (' + row['unit'] + ')' if row['unit'] else ''}: {row['help']}" for row in rows]
    keywords = [inspect.Parameter(row["name"], inspect.Parameter.KEYWORD_ONLY, default=row["default"]) for row in rows]
    if parent in (base.SystemBase, base.SceneBase):
        keywords.insert(0, inspect.Parameter("parts", inspect.Parameter.VAR_POSITIONAL))
    made = type(name, (parent,), {"__doc__": "\n".join([native.help, "", *lines]), "__module__": "motes", "_rows": rows,
                                  "__signature__": inspect.Signature(keywords), "_type": native.type})
    globals()[name] = base.Table._by_type[type(native), native.type] = made
    __all__.append(name)
    if parent is base.Generator:
        Generator.register(made)


def _define_all() -> None:
    for kind in (base.Shape, base.Generator, base.Force, base.Collider, base.Constraint):
        for name in kind._native_class.types():
            suffix = "ForceField" if kind is base.Force else kind.__name__
            _define(name.title().replace("_", "") + suffix, kind, kind._native_class(name))
    _define("View", base.ViewBase, _motes.View())
    _define("System", base.SystemBase, _motes.System())
    _define("Scene", base.SceneBase, _motes.Scene())


_define_all()
