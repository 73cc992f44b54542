"""Reinforcement learning. `episodes` runs a `task` in any number of worlds, and three environments wrap it.

Only those three and `spaces` import Gymnasium, so that a trained `policy` can drive without it.
"""
