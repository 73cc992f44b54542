"""`crumple check`: every problem of a project, each with its place and its fix."""

from crumple.checker.project import check

__all__ = ["check"]
