"""Parameter sweeps: many matches of one project, over seeds and settings."""

from crumple.frontends.sweep.plan import SweepPlan, plan_sweep
from crumple.frontends.sweep.runner import run_sweep
from crumple.frontends.sweep.summary import SweepSummary

__all__ = ["SweepPlan", "SweepSummary", "plan_sweep", "run_sweep"]
