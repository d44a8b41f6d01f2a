"""Times the Python package: from_python.py start|step|write|draw SCENE ARGUMENT, or callback COUNT STEPS."""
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


def draw(simulation: motes.Simulation, frames: int) -> None:
    for _ in range(frames):
        simulation.step()
        motes.render(simulation)


def on_scene(job: str, path: str, argument: str) -> dict[str, Any]:
    start = time.perf_counter()
    simulation = motes.Simulation(motes.load(path))
    seconds = time.perf_counter() - start
    if job == "step":
        seconds = timed(lambda: simulation.step(int(argument)))
    elif job == "write":
        seconds = timed(lambda: simulation.export(argument))
    elif job == "draw":
        motes.render(simulation)
        seconds = timed(lambda: draw(simulation, int(argument)))
    return {"seconds": seconds, "hash": simulation.hash if job in ("start", "step") else ""}


if __name__ == "__main__":
    job, subject, argument = sys.argv[1:]
    print(json.dumps(callback(int(subject), int(argument)) if job == "callback" else on_scene(job, subject, argument)))
