"""Times the Python package: from_python.py built_in|traced|as_written SCENE STEPS, or callback COUNT STEPS."""
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import motes


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def arithmetic(rest: motes.Array, positions: motes.Array, velocities: motes.Array, masses: motes.Array) -> motes.Array:
    return (2.0 * (rest - positions) - 0.1 * velocities) / masses[:, None]


class RestShape(motes.ForceField):
    def start(self, particles: motes.Particles) -> None:
        self.rest = particles.positions

    def acceleration(self, particles: motes.Particles) -> motes.Array:
        return arithmetic(self.rest, particles.positions, particles.velocities, particles.masses)


def callback(count: int, steps: int) -> dict[str, Any]:
    cloud = motes.BoxGenerator(count=count, velocity_randomness=1)
    simulation = motes.Simulation(motes.Scene(motes.System(cloud, RestShape(), integrator="rk4")))
    simulation.step(2)
    seconds = timed(lambda: simulation.step(steps))
    arrays = simulation.positions(), simulation.positions(), simulation.velocities(), simulation.masses()
    alone = timed(lambda: [arithmetic(*arrays).size for _ in range(4 * steps)])
    return {"seconds": seconds, "alone": alone, "hash": simulation.hash}


class OwnRk4(motes.Integrator):
    """With a fixed half step it is no tableau, and runs as written."""

    def __init__(self, half_step: float | None) -> None:
        super().__init__()
        self.half_step = half_step

    def step(self, x: Any, v: Any, t: float, h: float, acceleration: Any) -> tuple[Any, Any]:
        half = self.half_step or h / 2
        a1 = acceleration(x, v, t)
        v2 = v + half * a1
        a2 = acceleration(x + half * v, v2, t + half)
        v3 = v + half * a2
        a3 = acceleration(x + half * v2, v3, t + half)
        v4 = v + h * a3
        a4 = acceleration(x + h * v3, v4, t + h)
        return x + h / 6 * (v + 2 * v2 + 2 * v3 + v4), v + h / 6 * (a1 + 2 * a2 + 2 * a3 + a4)


def step(integrator: str, path: str, steps: int) -> dict[str, Any]:
    scene = motes.load(path)
    if integrator != "built_in":
        scene.systems[0].integrator = OwnRk4(scene.dt / 2 if integrator == "as_written" else None)
    simulation = motes.Simulation(scene)
    return {"seconds": timed(lambda: simulation.step(steps)), "hash": simulation.hash}


if __name__ == "__main__":
    job, subject, steps = sys.argv[1:]
    print(json.dumps(callback(int(subject), int(steps)) if job == "callback" else step(job, subject, int(steps))))
