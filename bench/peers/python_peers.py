"""Numba and REBOUND on the benchmark workloads: python_peers.py stars|fall|cluster COUNT STEPS."""
import json
import sys
import time
from typing import Any

import numba
import numpy as np
import rebound

f32 = np.float32


@numba.njit(fastmath=True, inline="always", error_model="numpy")
def acceleration(x: Any, y: Any, z: Any) -> Any:
    near, far, across = f32(10) - x, f32(-10) - x, y * y + z * z
    a, b = near * near + across, far * far + across
    a, b = f32(50) / (a * np.sqrt(a)), f32(50) / (b * np.sqrt(b))
    return near * a + far * b, -y * (a + b), -z * (a + b)


@numba.njit(fastmath=True, parallel=True, error_model="numpy")
def stars(xs: Any, ys: Any, zs: Any, us: Any, vs: Any, ws: Any, steps: int) -> None:
    h = f32(0.001)
    half, sixth, two = h * f32(0.5), h / f32(6), f32(2)
    for _ in range(steps):
        for i in numba.prange(xs.size):
            x, y, z, u, v, w = xs[i], ys[i], zs[i], us[i], vs[i], ws[i]
            a1, b1, c1 = acceleration(x, y, z)
            a2, b2, c2 = acceleration(x + half * u, y + half * v, z + half * w)
            u2, v2, w2 = u + half * a1, v + half * b1, w + half * c1
            a3, b3, c3 = acceleration(x + half * u2, y + half * v2, z + half * w2)
            u3, v3, w3 = u + half * a2, v + half * b2, w + half * c2
            a4, b4, c4 = acceleration(x + h * u3, y + h * v3, z + h * w3)
            xs[i] = x + sixth * (u + two * (u2 + u3) + u + h * a3)
            ys[i] = y + sixth * (v + two * (v2 + v3) + v + h * b3)
            zs[i] = z + sixth * (w + two * (w2 + w3) + w + h * c3)
            us[i] = u + sixth * (a1 + two * (a2 + a3) + a4)
            vs[i] = v + sixth * (b1 + two * (b2 + b3) + b4)
            ws[i] = w + sixth * (c1 + two * (c2 + c3) + c4)


@numba.njit(fastmath=True, parallel=True)
def fall(xs: Any, ys: Any, zs: Any, us: Any, vs: Any, ws: Any, steps: int) -> None:
    h = f32(0.001)
    for _ in range(steps):
        for i in numba.prange(xs.size):
            xs[i] += h * us[i]
            ys[i] += h * vs[i]
            zs[i] += h * ws[i]
            vs[i] -= h * f32(9.81)


def run_numba(kernel: Any, count: int, steps: int) -> tuple[float, float]:
    random = np.random.default_rng(0)
    state = [random.uniform(c - 1, c + 1, count).astype(f32) for c in (5, 5, 0.1)]
    state += [np.full(count, speed, f32) for speed in (0, 2, 0)]
    kernel(*[column[:1000].copy() for column in state], 1)
    start = time.perf_counter()
    kernel(*state, steps)
    return time.perf_counter() - start, float(np.nanmean(state[1]))


def run_rebound(count: int, steps: int) -> tuple[float, float]:
    simulation = rebound.Simulation()
    simulation.integrator = "leapfrog"
    simulation.dt = 0.001
    simulation.softening = 0.01
    for x, y, z in np.random.default_rng(0).uniform(-1, 1, (count, 3)):
        simulation.add(m=1 / count, x=x, y=y, z=z)
    start = time.perf_counter()
    simulation.steps(steps)
    return time.perf_counter() - start, float(simulation.com().y)


def main(name: str, count: int, steps: int) -> None:
    kernels = {"stars": stars, "fall": fall}
    seconds, y = run_numba(kernels[name], count, steps) if name in kernels else run_rebound(count, steps)
    print(json.dumps({"seconds": seconds, "hash": f"y={y:.5f}"}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
