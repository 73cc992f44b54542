"""The mod loader: resolves load order, and rejects mods that fail."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from crumple.content.mods.apply import ModApplier, ModdedProject, kits_of
from crumple.content.mods.discovery import FoundMod, ModRequest, find_mods
from crumple.content.mods.document import ModError, ModInfo
from crumple.content.problems import Problem
from crumple.content.project import Project
from crumple.core.catalogue import Catalogue
from crumple.core.errors import CrumpleError
from crumple.core.kit import Kit
from crumple.core.saves import ModsMismatch
from crumple.kits import BUILT_IN

T = TypeVar("T")


@dataclass
class LoadResult:
    modded: ModdedProject
    loaded: list[FoundMod] = field(default_factory=list)
    rejected: list[FoundMod] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def about(self) -> dict[str, Any]:
        """World metadata. Rejected mods are listed so that resuming does not report them as added."""
        lists = {
            "mods": [one.mod.info().to_json() for one in self.loaded],
            "rejectedMods": [one.mod.checksum() for one in self.rejected],
        }
        return {key: value for key, value in lists.items() if value}


def build_with_mods(
    project: Project,
    folder: Path,
    tried: Iterable[ModRequest],
    more_kits: Iterable[type[Kit]],
    catalogue: Catalogue,
    build: Callable[[ModdedProject], T],
) -> tuple[T, LoadResult]:
    """Build with every mod that fits. That takes one build, or after a failure one more for each mod."""
    (found, unread), more_kits = find_mods(folder, tried), list(more_kits)
    result = apply_mods(project, found, catalogue, more_kits)
    try:
        built = [build(result.modded)]
    except CrumpleError:
        if not result.loaded:
            raise
        # If this fails too, the fault is the project's.
        built = [build(ModdedProject(project, len(project.hooks)))]

        def attempt(modded: ModdedProject) -> None:
            built[0] = build(modded)

        result = apply_mods(project, found, catalogue, more_kits, attempt)
    result.problems[:0] = unread
    return built[0], result


def apply_mods(
    project: Project,
    found: list[FoundMod],
    catalogue: Catalogue | None = None,
    more_kits: Iterable[type[Kit]] = (),
    attempt: Callable[[ModdedProject], None] | None = None,
) -> LoadResult:
    """Apply mods in load order. `attempt` may reject each, by raising, as the last step."""
    result = LoadResult(ModdedProject(project, len(project.hooks)))
    if not found:
        return result
    catalogue, more_kits = catalogue or Catalogue(BUILT_IN), list(more_kits)
    try:
        kits_of(project, catalogue, more_kits)
    except CrumpleError:
        return result  # The project is at fault, and building it says how.
    present = {one.mod.id: one for one in found}
    for one in _in_load_order(present):
        application = ModApplier(one, catalogue, more_kits)
        try:
            _check_dependencies_and_conflicts(one, result, present)
            after = application.apply(result.modded)
            if attempt and not application.failed:
                attempt(after)
        except CrumpleError as error:
            fault = error if isinstance(error, ModError) else ModError("build-failed", "$", str(error))
            application.problems.append(one.problem(fault))
        if application.failed:
            result.rejected.append(one)
            result.problems += [problem for problem in application.problems if problem.severity == "error"]
        else:
            result.modded = after
            result.loaded.append(one)
            result.problems += application.problems
    return result


def _in_load_order(present: Mapping[str, FoundMod]) -> list[FoundMod]:
    """As found, except that a mod's dependencies are brought in front of it."""
    seen: set[str] = set()
    ordered = []

    def visit(mod_id: str) -> None:
        if mod_id in present and mod_id not in seen:
            seen.add(mod_id)
            for need in present[mod_id].mod.depends:
                visit(need)
            ordered.append(present[mod_id])

    for mod_id in present:
        visit(mod_id)
    return ordered


def _check_dependencies_and_conflicts(
    one: FoundMod, result: LoadResult, present: Mapping[str, FoundMod]
) -> None:
    mod, loaded = one.mod, {other.mod.id: other.mod for other in result.loaded}
    for index, need in enumerate(mod.depends):
        path = f"depends[{index}]"
        if need not in present:
            message = f"it depends on {need!r}, which is missing, disabled or unreadable."
            raise ModError("missing-dependency", path, message)
        if present[need] in result.rejected:
            raise ModError("missing-dependency", path, f"it depends on {need!r}, which is rejected.")
        if need not in loaded:
            raise ModError("dependency-cycle", path, f"it and {need!r} form a dependency cycle.")
    for other in loaded.values():
        if other.id in mod.conflicts or mod.id in other.conflicts:
            raise ModError("conflict", "conflicts", f"it conflicts with {other.id!r}. Disable one of them.")


def find_mismatch(
    listed: list[ModInfo], about: Mapping[str, Any], folder: Path | None, tried: Iterable[ModRequest]
) -> ModsMismatch | None:
    """How the mods that a save lists differ from those at hand, if they do."""
    saved = {one.id: one.checksum for one in listed}
    available = {one.mod.id: one.mod.checksum() for one in find_mods(folder, tried)[0]}
    known = about.get("rejectedMods", ())
    event = ModsMismatch(
        missing=[name for name in saved if name not in available],
        added=[name for name, checksum in available.items() if name not in saved and checksum not in known],
        changed=[name for name, checksum in saved.items() if available.get(name, checksum) != checksum],
    )
    return event if any(event.values()) else None
