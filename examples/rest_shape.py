"""Two balls tied to where they start, by a force written in Python, under implicit Euler."""
import motes


class RestShape(motes.ForceField):
    """A damped spring from each particle to its first position."""

    stiffness = motes.Parameter(2.0, "Force for each metre of stretch.", unit="N/m", group="Spring", min=0)
    damping = motes.Parameter(0.1, "Force for each unit of speed.", unit="N s/m", group="Spring", min=0)

    def start(self, particles: motes.Particles) -> None:
        self.rest = particles.positions

    def acceleration(self, particles: motes.Particles) -> motes.Array:
        force = self.stiffness * (self.rest - particles.positions) - self.damping * particles.velocities
        return force / particles.masses[:, None]


balls = motes.PointsGenerator(positions=[[0, 0, 0], [1, 0, 0]], total_mass=0.1, size=0.15, color=(1, 0, 0))
system = motes.System(balls, motes.GravityForceField(), RestShape(), integrator="implicit_euler", shape="sphere")
scene = motes.Scene(system, title="Rest shape in Python", dt=0.01)

if __name__ == "__main__":
    motes.show(scene)
