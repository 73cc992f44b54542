"""Helpers that several front ends share: the headless match runner and optional dependency checks."""
