"""Parameter sweeps: many matches of one project, over seeds and settings."""

from crumple.frontends.sweep.plan import Plan, plan_sweep
from crumple.frontends.sweep.running import run_sweep
from crumple.frontends.sweep.summary import Summary

__all__ = ["Plan", "Summary", "plan_sweep", "run_sweep"]
