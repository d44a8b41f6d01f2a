"""Pairs for a user's force, and the density, pressure and number of neighbours."""
import copy
import csv

import motes
import numpy as np
import pytest


def brute_force(positions, radius, box=(0, 0, 0)):
    first, second = np.triu_indices(len(positions), 1)
    gaps = positions[second] - positions[first]
    gaps -= box * np.round(gaps / np.where(box, box, np.inf))
    near = np.linalg.norm(gaps, axis=1) <= radius
    return first[near], second[near], gaps[near]


def assert_same(pairs, expected):
    assert np.array_equal(pairs.first, expected[0]) and np.array_equal(pairs.second, expected[1])
    assert np.allclose(pairs.gaps, expected[2], rtol=0, atol=1e-9)
    assert np.allclose(pairs.distances, np.linalg.norm(expected[2], axis=1), rtol=0, atol=1e-9)


@pytest.mark.parametrize("box", [(0, 0, 0), (1, 1, 1), (0.7, 0, 0.45)])
@pytest.mark.parametrize("shift, stray", [(0, 0), (-1000, 0), (0, 1e12)])
def test_pairs_are_those_of_brute_force(box, shift, stray):
    positions = np.random.default_rng(1).uniform(-1, 1, (500, 3)) + shift
    positions[7, 1] += stray * (box[1] == 0)
    pairs = motes.pairs(positions, 0.22, box)
    assert len(pairs) > 200
    assert_same(pairs, brute_force(positions, 0.22, box))


def test_the_edges_of_a_search():
    line = [[0, 0, 0], [1, 0, 0], [1, 0, 0], [3, 0, 0]]
    assert [len(motes.pairs(line, radius)) for radius in (0, 1, 2, np.inf)] == [1, 3, 5, 6]
    assert motes.pairs(line, 1).total(1).tolist() == [2, 2, 2, 0]
    assert motes.pairs(line, 0).directions.tolist() == [[0, 0, 0]]
    assert motes.pairs(line, 1, box=4).gaps[2].tolist() == [-1, 0, 0]
    none = motes.pairs(line[:1], 1)
    assert none.net(none.gaps).tolist() == [[0, 0, 0]] and len(motes.pairs([], 1)) == 0


@pytest.mark.parametrize("arguments, message", [
    (([[0, 0, 0]], -1), "0 or more, not -1"), (([[0, 0, 0]], np.nan), "0 or more, not nan"),
    (([[0, 0, 0]], 1, (3, 1.5, 0)), "over half of the periodic box, which is 1.5 on y"),
    (([[0, 0, 0]], 1, -3), "each side of 'box'"), (([[0, 0, 0]], 1, (3, 3)), "one side or three"),
    (([[0, 0, 0], [0, np.inf, 0]], 1), "row 1 is not"), (([[0, 0]], 1), "shape")])
def test_a_bad_search_is_refused(arguments, message):
    with pytest.raises(motes.InputError, match=message):
        motes.pairs(*arguments)


def test_too_many_pairs_are_refused():
    with pytest.raises(motes.RunError, match="no memory for about 4...e.11 pairs|no memory for about 5e.11 pairs"):
        motes.pairs(np.zeros((1_000_000, 3)), 1)


class LennardJones(motes.ForceField):
    reads_velocity = False

    def start(self, particles):
        self.pairs_at_start = len(particles.pairs(2.5))

    def acceleration(self, particles):
        pairs = particles.pairs(2.5)
        r = pairs.distances[:, None]
        return pairs.net((24 / r**7 - 48 / r**13) * pairs.directions) / particles.masses[:, None]


def crystal(*forces, cells=4, temperature=0, **keys):
    side = cells * (4 / 0.8442) ** (1 / 3)
    corners = {"min": (10, -20, 3), "max": np.add((10, -20, 3), side)}
    atoms = motes.LatticeGenerator(**corners, spacing=side / cells, packing="fcc", temperature=temperature)
    return motes.Scene(motes.System(atoms, *forces, motes.WrapConstraint(**corners), integrator="verlet"),
                       dt=0.005, **keys)


