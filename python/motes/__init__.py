"""Motes: particle systems to step, measure, draw and watch. See docs/python.md."""
from . import _motes
from ._motes import InputError, RunError
from .base import Array
from .force_field import ForceField, Parameter, Particles
from .parts import *  # noqa: F401,F403
from .parts import __all__ as _parts
from .simulation import Comparison, Simulation, compare, integrators, load, render, scenes, show

__version__: str = _motes.version
__all__ = ["Array", "Comparison", "ForceField", "InputError", "Parameter", "Particles", "RunError", "Simulation",
           "compare", "integrators", "load", "render", "scenes", "show"]
__all__ += _parts
