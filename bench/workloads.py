"""The benchmark scenes, as TOML."""

STAR_FORCES = """
[[system.force]]
type = "attractor"
position = [10, 0, 0]
strength = 50
[[system.force]]
type = "attractor"
position = [-10, 0, 0]
strength = 50
"""
NEAR, FAR = "((x-10)^2 + y^2 + z^2)^1.5", "((x+10)^2 + y^2 + z^2)^1.5"
STAR_FORMULA = f"""
[[system.force]]
type = "formula"
parameters = {{ gm = 50 }}
acceleration = ["-gm*(x-10)/{NEAR} - gm*(x+10)/{FAR}", "-gm*y/{NEAR} - gm*y/{FAR}", "-gm*z/{NEAR} - gm*z/{FAR}"]
"""
GRAVITY = '[[system.force]]\ntype = "gravity"\n'
DRAG = '[[system.force]]\ntype = "drag"\nlinear = 0.1\n'
FLOOR = '[[system.collider]]\ntype = "plane"\nrestitution = 0.6\n'
ONE_SPRING = '[[system.force]]\ntype = "springs"\npairs = [[0, 1]]\n'
POINTER = '[[system.force]]\ntype = "attractor"\nstrength = 0.01\nsoftening = 1\nfollow_pointer = true\n'
TYPED_RK4 = f'[[integrator]]\nname = "typed"\na = [[0.5], [0, 0.5], [0, 0, 1]]\nb = {[1 / 6, 1 / 3, 1 / 3, 1 / 6]}\n'


def cloud(count: int, integrator: str, forces: str, lifespan: float = 0, spread: float = 0) -> str:
    """Particles within 1 of (5, 5, 0.1): all at once, or with a lifespan at the rate that keeps `count` alive."""
    emission = f"count = {count}"
    if lifespan:
        emission = f"rate = {count / lifespan}\nlifespan = {lifespan}\nlifespan_randomness = {spread}"
    return f"""dt = 0.001
precision = "float"
[[system]]
integrator = "{integrator}"
[[system.generator]]
type = "box"
min = [4, 4, -0.9]
max = [6, 6, 1.1]
velocity = [0, 2, 0]
{emission}
{forces}"""


def stars(count: int, forces: str = STAR_FORCES) -> str:
    return cloud(count, "rk4", forces)


def fall(count: int) -> str:
    return cloud(count, "euler", GRAVITY)


def fountain(count: int, floor: str = FLOOR, dt: float = 1 / 60) -> str:
    return f"""dt = {dt}
precision = "float"
[view]
camera = [0, 4, 16]
target = [0, 2.5, 0]
[[system]]
brightness = {min(2e6 / count, 2)}
[[system.generator]]
type = "hose"
rate = {count / 3}
position = [0, 0.1, 0]
velocity = [0, 9, 0]
velocity_randomness = 1.5
lifespan = 3
size = 0.003
color = [0.7, 0.9, 1]
dead_color = [0.1, 0.3, 1]
{GRAVITY}{DRAG}{floor}"""


def cluster(count: int) -> str:
    return f"""dt = 0.001
[[system]]
integrator = "verlet"
[[system.generator]]
type = "box"
count = {count}
mass = {1 / count}
[[system.force]]
type = "nbody"
softening = 0.01
"""


def sheet(side: int, settings: str, dt: float = 1 / 60) -> str:
    return f"""dt = {dt}
[[system]]
{settings}
[[system.generator]]
type = "cloth"
resolution = [{side}, {side}]
stiffness = [1000, 500, 100]
pinned = [0, {side - 1}]
{GRAVITY}"""


MELT_CELL = (4 / 0.8442) ** (1 / 3)
MELT_DT, MELT_CUTOFF = 0.005, 2.5
LENNARD_JONES = 'type = "lennard_jones"'
TYPED_LENNARD_JONES = 'type = "pair"\npotential = "4 * (r^-12 - r^-6)"'
SAND_DT, SAND_STIFFNESS, SAND_RESTITUTION, SAND_FRICTION = 0.002, 4000, 0.49, 0.5
SAND_BOX = [30.0, 62.0, 30.0]
LIQUID_DT, WATER_DENSITY = 0.02, 1000


def lattice(dt: float, corner: list[float], spacing: float, keys: str = "") -> str:
    """The start of a scene, with a lattice from the origin to `corner`."""
    return f"""dt = {dt}
precision = "float"
[[system]]
integrator = "verlet"
[[system.generator]]
type = "lattice"
max = {corner}
spacing = {spacing}
{keys}
"""


def periodic(corner: list[float]) -> str:
    return f'[[system.constraint]]\ntype = "wrap"\nmin = [0, 0, 0]\nmax = {corner}\n'


def tank(corner: list[float], keys: str = "") -> str:
    return f'[[system.collider]]\ntype = "box"\nhollow = true\nmin = [0, 0, 0]\nmax = {corner}\n{keys}\n'


def melt(cells: int = 20, force: str = LENNARD_JONES) -> str:
    corner = [cells * MELT_CELL] * 3
    return (lattice(MELT_DT, corner, MELT_CELL, 'packing = "fcc"\ntemperature = 1.44\nsize = 0.4')
            + f"[[system.force]]\n{force}\ncutoff = {MELT_CUTOFF}\n" + periodic(corner))


def sand(filled: list[float], box: list[float], spacing: float = 1.2) -> str:
    surface = f"restitution = {SAND_RESTITUTION}\nfriction = {SAND_FRICTION}"
    grains = f"size = 0.5\nposition_randomness = {0.45 * (spacing - 1):.9g}\nvelocity_randomness = 1"
    return (lattice(SAND_DT, filled, spacing, grains) + GRAVITY + "acceleration = [0, -1, 0]\n"
            + f'[[system.force]]\ntype = "contact"\nstiffness = {SAND_STIFFNESS}\n{surface}\n' + tank(box, surface))


def liquid(filled: list[float], box: list[float], spacing: float = 0.04) -> str:
    return (lattice(LIQUID_DT, filled, spacing) + GRAVITY
            + f'[[system.force]]\ntype = "liquid"\nspacing = {spacing}\ndensity = {WATER_DENSITY}\n'
            + tank(box, "restitution = 0"))


def flock(side: int) -> str:
    """Each bird sees about 20 others."""
    corner = [0.6 * side] * 3
    return (lattice(1 / 60, corner, 0.6, "position_randomness = 0.3\nvelocity_randomness = 1")
            + '[[system.force]]\ntype = "flock"\nradius = 1\n' + periodic(corner))
