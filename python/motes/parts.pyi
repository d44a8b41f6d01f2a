# Written by `python -m motes.stubs` from the parameter tables.
from collections.abc import Mapping, Sequence
from typing import Literal

from numpy.typing import ArrayLike

from . import base
from .integrator import Integrator

__all__ = [
    'PlaneShape', 'SphereShape', 'BoxShape', 'DiscShape', 'HoseGenerator', 'RingGenerator', 'PlaneGenerator',
    'SphereGenerator', 'BoxGenerator', 'DiscGenerator', 'PointsGenerator', 'LatticeGenerator', 'ChainGenerator',
    'ClothGenerator', 'JellyGenerator', 'GravityForceField', 'ConstantForceField', 'RadialForceField',
    'VerticalForceField', 'WindForceField', 'TurbulenceForceField', 'AttractorForceField', 'DragForceField',
    'BuoyancyForceField', 'VortexForceField', 'RestShapeForceField', 'SpringsForceField', 'NbodyForceField',
    'ContactForceField', 'LennardJonesForceField', 'PairForceField', 'LiquidForceField', 'FlockForceField',
    'FormulaForceField', 'PlaneCollider', 'SphereCollider', 'BoxCollider', 'DiscCollider', 'SpeedLimitConstraint',
    'WrapConstraint', 'RespawnConstraint', 'View', 'System', 'Scene',
]

class PlaneShape(base.Shape):
    def __init__(
        self, *, point: ArrayLike = ..., normal: ArrayLike = ..., rotation: ArrayLike = ..., hollow: bool = ...,
    ) -> None: ...

class SphereShape(base.Shape):
    def __init__(
        self, *, center: ArrayLike = ..., radius: float = ..., rotation: ArrayLike = ..., hollow: bool = ...,
    ) -> None: ...

class BoxShape(base.Shape):
    def __init__(
        self, *, min: ArrayLike = ..., max: ArrayLike = ..., rotation: ArrayLike = ..., hollow: bool = ...,
    ) -> None: ...

class DiscShape(base.Shape):
    def __init__(
        self, *, center: ArrayLike = ..., normal: ArrayLike = ..., radius: float = ..., thickness: float = ...,
        rotation: ArrayLike = ..., hollow: bool = ...,
    ) -> None: ...

