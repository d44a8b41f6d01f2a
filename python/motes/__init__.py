"""Motes: particle systems to step, measure, draw and watch. See docs/python.md."""
from . import _motes
from ._motes import InputError, RunError
from .aliases import Acceleration, Array
from .controls import Controls
from .force_field import ForceField, Particles
from .generator import Generator
from .integrator import Integrator
from .neighbours import Pairs, pairs
from .own_part import Parameter
from .parts import *  # noqa: F401,F403
from .parts import __all__ as _parts
from .simulation import Comparison, Simulation, compare, integrators, load, scenes
from .viewer import render, show

__version__: str = _motes.version
__all__ = ["Acceleration", "Array", "Comparison", "Controls", "ForceField", "Generator", "InputError", "Integrator",
           "Pairs", "Parameter", "Particles", "RunError", "Simulation", "compare", "integrators", "load", "pairs",
           "render", "scenes", "show"]
__all__ += _parts
