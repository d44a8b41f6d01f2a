"""What the survey times, and the least work that each needs. These scenes are not the workloads of the targets."""
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from harness import SCRATCH, motes

SIZES = (10**2, 10**4, 10**6, 10**7)
TOP = 'dt = 0.002\nprecision = "float"\n[view]\ncamera = [0, 3, 14]\n'


@dataclass(frozen=True)
class Work:
    """For one particle, and one step or frame. Counted from the formulas, as a hand-written loop would do them."""
    operations: float = 0  # multiplications, additions or both at once, comparisons and selections
    roots: float = 0
    divisions: float = 0
    passes: float = 0  # over its position and velocity, wherever a system of that size lies
    fresh_bytes: float = 0
    parsed: float = 0
    printed: float = 0
    written_bytes: float = 0
    points: float = 0  # drawn as GL_POINTS
    peer: str = ""  # of bench/peers, in place of the counts


@dataclass(frozen=True)
class Case:
    name: str
    scene: Callable[[int], str]
    work: Work | Callable[[int], Work]
    sizes: tuple[int, ...] = SIZES
    out: str = ""


def part(family: str, kind: str, keys: str = "") -> str:
    return f'[[system.{family}]]\ntype = "{kind}"\n{keys}\n'


def system(parts: str, keys: str = "", integrator: str = "euler") -> str:
    return f'[[system]]\nintegrator = "{integrator}"\n{keys}\n{parts}'


def ball(size: int, keys: str = "") -> str:
    return part("generator", "sphere", f"count = {size}\nradius = 3\nvelocity_randomness = 1\nmass_randomness = 0.3\n"
                                       f"size = 0.004\n{keys}")


def cloud(parts: str = "", keys: str = "", integrator: str = "euler", view: str = "") -> Callable[[int], str]:
    return lambda size: TOP + view + "\n" + system(ball(size) + parts, keys, integrator)


