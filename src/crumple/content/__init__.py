"""Loaders for users' content: projects, mods, models, levels and ship layouts."""