def test_a_force_on_pairs_moves_atoms_as_the_built_in_one_does():
    force = LennardJones()
    own = motes.Simulation(crystal(force, temperature=1.44))
    built_in = motes.Simulation(crystal(motes.LennardJonesForceField(), temperature=1.44))
    assert force.pairs_at_start == 256 * 54 // 2
    for simulation in own, built_in:
        simulation.step(40)
    assert np.allclose(own.velocities(), built_in.velocities(), rtol=0, atol=1e-9)
    assert np.array_equal(own.pairs(2.5).total(1), built_in.neighbours())
    twin = copy.copy(own)
    for simulation in own, twin:
        simulation.step(10)
    assert twin.hash == own.hash


def test_a_radius_over_half_of_the_box_stops_the_step():
    with pytest.raises(motes.InputError, match="over half of the periodic box"):
        motes.Simulation(crystal(LennardJones(), cells=2))


@pytest.mark.parametrize("precision", ["double", "float"])
def test_the_crystal_has_its_published_pressure_in_arrays_and_files(precision, tmp_path, cli):
    scene = crystal(motes.LennardJonesForceField(), precision=precision)
    scene.systems.append(motes.System(motes.PointsGenerator(positions=[[1, 2, 3]])))
    simulation = motes.Simulation(scene)
    pairs = simulation.pairs(2.5)
    virial = np.sum(48 / pairs.distances**12 - 24 / pairs.distances**6)
    assert simulation.pressures().mean() == pytest.approx(virial / 3 / (256 / 0.8442), rel=0.02)
    assert simulation.densities() == pytest.approx(0.8442, rel=0.02)
    assert set(simulation.neighbours()) == {54}
    with pytest.raises(motes.InputError, match="system 1 has no density"):
        simulation.densities(1)

    for name in "a.csv", "a.ply", "a.vtu":
        simulation.export(tmp_path / name)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert list(rows[0])[-4:] == ["age", "density", "pressure", "neighbours"]
    for column, array in ("density", "densities"), ("pressure", "pressures"), ("neighbours", "neighbours"):
        values = simulation.column(array)
        assert np.array_equal(np.array([row[column] for row in rows], values.dtype), [*values, 0])
        assert np.append(values, values.dtype.type(0)).tobytes() in (tmp_path / "a.vtu").read_bytes()
        assert f"property {precision} {column}\n".encode() in (tmp_path / "a.ply").read_bytes()
    for name in "a.csv", "a.ply":
        (tmp_path / "back.toml").write_text(f'[[system]]\n[[system.generator]]\ntype = "points"\nfile = "{name}"')
        back = cli("run", "back.toml", "--steps", 0, "--out", "-")
        assert back.stderr == "" and back.stdout.count("\n") == 258
        assert back.stdout.startswith("time,system,id,x,y,z,vx,vy,vz,mass,age\n")


def test_what_is_worked_out_is_told():
    balls = motes.PointsGenerator(positions=[[0, 0, 0], [1, 0, 0]], velocities=[[1, 0, 0], [0, 0, 0]], size=0.1)
    simulation = motes.Simulation(motes.Scene(motes.System(balls, motes.ContactForceField())))
    before = simulation.worked_out(), simulation.substeps()
    assert "stiffness" in before[0][0] and before[1] > 1
    simulation.set(0, velocities=(100, 0, 0))
    assert simulation.worked_out() != before[0] and simulation.substeps() > before[1]
    assert motes.Simulation("circle").worked_out() == []


@pytest.mark.parametrize("force", [motes.ContactForceField(friction=0.5), motes.LiquidForceField(),
                                   motes.FlockForceField(), motes.PairForceField(potential="(1 - r)^2", cutoff=1)])
def test_looking_changes_no_bit_among_births_and_deaths(force):
    hose = motes.HoseGenerator(rate=300, lifespan=0.15, position=(0, 0.2, 0), position_randomness=0.1)
    scene = motes.Scene(motes.System(hose, motes.GravityForceField(), force, motes.PlaneCollider()))
    watched, alone = motes.Simulation(scene), motes.Simulation(scene)
    for _ in range(25):
        assert np.isfinite(watched.pressures()).all() and (watched.densities() > 0).all()
        watched.step()
    alone.step(25)
    assert watched.hash == alone.hash and watched.neighbours().max() > 0
