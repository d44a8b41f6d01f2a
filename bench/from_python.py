"""Times the Python package: from_python.py step|single SCENE STEPS, or callback COUNT STEPS. Prints JSON."""
import json
import sys
import time
from collections.abc import Callable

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


def main(task: str, subject: str, steps: int) -> None:
    if task == "step":
        simulation = motes.Simulation(motes.load(subject))
        print(json.dumps({"seconds": timed(lambda: simulation.step(steps)), "hash": simulation.hash}))
        return
    if task == "single":
        simulation = motes.Simulation(motes.load(subject))
        seconds = timed(lambda: [simulation.step() for _ in range(steps)])  # type: ignore[func-returns-value]
        print(json.dumps({"seconds": seconds, "hash": simulation.hash}))
        return
    cloud = motes.BoxGenerator(count=int(subject), velocity_randomness=1)
    simulation = motes.Simulation(motes.Scene(motes.System(cloud, RestShape(), integrator="rk4")))
    simulation.step(2)
    seconds = timed(lambda: simulation.step(steps))
    arrays = simulation.positions(), simulation.positions(), simulation.velocities(), simulation.masses()
    alone = timed(lambda: [arithmetic(*arrays).size for _ in range(4 * steps)])
    print(json.dumps({"seconds": seconds, "alone": alone, "hash": simulation.hash}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
