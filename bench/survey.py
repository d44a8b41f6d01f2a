"""Every part of a scene and every view option at several sizes, in nanoseconds for each particle."""
import workloads as w
from harness import CORES, SCRATCH, from_python, library, motes, scene_file

SIZES = (10**2, 10**4, 10**6, 10**7)
SPRING = '[[system.force]]\ntype = "radial"\n'


def force(kind: str, keys: str = "") -> str:
    return f'[[system.force]]\ntype = "{kind}"\n{keys}\n'


def collider(kind: str, keys: str = "") -> str:
    return f'{w.GRAVITY}[[system.collider]]\ntype = "{kind}"\n{keys}\n'


def constraint(kind: str, keys: str = "") -> str:
    return f'{w.GRAVITY}[[system.constraint]]\ntype = "{kind}"\n{keys}\n'


PARTS = {kind: force(kind) for kind in ("gravity", "constant", "radial", "vertical", "wind", "turbulence", "attractor",
                                        "drag", "buoyancy", "vortex", "rest_shape")} | {
    "radial, power 0.7": force("radial", "power = 0.7"),
    "drag, quadratic": force("drag", "quadratic = 1"),
    "gravity in a box": force("gravity", 'region = { type = "box" }'),
    "formula, polynomial": force("formula", 'acceleration = ["vy*z-x", "-vx*z-y", "-z^3-vz"]'),
    "formula, 3 sines": force("formula", 'acceleration = ["sin(y+t)", "sin(z)", "cos(x)"]'),
    **{f"{kind}, missed": collider(kind) for kind in ("sphere", "box", "disc")},
    "plane, missed": collider("plane", "point = [0, -1e6, 0]"),
    "plane, all resting": force("gravity", "acceleration = [0, -1e4, 0]") + collider("plane", "point = [0, 9, 0]"),
    "speed_limit": constraint("speed_limit", "max_speed = 1"),
    "wrap": constraint("wrap"),
    "respawn": constraint("respawn"),
}
INTEGRATORS = ("euler", "midpoint", "trapezoid", "taylor", "symplectic_euler", "verlet", "yoshida4", "rk4", "rk45",
               "implicit_euler")
VIEWS = {"rich": "", "plain": 'look = "plain"', "by speed": 'color_by = "speed"', "vectors": "vectors = 0.1",
         "motion blur": "motion_blur = true"}
DRAWING = {"spheres": 'shape = "sphere"', "sprites": 'shape = "sprite"', "alpha": 'blend = "alpha"',
           "trails": "trail = 0.5"}


def table(title: str, sizes: tuple[int, ...] = SIZES) -> None:
    print(f"\n### {title}\n\n| | {' | '.join(f'{size:,}' for size in sizes)} |\n|---{'|---' * len(sizes)}|", flush=True)


def line(name: str, values: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{value:.3g}' for value in values)} |", flush=True)


def stepping(name: str, integrator: str, parts: str, settings: str = "") -> None:
    values = []
    for size in SIZES:
        scene = w.cloud(size, integrator, parts).replace("[[system]]", f"[[system]]\n{settings}")
        steps = max(16, min(20000, 4 * 10**7 // size))
        values.append(motes(scene, steps, 1, "--every", 16)().seconds / size / steps * 1e9)
    line(name, values)


def interfaces() -> None:
    table("Stars through each interface: ns for a particle-step, all threads")
    scenes = [(w.stars(size), size, max(16, min(20000, 10**8 // size // 16 * 16))) for size in SIZES]
    ways = {"motes run": lambda scene, steps: motes(scene, steps),
            "motes run --every 1": lambda scene, steps: motes(scene, steps, CORES, "--every", 1),
            "C++, step(16)": lambda scene, steps: library("steady", scene, 0, steps),
            "Python, step(N)": lambda scene, steps: from_python("step", scene_file(scene), steps),
            "Python, step(1)": lambda scene, steps: from_python("single", scene_file(scene), steps)}
    for name, way in ways.items():
        line(name, [way(scene, steps)().seconds / size / steps * 1e9  # type: ignore[no-untyped-call]
                    for scene, size, steps in scenes])


def files() -> None:
    table("Files and seeking: ns for a particle", SIZES[:3])
    for kind in ("csv", "ply", "vtu"):
        path = f"{SCRATCH.name}/points.{kind}"
        line(f"export {kind}", [library("export", w.fountain(n), path)().seconds / n * 1e9 for n in SIZES[:3]])
    for kind in ("csv", "ply", "toml"):
        values = []
        for size in SIZES[:3]:
            keys = f'file = "points.{kind}"'
            if kind == "toml":
                keys = "positions = [\n" + "[1.2345678, -2.3456789, 3.4567891],\n" * size + "]"
            else:
                motes(w.fall(size), 0, 1, "--out", f"{SCRATCH.name}/points.{kind}")()
            scene = scene_file(f'[[system]]\n[[system.generator]]\ntype = "points"\n{keys}')
            values.append(library("load", w.fall(1), scene)().seconds / size * 1e9)
        line(f"load {kind}", values)
    line("slowest seek in a minute", [library("seek", w.fountain(n, dt=0.1))().seconds / n * 1e9 for n in SIZES[:3]])


def survey() -> None:
    table("Forces, colliders and constraints under Euler: ns for a particle-step, one thread")
    for name, parts in PARTS.items():
        stepping(name, "euler", parts)
    stepping("radial, conserve_energy", "euler", SPRING, "conserve_energy = true")
    table("Integrators on a radial spring: ns for a particle-step, one thread")
    for name in INTEGRATORS:
        stepping(name, name, SPRING)
    table("Generators: ns for a birth, with its memory, one thread")
    for kind in ("hose", "ring", "plane", "sphere", "box", "disc"):
        scenes = [f'precision = "float"\n[[system]]\n[[system.generator]]\ntype = "{kind}"\ncount = {n}' for n in SIZES]
        line(kind, [library("start", scene, threads=1)().seconds / n * 1e9 for scene, n in zip(scenes, SIZES)])
    interfaces()
    files()
    table("Viewer frames of the fountain at 930x750, stepped and drawn: ms", SIZES[:3])
    edits = {name: ("[view]", keys) for name, keys in VIEWS.items()}
    edits |= {name: ("[[system]]", keys) for name, keys in DRAWING.items()}
    for name, (header, keys) in edits.items():
        scenes = [w.fountain(size).replace(header, f"{header}\n{keys}") for size in SIZES[:3]]
        line(name, [1000 * library("frames", scene, "none")().seconds for scene in scenes])