class HoseGenerator(base.Generator):
    def __init__(
        self, *, position: ArrayLike = ..., position_randomness: float = ..., rate: float | None = ...,
        count: int | None = ..., desired_num_particles: int | None = ..., velocity: ArrayLike = ...,
        velocity_randomness: float = ..., radial_speed: float = ..., orbit_speed: float = ..., mass: float = ...,
        mass_randomness: float = ..., lifespan: float = ..., lifespan_randomness: float = ..., size: float = ...,
        size_randomness: float = ..., size_power: float = ..., min_size: float = ..., temperature: float = ...,
        color: ArrayLike = ..., color_randomness: float = ..., dead_color: ArrayLike | None = ...,
        dead_color_randomness: float = ..., opacity: float = ..., dead_opacity: float | None = ...,
        fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class RingGenerator(base.Generator):
    def __init__(
        self, *, position: ArrayLike = ..., radius: float = ..., growth: float = ..., position_randomness: float = ...,
        ground: float = ..., rate: float | None = ..., count: int | None = ...,
        desired_num_particles: int | None = ..., velocity: ArrayLike = ..., velocity_randomness: float = ...,
        radial_speed: float = ..., orbit_speed: float = ..., mass: float = ..., mass_randomness: float = ...,
        lifespan: float = ..., lifespan_randomness: float = ..., size: float = ..., size_randomness: float = ...,
        size_power: float = ..., min_size: float = ..., temperature: float = ..., color: ArrayLike = ...,
        color_randomness: float = ..., dead_color: ArrayLike | None = ..., dead_color_randomness: float = ...,
        opacity: float = ..., dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class PlaneGenerator(base.Generator):
    def __init__(
        self, *, point: ArrayLike = ..., normal: ArrayLike = ..., extent: float = ..., rotation: ArrayLike = ...,
        rate: float | None = ..., count: int | None = ..., desired_num_particles: int | None = ...,
        velocity: ArrayLike = ..., velocity_randomness: float = ..., radial_speed: float = ...,
        orbit_speed: float = ..., mass: float = ..., mass_randomness: float = ..., lifespan: float = ...,
        lifespan_randomness: float = ..., size: float = ..., size_randomness: float = ..., size_power: float = ...,
        min_size: float = ..., temperature: float = ..., color: ArrayLike = ..., color_randomness: float = ...,
        dead_color: ArrayLike | None = ..., dead_color_randomness: float = ..., opacity: float = ...,
        dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class SphereGenerator(base.Generator):
    def __init__(
        self, *, center: ArrayLike = ..., radius: float = ..., falloff: float = ..., rotation: ArrayLike = ...,
        rate: float | None = ..., count: int | None = ..., desired_num_particles: int | None = ...,
        velocity: ArrayLike = ..., velocity_randomness: float = ..., radial_speed: float = ...,
        orbit_speed: float = ..., mass: float = ..., mass_randomness: float = ..., lifespan: float = ...,
        lifespan_randomness: float = ..., size: float = ..., size_randomness: float = ..., size_power: float = ...,
        min_size: float = ..., temperature: float = ..., color: ArrayLike = ..., color_randomness: float = ...,
        dead_color: ArrayLike | None = ..., dead_color_randomness: float = ..., opacity: float = ...,
        dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class BoxGenerator(base.Generator):
    def __init__(
        self, *, min: ArrayLike = ..., max: ArrayLike = ..., rotation: ArrayLike = ..., rate: float | None = ...,
        count: int | None = ..., desired_num_particles: int | None = ..., velocity: ArrayLike = ...,
        velocity_randomness: float = ..., radial_speed: float = ..., orbit_speed: float = ..., mass: float = ...,
        mass_randomness: float = ..., lifespan: float = ..., lifespan_randomness: float = ..., size: float = ...,
        size_randomness: float = ..., size_power: float = ..., min_size: float = ..., temperature: float = ...,
        color: ArrayLike = ..., color_randomness: float = ..., dead_color: ArrayLike | None = ...,
        dead_color_randomness: float = ..., opacity: float = ..., dead_opacity: float | None = ...,
        fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class DiscGenerator(base.Generator):
    def __init__(
        self, *, center: ArrayLike = ..., normal: ArrayLike = ..., radius: float = ..., thickness: float = ...,
        falloff: float = ..., rotation: ArrayLike = ..., rate: float | None = ..., count: int | None = ...,
        desired_num_particles: int | None = ..., velocity: ArrayLike = ..., velocity_randomness: float = ...,
        radial_speed: float = ..., orbit_speed: float = ..., mass: float = ..., mass_randomness: float = ...,
        lifespan: float = ..., lifespan_randomness: float = ..., size: float = ..., size_randomness: float = ...,
        size_power: float = ..., min_size: float = ..., temperature: float = ..., color: ArrayLike = ...,
        color_randomness: float = ..., dead_color: ArrayLike | None = ..., dead_color_randomness: float = ...,
        opacity: float = ..., dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class PointsGenerator(base.Generator):
    def __init__(
        self, *, positions: ArrayLike = ..., velocities: ArrayLike | None = ..., mass: float | None = ...,
        masses: ArrayLike | None = ..., total_mass: float | None = ..., colors: ArrayLike | None = ...,
        sizes: ArrayLike | None = ..., file: base.FilePath = ..., columns: Sequence[str] = ...,
        pinned: ArrayLike = ..., velocity: ArrayLike = ..., lifespan: float = ..., size: float = ...,
        temperature: float = ..., color: ArrayLike = ..., color_randomness: float = ...,
        dead_color: ArrayLike | None = ..., dead_color_randomness: float = ..., opacity: float = ...,
        dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class LatticeGenerator(base.Generator):
    def __init__(
        self, *, min: ArrayLike = ..., max: ArrayLike = ..., spacing: float = ...,
        packing: Literal['cubic', 'fcc'] = ..., mass: float = ..., position_randomness: float = ...,
        velocity_randomness: float = ..., size_randomness: float = ..., pinned: ArrayLike = ...,
        velocity: ArrayLike = ..., lifespan: float = ..., size: float = ..., temperature: float = ...,
        color: ArrayLike = ..., color_randomness: float = ..., dead_color: ArrayLike | None = ...,
        dead_color_randomness: float = ..., opacity: float = ..., dead_opacity: float | None = ...,
        fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class ChainGenerator(base.Generator):
    def __init__(
        self, *, start: ArrayLike = ..., end: ArrayLike = ..., resolution: int = ..., total_mass: float = ...,
        stiffness: float = ..., damping: float = ..., pinned: ArrayLike = ..., velocity: ArrayLike = ...,
        lifespan: float = ..., size: float = ..., temperature: float = ..., color: ArrayLike = ...,
        color_randomness: float = ..., dead_color: ArrayLike | None = ..., dead_color_randomness: float = ...,
        opacity: float = ..., dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class ClothGenerator(base.Generator):
    def __init__(
        self, *, origin: ArrayLike = ..., u: ArrayLike = ..., v: ArrayLike = ..., resolution: ArrayLike = ...,
        total_mass: float = ..., stiffness: ArrayLike = ..., damping: float = ..., self_contact: bool = ...,
        pinned: ArrayLike = ..., velocity: ArrayLike = ..., lifespan: float = ..., size: float = ...,
        temperature: float = ..., color: ArrayLike = ..., color_randomness: float = ...,
        dead_color: ArrayLike | None = ..., dead_color_randomness: float = ..., opacity: float = ...,
        dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class JellyGenerator(base.Generator):
    def __init__(
        self, *, origin: ArrayLike = ..., u: ArrayLike = ..., v: ArrayLike = ..., w: ArrayLike = ...,
        resolution: ArrayLike = ..., total_mass: float = ..., stiffness: ArrayLike = ..., damping: float = ...,
        pinned: ArrayLike = ..., velocity: ArrayLike = ..., lifespan: float = ..., size: float = ...,
        temperature: float = ..., color: ArrayLike = ..., color_randomness: float = ...,
        dead_color: ArrayLike | None = ..., dead_color_randomness: float = ..., opacity: float = ...,
        dead_opacity: float | None = ..., fade_in: float = ..., dead_size: float = ...,
    ) -> None: ...

class GravityForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., acceleration: ArrayLike = ...,
        scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class ConstantForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., force: ArrayLike = ...,
        scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class RadialForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., magnitude: float = ...,
        center: ArrayLike = ..., power: float = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class VerticalForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., magnitude: float = ...,
        scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class WindForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., magnitude: float = ...,
        steady: ArrayLike = ..., gusts: ArrayLike = ..., wavelength: float = ..., frequency: float = ...,
        scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class TurbulenceForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., strength: float = ...,
        wavelength: float = ..., frequency: float = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class AttractorForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., position: ArrayLike = ...,
        strength: float = ..., softening: float = ..., min_distance: float = ..., max_distance: float = ...,
        follow_pointer: bool = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class DragForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., linear: float = ...,
        quadratic: float = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class BuoyancyForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., density: float = ...,
        gravity: ArrayLike = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class VortexForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., center: ArrayLike = ...,
        axis: ArrayLike = ..., strength: float = ..., pull: float = ..., radius: float = ...,
        scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class RestShapeForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., stiffness: float = ...,
        damping: float = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class SpringsForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., pairs: ArrayLike = ...,
        stiffness: float = ..., damping: float = ..., rest_length: float | None = ..., scale_by_size: bool = ...,
        scale_by_mass: bool = ...,
    ) -> None: ...

class NbodyForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., g: float = ...,
        softening: float = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class ContactForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., restitution: float = ...,
        friction: float = ..., stiffness: float | None = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class LennardJonesForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., epsilon: float = ...,
        sigma: float = ..., cutoff: float | None = ..., scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class PairForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., potential: str = ...,
        cutoff: float = ..., parameters: Mapping[str, float] = ..., scale_by_size: bool = ...,
        scale_by_mass: bool = ...,
    ) -> None: ...

class LiquidForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., spacing: float = ...,
        density: float = ..., viscosity: float | None = ..., sound_speed: float | None = ...,
        scale_by_size: bool = ..., scale_by_mass: bool = ...,
    ) -> None: ...

class FlockForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., radius: float = ...,
        cohesion: float = ..., alignment: float = ..., separation: float | None = ..., scale_by_size: bool = ...,
        scale_by_mass: bool = ...,
    ) -> None: ...

class FormulaForceField(base.Force):
    def __init__(
        self, *, region: base.Shape | None = ..., exclude: base.Shape | None = ..., acceleration: Sequence[str] = ...,
        parameters: Mapping[str, float] = ..., potential: str = ..., scale_by_size: bool = ...,
        scale_by_mass: bool = ...,
    ) -> None: ...

class PlaneCollider(base.Collider):
    def __init__(
        self, *, point: ArrayLike = ..., normal: ArrayLike = ..., rotation: ArrayLike = ..., hollow: bool = ...,
        restitution: float = ..., friction: float = ..., kill: bool = ..., use_size: bool = ..., visible: bool = ...,
    ) -> None: ...

class SphereCollider(base.Collider):
    def __init__(
        self, *, center: ArrayLike = ..., radius: float = ..., rotation: ArrayLike = ..., hollow: bool = ...,
        restitution: float = ..., friction: float = ..., kill: bool = ..., use_size: bool = ..., visible: bool = ...,
    ) -> None: ...

class BoxCollider(base.Collider):
    def __init__(
        self, *, min: ArrayLike = ..., max: ArrayLike = ..., rotation: ArrayLike = ..., hollow: bool = ...,
        restitution: float = ..., friction: float = ..., kill: bool = ..., use_size: bool = ..., visible: bool = ...,
    ) -> None: ...

class DiscCollider(base.Collider):
    def __init__(
        self, *, center: ArrayLike = ..., normal: ArrayLike = ..., radius: float = ..., thickness: float = ...,
        rotation: ArrayLike = ..., hollow: bool = ..., restitution: float = ..., friction: float = ...,
        kill: bool = ..., use_size: bool = ..., visible: bool = ...,
    ) -> None: ...

class SpeedLimitConstraint(base.Constraint):
    def __init__(
        self, *, max_speed: float = ..., min_speed: float = ..., scale_by_size: bool = ...,
    ) -> None: ...

class WrapConstraint(base.Constraint):
    def __init__(
        self, *, min: ArrayLike = ..., max: ArrayLike = ..., axes: ArrayLike = ..., use_size: bool = ...,
    ) -> None: ...

class RespawnConstraint(base.Constraint):
    def __init__(
        self, *, min: ArrayLike = ..., max: ArrayLike = ..., start_min: ArrayLike = ..., start_max: ArrayLike = ...,
        velocity: ArrayLike = ..., use_size: bool = ...,
    ) -> None: ...

class View(base.ViewBase):
    def __init__(
        self, *, look: Literal['rich', 'plain'] = ..., camera: ArrayLike | None = ..., target: ArrayLike = ...,
        up: ArrayLike = ..., field_of_view: float = ..., height: float | None = ..., background: ArrayLike = ...,
        exposure: float = ..., bloom: float = ..., grid: bool = ..., axes: bool = ..., guides: bool = ...,
        color_by: Literal['particle', 'integrator', 'speed', 'age', 'density', 'pressure', 'neighbours'] = ...,
        color_map: Literal['viridis', 'inferno'] = ..., palette: Literal['classic', 'safe'] = ...,
        vectors: float | None = ..., motion_blur: bool = ..., speed: float = ..., refresh: float | None = ...,
    ) -> None: ...

class System(base.SystemBase):
    def __init__(
        self, *parts: base.Generator | base.Force | base.Collider | base.Constraint,
        integrator: str | Integrator = ..., name: str = ..., substeps: int | Literal['auto'] | None = ...,
        tolerance: float = ..., conserve_energy: bool = ..., stream: int | None = ...,
        shape: Literal['soft', 'sphere', 'sprite', 'none'] = ..., blend: Literal['additive', 'alpha'] = ...,
        brightness: float = ..., drawn_size: float = ..., trail: float = ..., streak: float = ...,
        sprite: base.FilePath = ..., sprite_grid: ArrayLike = ..., spin: float = ..., sway: float = ...,
        body: Literal['auto', 'springs', 'surface', 'none'] = ...,
    ) -> None: ...

class Scene(base.SceneBase):
    def __init__(
        self, *systems: base.SystemBase, view: View = ..., title: str = ..., description: str = ..., dt: float = ...,
        duration: float = ..., seed: int = ..., precision: Literal['double', 'float'] = ...,
    ) -> None: ...
