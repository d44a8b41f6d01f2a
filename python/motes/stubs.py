"""Prints parts.pyi: python -m motes.stubs."""
from typing import Any

from . import parts

TYPES = {"real": "float", "integer": "int", "flag": "bool", "text": "str", "path": "base.FilePath",
         "texts": "Sequence[str]", "named": "Mapping[str, float]"}
LEADING = {
    "Force": ["*", "region: base.Shape | None = ...", "exclude: base.Shape | None = ..."],
    "SystemBase": ["*parts: base.Generator | base.Force | base.Collider | base.Constraint",
                   "integrator: str | Integrator = ..."],
    "SceneBase": ["*systems: base.SystemBase", "view: View = ..."],
}


def annotation(row: dict[str, Any]) -> str:
    options = [] if row["kind"] == "choice" else [TYPES.get(row["kind"], "ArrayLike")]
    if row["choices"]:
        options.append(f"Literal[{', '.join(map(repr, row['choices']))}]")
    return " | ".join(options + ["None"] * (row["default"] is None))


def wrapped(items: list[str], indent: str) -> str:
    lines = [indent]
    for item in items:
        if len(lines[-1]) + len(item) > 118:
            lines.append(indent)
        lines[-1] += f"{item}, "
    return "\n".join(line.rstrip() for line in lines)


def main() -> None:
    print("# Written by `python -m motes.stubs` from the parameter tables.")
    print("from collections.abc import Mapping, Sequence\nfrom typing import Literal\n")
    print("from numpy.typing import ArrayLike\n\nfrom . import base\nfrom .integrator import Integrator\n")
    print(f"__all__ = [\n{wrapped([repr(name) for name in parts.__all__], ' ' * 4)}\n]")
    for name in parts.__all__:
        made = getattr(parts, name)
        parent = made.__base__.__name__
        keywords = [f"{row['name']}: {annotation(row)} = ..." for row in made._rows]
        print(f"\nclass {name}(base.{parent}):\n    def __init__(")
        print(f"{wrapped(['self', *LEADING.get(parent, ['*']), *keywords], ' ' * 8)}\n    ) -> None: ...")


if __name__ == "__main__":
    main()
