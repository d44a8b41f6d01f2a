"""What each part of a scene costs at three sizes, on one thread. MOTES_CASES, a pattern, picks cases by name."""
import os
import re
from collections.abc import Callable
from functools import partial

from harness import best, motes

Scene = Callable[[int], str]
SIZES = (10**2, 10**4, 10**6)
TOP = 'dt = 0.002\nprecision = "float"\n'


def part(family: str, kind: str, keys: str = "") -> str:
    return f'[[system.{family}]]\ntype = "{kind}"\n{keys}\n'


def system(parts: str, integrator: str = "euler") -> str:
    return f'{TOP}[[system]]\nintegrator = "{integrator}"\n{parts}'


def cloud(parts: str, integrator: str = "euler") -> Scene:
    keys = "radius = 3\nvelocity_randomness = 1\nmass_randomness = 0.3\nsize = 0.004"
    return lambda size: system(part("generator", "sphere", f"count = {size}\n{keys}") + parts, integrator)


def body(kind: str, size: int) -> str:
    sides = {"chain": size, "cloth": [round(size ** 0.5)] * 2, "jelly": [round(size ** (1 / 3))] * 3}[kind]
    keys = f"resolution = {sides}\ntotal_mass = {100 * size}\ndamping = 1\npinned = [0]"
    return system(part("generator", kind, keys) + GRAVITY, "symplectic_euler")


def short_lives(size: int) -> str:
    """Of about 32 steps."""
    keys = f"rate = {size / 0.064}\nlifespan = 0.064\nlifespan_randomness = 0.3\nvelocity_randomness = 1"
    return system(part("generator", "hose", keys) + GRAVITY)


GRAVITY = part("force", "gravity")
FORCES = {
    **{kind: (kind, "") for kind in ("gravity", "radial", "wind", "turbulence", "vortex")},
    "attractor": ("attractor", "softening = 0.1"),
    "drag": ("drag", "linear = 1"),
    "drag, quadratic": ("drag", "quadratic = 1"),
    "rest_shape": ("rest_shape", "damping = 1"),
    "gravity in a region": ("gravity", 'region = { type = "box" }'),
    "formula, polynomial": ("formula", 'acceleration = ["vy*z-x", "-vx*z-y", "-z^3-vz"]'),
    "formula, 3 sines": ("formula", 'acceleration = ["sin(y+t)", "sin(z)", "cos(x)"]'),
}
RULES = {
    "plane, missed": ("collider", "plane", "point = [0, -1e6, 0]"),
    "sphere, missed": ("collider", "sphere", "center = [0, 90, 0]"),
    "box, missed": ("collider", "box", "min = [0, 90, 0]\nmax = [1, 91, 1]"),
    "plane, all sliding": ("collider", "plane", "point = [0, 3, 0]\nrestitution = 0"),
    "plane, all braking": ("collider", "plane", "point = [0, 3, 0]\nrestitution = 0\nfriction = 0.5"),
    "sphere, all sliding": ("collider", "sphere", "center = [0, -997, 0]\nradius = 1000\nrestitution = 0"),
    "box, all sliding": ("collider", "box", "min = [-900, -90, -900]\nmax = [900, 3, 900]\nrestitution = 0"),
    "speed_limit": ("constraint", "speed_limit", "max_speed = 1"),
    "wrap": ("constraint", "wrap", ""),
    "respawn": ("constraint", "respawn", ""),
}
INTEGRATORS = ("midpoint", "symplectic_euler", "verlet", "yoshida4", "rk4", "rk45", "implicit_euler")
CASES: dict[str, Scene] = {
    **{name: cloud(part("force", *force)) for name, force in FORCES.items()},
    **{name: cloud(GRAVITY + part(*rule)) for name, rule in RULES.items()},
    **{name: cloud(part("force", "radial"), name) for name in INTEGRATORS},
    **{kind: partial(body, kind) for kind in ("chain", "cloth", "jelly")},
    "short lives": short_lives,
}


def survey() -> None:
    print(f"\n### Nanoseconds for a particle-step\n\n| | {' | '.join(f'{size:,}' for size in SIZES)} |")
    print("|---" * (len(SIZES) + 1) + "|")
    for name, scene in CASES.items():
        if re.search(os.environ.get("MOTES_CASES", ""), f"step {name}"):
            timings = best(*[motes(scene(size), min(max(10**7 // size, 64), 5000), 1) for size in SIZES])
            costs = (f"{1e9 * timing.seconds / timing.figures['particle_steps']:.3g}" for timing in timings)
            print(f"| {name} | {' | '.join(costs)} |", flush=True)
