"""The inputs on which a function is traced and checked."""

from pyported.migrate.verify.inputs.supply import Probe, Supply

__all__ = ["Probe", "Supply"]
