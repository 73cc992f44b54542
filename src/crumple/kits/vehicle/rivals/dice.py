"""Each bot's own random numbers."""

from crumple.core.jit import helper
from crumple.core.random import RNG_MODULUS, next_random
from crumple.kits.vehicle.rivals.rows import Rival


@helper
def random_in(rival: Rival, span: tuple[float, float]) -> float:
    rival.dice = next_random(rival.dice)
    return span[0] + (span[1] - span[0]) * rival.dice / RNG_MODULUS


@helper
def stir(rival: Rival, seed: int) -> None:
    """Mix the world's seed in, so that a snapshot plays out differently under another seed."""
    rival.dice = (rival.dice + seed % RNG_MODULUS) % (RNG_MODULUS - 1) + 1
