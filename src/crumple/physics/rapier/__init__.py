"""The default provider. Rapier solves the bodies that may collide, and kernels integrate the rest."""

from crumple.physics.rapier.kit import RapierKit, RapierSettings

__all__ = ["RapierKit", "RapierSettings"]
