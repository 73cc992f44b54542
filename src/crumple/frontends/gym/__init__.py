"""Reinforcement learning. `episode` holds the rules, and `single_agent` and `multi_agent` wrap it.

Only those two import Gymnasium, so that a trained `policy` can drive without it.
"""
