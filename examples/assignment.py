"""The course's assignment: a force field, a generator and an integrator of one's own, raced against the built-in ones.

It prints the comparison, and then opens the race in a window unless it is given --no-window.
"""
import sys

import motes
import numpy as np


class Bowl(motes.ForceField):
    """Pulls toward the origin, more stiffly the further out a particle is."""

    stiffness = motes.Parameter(4.0, "Of the pull near the middle.", unit="1/s^2", min=0)
    hardening = motes.Parameter(1.0, "How fast it stiffens.", unit="1/(m s)^2", min=0)
    reads_velocity = False
    reads_time = False

    def acceleration(self, particles: motes.Particles) -> motes.Array:
        x = particles.positions
        acceleration: motes.Array = -(self.stiffness + self.hardening * (x * x).sum(axis=1, keepdims=True)) * x
        return acceleration

    def potential(self, particles: motes.Particles) -> motes.Array:
        r_squared: motes.Array = (particles.positions**2).sum(axis=1)
        return self.stiffness / 2 * r_squared + self.hardening / 4 * r_squared**2


class Spiral(motes.Generator):
    """Throws particles sideways, one after another, from a point that goes round and rises."""

    rate = motes.Parameter(20.0, "Births a second.", unit="1/s", min=0)
    count = motes.Parameter(40, "In all.", min=0)

    def emit(self, t: float, h: float) -> dict[str, motes.Array]:
        first, end = np.minimum(np.ceil(self.rate * np.array([t, t + h]) - 1e-9), self.count)
        times = np.arange(first, end) / self.rate
        cos, sin = np.cos(3 * times), np.sin(3 * times)
        return {"positions": np.column_stack([cos, times / 2, sin]),
                "velocities": np.column_stack([-2 * sin, 0 * times, 2 * cos]),
                "times": times}


class Ralston(motes.Integrator):
    """The Runge-Kutta method of second order that has the least bound on its error."""

    def step(self, x: motes.Array, v: motes.Array, t: float, h: float,
             acceleration: motes.Acceleration) -> tuple[motes.Array, motes.Array]:
        a1 = acceleration(x, v, t)
        x2, v2 = x + 2 / 3 * h * v, v + 2 / 3 * h * a1
        a2 = acceleration(x2, v2, t + 2 / 3 * h)
        return x + h * (v + 3 * v2) / 4, v + h * (a1 + 3 * a2) / 4


system = motes.System(Spiral(size=0.04), Bowl(), trail=0.5)
scene = motes.Scene(system, title="Assignment", dt=0.02, duration=4, view=motes.View(height=5))
runners: list[str | motes.Integrator] = ["euler", "midpoint", Ralston(), "rk4"]

if __name__ == "__main__":
    print(f"{'integrator':12}{'order':>6}{'error':>12}{'energy drift':>14}")
    for row in motes.compare(scene, runners):
        print(f"{row.name:12}{row.order or np.nan:6.2f}{row.error:12.2e}{row.energy_drift or 0:14.2e}")
    if "--no-window" not in sys.argv:
        motes.show(scene, integrators=runners)