def many_systems(parts: str = "", integrator: str = "euler") -> Callable[[int], str]:
    return lambda size: TOP + system(ball(size // 1000) + parts, "", integrator) * 1000


def lattice(kind: str, size: int) -> str:
    sides = {"chain": size, "cloth": [round(size ** 0.5)] * 2, "jelly": [round(size ** (1 / 3))] * 3}[kind]
    return part("generator", kind, f"resolution = {sides}\ntotal_mass = {100 * size}\ndamping = 1\npinned = [0]")


def body(kind: str, integrator: str = "symplectic_euler") -> Callable[[int], str]:
    return lambda size: TOP + system(lattice(kind, size) + GRAVITY, "", integrator)


def network(size: int, reach: int) -> str:
    """Three springs from each particle, to others at random within `reach` ids."""
    first = np.repeat(np.arange(size), 3)
    second = (first + np.random.default_rng(1).integers(1, min(reach, size), len(first))) % size
    springs = part("force", "springs", f"pairs = {np.column_stack([first, second]).tolist()}\ndamping = 0.1")
    return TOP + system(ball(size) + springs, "", "symplectic_euler")


def short_lives(kind: str, size: int) -> str:
    """Lives of about 32 steps."""
    keys = f"rate = {size / 0.064}\nlifespan = 0.064\nlifespan_randomness = 0.3\nvelocity_randomness = 1"
    return TOP + system(part("generator", kind, keys) + GRAVITY)


def all_at_once(kind: str, size: int) -> str:
    return TOP + system(part("generator", kind, f"count = {size}"))


def from_file(size: int, ending: str) -> str:
    path = Path(SCRATCH.name) / f"points{size}.{ending}"
    if not path.exists():
        motes(cloud()(size), 0, 1, "--out", path)()
    return TOP + system(part("generator", "points", f'file = "{path.name}"'))


def listed(size: int) -> str:
    positions = np.random.default_rng(1).uniform(-3, 3, (size, 3)).round(6).tolist()
    return TOP + system(part("generator", "points", f"positions = {positions}"))


PARTICLE_BYTES, LIST_BYTES, SPRING_BYTES = 56, 80, 32
GRAVITY = part("force", "gravity")
SPRING = part("force", "radial")
EMITTERS = ("hose", "ring", "plane", "sphere", "box", "disc")
# A step makes one pass over a tile in the cache. Euler's step is 6 of each count of operations.
FORCES = {
    "gravity": ("gravity", "", Work(6)),
    "constant": ("constant", "force = [1, 0, 0]", Work(6)),
    "buoyancy": ("buoyancy", "", Work(6)),
    "radial": ("radial", "", Work(12, 0, 1)),
    "radial, power 0.7": ("radial", "power = 0.7", Work(52, 0, 1)),
    "vertical": ("vertical", "", Work(7, 0, 1)),
    "wind": ("wind", "", Work(190, 0, 1)),
    "turbulence": ("turbulence", "", Work(185)),
    "attractor": ("attractor", "softening = 0.1", Work(17, 1, 1)),
    "drag": ("drag", "linear = 1", Work(9, 0, 1)),
    "drag, quadratic": ("drag", "quadratic = 1", Work(13, 1, 1)),
    "vortex": ("vortex", "", Work(35, 0, 1)),
    "rest_shape": ("rest_shape", "damping = 1", Work(18, 0, 1)),
    "gravity in a region": ("gravity", 'region = { type = "box" }', Work(18)),
    "formula, polynomial": ("formula", 'acceleration = ["vy*z-x", "-vx*z-y", "-z^3-vz"]', Work(10)),
    "formula, 3 sines": ("formula", 'acceleration = ["sin(y+t)", "sin(z)", "cos(x)"]', Work(55)),
}
FAR = "center = [0, 90, 0]"
RULES = {
    "plane, missed": ("collider", "plane", "point = [0, -1e6, 0]", Work(10)),
    "slope, missed": ("collider", "plane", "point = [0, -1e6, 0]\nnormal = [0.1, 1, 0.2]", Work(16)),
    "sphere, missed": ("collider", "sphere", FAR, Work(18)),
    "box, missed": ("collider", "box", "min = [0, 90, 0]\nmax = [1, 91, 1]", Work(21)),
    "disc, missed": ("collider", "disc", FAR, Work(24)),
    "plane, all sliding": ("collider", "plane", "point = [0, 3, 0]\nrestitution = 0", Work(40, 0, 1)),
    "plane, all braking": ("collider", "plane", "point = [0, 3, 0]\nrestitution = 0\nfriction = 0.5", Work(60, 2, 3)),
    "sphere, all sliding": ("collider", "sphere", "center = [0, -997, 0]\nradius = 1000\nrestitution = 0",
                            Work(70, 3, 4)),
    "box, all sliding": ("collider", "box", "min = [-900, -90, -900]\nmax = [900, 3, 900]\nrestitution = 0",
                         Work(60, 0, 1)),
    "speed_limit": ("constraint", "speed_limit", "max_speed = 1", Work(15, 1, 1)),
    "wrap": ("constraint", "wrap", "", Work(18)),
    "respawn": ("constraint", "respawn", "", Work(18)),
}
INTEGRATORS = {"midpoint": 27, "trapezoid": 33, "taylor": 15, "symplectic_euler": 12, "verlet": 15, "yoshida4": 39,
               "rk4": 54, "rk45": 200, "implicit_euler": 90}
# A damped spring is 21 operations, a root and a division. A coupled system cannot be tiled, so each step reads all.
LINKS = {"chain": 1, "cloth": 6, "jelly": 12}


def springs(each: int, times: int = 1) -> Work:
    return Work(times * (6 + 21 * each), times * each, times * each, passes=times)


STEPPING = [
    *(Case(name, cloud(part("force", kind, keys)), work) for name, (kind, keys, work) in FORCES.items()),
    *(Case(name, cloud(GRAVITY + part(family, kind, keys)), work)
      for name, (family, kind, keys, work) in RULES.items()),
    Case("conserve_energy", cloud(SPRING, "conserve_energy = true"), Work(28, 1, 2)),
    *(Case(name, cloud(SPRING, "", name), Work(count, 0, 1)) for name, count in INTEGRATORS.items()),
    *(Case(f"{kind}, short lives", partial(short_lives, kind), Work(11, passes=PARTICLE_BYTES / 24 / 32))
      for kind in EMITTERS),
    Case("1,000 systems", many_systems(SPRING, "rk4"), Work(54, 0, 1), SIZES[1:]),
    *(Case(kind, body(kind), springs(each), SIZES[:3]) for kind, each in LINKS.items()),
    Case("cloth, rk4", body("cloth", "rk4"), springs(6, 4), SIZES[:3]),
    Case("1,000 chains", lambda size: TOP + system(lattice("chain", size // 1000) + GRAVITY, "", "verlet") * 1000,
         springs(1, 2), SIZES[1:3]),
    Case("springs of a mesh", lambda size: network(size, 100), Work(peer="mesh"), SIZES[:3]),
    Case("springs at random", lambda size: network(size, size), Work(peer="random"), SIZES[:3]),
    Case("nbody", cloud(part("force", "nbody", "g = 1e-4\nsoftening = 0.1"), "", "verlet"),
         lambda size: Work(8 * size, size / 2, size / 2), SIZES[:2]),
]

STARTING = [
    *(Case(kind, partial(all_at_once, kind), Work(150, fresh_bytes=PARTICLE_BYTES)) for kind in EMITTERS),
    *(Case(kind, body(kind), Work(fresh_bytes=PARTICLE_BYTES + SPRING_BYTES * each), SIZES[:3])
      for kind, each in LINKS.items()),
    Case("points from CSV", lambda size: from_file(size, "csv"), Work(fresh_bytes=PARTICLE_BYTES + 56, parsed=8)),
    Case("points from PLY", lambda size: from_file(size, "ply"), Work(fresh_bytes=PARTICLE_BYTES + LIST_BYTES)),
    Case("points in TOML", listed, Work(fresh_bytes=PARTICLE_BYTES + 24, parsed=3), SIZES[:3]),
]

WRITING = [Case("CSV", cloud(), Work(printed=8, written_bytes=90), out="csv"),
           Case("PLY", cloud(), Work(written_bytes=47), out="ply"),
           Case("VTU", cloud(), Work(written_bytes=60), out="vtu")]

SEEKING = [Case("one step back", cloud(SPRING, "", "rk4"), Work(passes=PARTICLE_BYTES / 24))]

POINT = Work(points=1)
DRAWING = [
    *(Case(name, cloud(view=keys), POINT) for name, keys in {
        "rich": "", "plain": 'look = "plain"', "by speed": 'color_by = "speed"', "by age": 'color_by = "age"',
        "by integrator": 'color_by = "integrator"', "vectors": "vectors = 0.1", "motion blur": "motion_blur = true",
        "grid and axes": "grid = true\naxes = true", "no bloom": "bloom = 0", "flat": "height = 8"}.items()),
    *(Case(name, cloud(keys=keys), POINT) for name, keys in {
        "spheres": 'shape = "sphere"', "sprites": 'shape = "sprite"', "alpha": 'blend = "alpha"',
        "streaks": "streak = 0.05", "trails": "trail = 0.5"}.items()),
    Case("1,000 systems", many_systems(), POINT, SIZES[1:]),
    Case("cloth as a surface", body("cloth"), Work(points=2), SIZES[:3]),
    Case("cloth as springs", lambda size: body("cloth")(size).replace("[[system]]", '[[system]]\nbody = "springs"'),
         Work(points=6), SIZES[:3]),
]
