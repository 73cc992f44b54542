"""Mods: documents of data that change a project's settings, collections and taps."""

from crumple.content.mods.apply import ModdedProject
from crumple.content.mods.discovery import MAX_MODS, ModRequest, find_mods, shipped_mod_files
from crumple.content.mods.document import (
    FAMILY,
    VERSION,
    CollectionChanges,
    Mod,
    ModInfo,
    parse_mod,
    read_mod,
)
from crumple.content.mods.loader import LoadResult, apply_mods, build_with_mods, find_mismatch
from crumple.content.mods.manager import (
    ModEntry,
    add_mod,
    disable_mod,
    enable_mod,
    list_mods,
    remove_mod,
    shipped_mods,
    write_mod,
)

__all__ = [
    "FAMILY",
    "MAX_MODS",
    "VERSION",
    "CollectionChanges",
    "LoadResult",
    "Mod",
    "ModEntry",
    "ModInfo",
    "ModRequest",
    "ModdedProject",
    "add_mod",
    "apply_mods",
    "build_with_mods",
    "disable_mod",
    "enable_mod",
    "find_mismatch",
    "find_mods",
    "list_mods",
    "parse_mod",
    "read_mod",
    "remove_mod",
    "shipped_mod_files",
    "shipped_mods",
    "write_mod",
]
