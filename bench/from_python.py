"""Times the Python package: from_python.py step SCENE STEPS, or callback COUNT STEPS."""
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


def step(path: str, steps: int) -> dict[str, Any]:
    simulation = motes.Simulation(motes.load(path))
    return {"seconds": timed(lambda: simulation.step(steps)), "hash": simulation.hash}


if __name__ == "__main__":
    job, subject, steps = sys.argv[1:]
    print(json.dumps(callback(int(subject), int(steps)) if job == "callback" else step(subject, int(steps))))
