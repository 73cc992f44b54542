"""Mod discovery: from a project's folder, the package, a file or a dict."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crumple.content.mods.document import Mod, ModError, parse_mod, read_mod
from crumple.content.problems import Problem
from crumple.core.errors import CrumpleError, quote, suggest
from crumple.core.files import PathLike, as_path

MAX_MODS = 64
FOLDER = "mods"
EXTENSIONS = (".json", ".json5")
_SHIPPED = Path(__file__).parents[2] / FOLDER

ModRequest = PathLike | Mapping[str, Any]
"""A shipped mod's name, a file, or the document itself."""


@dataclass(frozen=True)
class FoundMod:
    mod: Mod
    file: str

    def problem(self, fault: ModError) -> Problem:
        return rejection(self.mod.id, self.file, fault)

    def warning(self, code: str, path: str, message: str) -> Problem:
        return Problem(code, f"The mod {self.mod.id!r}: {message}", self.file, path, severity="warning")


def rejection(name: str, file: str, fault: ModError) -> Problem:
    why = (
        str(fault)
        .removeprefix(file)
        .removeprefix(f", line {fault.line}")
        .removeprefix(fault.path + ":")
        .lstrip(":, ")
    )
    why = f"it {why}" if str(fault).startswith(f"{file} ") else why
    return Problem(fault.code, f"The mod {name!r} is rejected: {why}", file, fault.path, fault.line)


def shipped_mod_files() -> dict[str, Path]:
    """The mods that come with Crumple, by name."""
    return {path.stem: path for path in mod_files(_SHIPPED)}


def mod_files(folder: Path) -> list[Path]:
    """Sorted by name. Hidden files belong to editors and file managers, and are skipped."""
    try:
        names = sorted(path.name for path in folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        raise CrumpleError(f"Cannot read {folder}: {error.strerror}.") from None
    return [folder / name for name in names if name.lower().endswith(EXTENSIONS) and not name.startswith(".")]


def locate_mod(name: PathLike, project: Path | None = None) -> Path:
    """A real file wins over a mod of the project, enabled or not, and that over a shipped one."""
    path = as_path(name)
    own = [] if project is None else [project / FOLDER / "disabled", project / FOLDER]
    known = shipped_mod_files() | {file.stem: file for folder in own for file in mod_files(folder)}
    try:
        if path.is_file():
            return path
    except OSError as error:
        raise CrumpleError(f"Cannot read {quote(str(name))}: {error.strerror}.") from None
    if str(name) in known:
        return known[str(name)]
    raise CrumpleError(f"There is no mod or file called {quote(str(name))}. {suggest(path.stem, known)}")


def read_project_mod(path: Path, project: Path) -> Mod:
    """A mod in a project's folder."""
    if not path.is_file():
        raise ModError("unreadable", "$", f"{path} is not a file.")
    if not path.resolve().is_relative_to(project.resolve()):
        raise ModError("outside-project", "$", f"{path} leads out of the project's folder. Copy it in.")
    return read_mod(path)


def find_mods(project: Path | None, tried: Iterable[ModRequest] = ()) -> tuple[list[FoundMod], list[Problem]]:
    """A project's enabled mods, then those being tried, each of which replaces any with its id."""
    if isinstance(tried, str | Path | Mapping) or not isinstance(tried, Iterable):
        raise CrumpleError(f"mods must be a list, such as ['low_gravity'] (got {quote(tried)}).")
    own = [] if project is None else mod_files(project / FOLDER)
    sources = [*own, *(one if isinstance(one, Mapping) else locate_mod(one, project) for one in tried)]
    found: dict[str, FoundMod] = {}
    problems: list[Problem] = []
    for index, source in enumerate(sources):
        is_own, is_file = index < len(own), isinstance(source, Path)
        file = str(source) if is_file else f"mods[{index - len(own)}]"
        name = source.stem if isinstance(source, Path) else str(source.get("id", file))
        if len(found) + len(problems) >= MAX_MODS:
            after = f", and so are the {len(sources) - index - 1} after it" * (index + 1 < len(sources))
            fault = ModError(
                "too-many", "$", f"it is over the limit of {MAX_MODS} mods{after}. Disable some."
            )
            problems.append(rejection(name, file, fault))
            break
        try:
            if isinstance(source, Path):
                mod = read_project_mod(source, project) if project and is_own else read_mod(source)
            else:
                mod = parse_mod(source, file)
            if is_own and mod.id in found:
                raise ModError("duplicate-id", "id", f"{found[mod.id].file} has the id {mod.id!r} too.")
        except ModError as fault:
            problems.append(rejection(name, file, fault))
        else:
            found[mod.id] = FoundMod(mod, file)
    return list(found.values()), problems
