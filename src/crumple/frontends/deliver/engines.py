"""Each target engine's folder layout. Paths are relative to the root of the engine's project."""

from dataclasses import dataclass
from pathlib import Path

from crumple.core.errors import CrumpleError, unknown

_PACKAGE = Path(__file__).parents[2]


@dataclass(frozen=True)
class TargetEngine:
    name: str
    data: str
    """Holds server.json, and the Crumple project in project/."""
    models: str
    next_steps: tuple[str, ...]
    user_files: tuple[str, ...] = ()
    """Files that start a new project, but are never replaced in an existing one."""
    markers: tuple[str, ...] = ()
    """Empty files that the engine looks for."""

    def add_on(self) -> Path:
        # A wheel carries a copy of the checkout's engines/, made by hatch_build.py.
        for root in (_PACKAGE, _PACKAGE.parent.parent):
            if (folder := root / "engines" / self.name).is_dir():
                return folder
        raise CrumpleError(f"This copy of Crumple has no add-on for {self.name}. Install Crumple again.")


ENGINES = (
    TargetEngine(
        "godot",
        data="crumple",
        models="crumple/models",
        next_steps=(
            "Open the folder in Godot 4.4 or newer, which imports the add-on and the models.",
            "Run crumple_samples/derby.tscn, and drive with W, A, S and D.",
        ),
        user_files=("project.godot",),
        markers=("crumple/project/.gdignore",),
    ),
    TargetEngine(
        "unity",
        data="Assets/StreamingAssets/Crumple",
        models="Assets/StreamingAssets/CrumpleModels",
        next_steps=(
            "Open the project in Unity 2022.3 or newer. It installs glTFast, which loads the models.",
            "Open Assets/Crumple/Derby.unity, press Play, and drive with W, A, S and D.",
        ),
    ),
    TargetEngine(
        "unreal",
        data="Plugins/Crumple/Server",
        models="Plugins/Crumple/Models",
        next_steps=(
            "Open the project, a C++ one, in Unreal 5.3 or newer, and let it build the plug-in.",
            "In an empty level, set World Settings > GameMode Override to CrumpleSampleGameMode.",
            "Press Play, and drive with W, A, S and D.",
        ),
    ),
)


def find_engine(name: str) -> TargetEngine:
    by_name = {engine.name: engine for engine in ENGINES}
    if name.lower() not in by_name:
        raise unknown("engine", name, by_name)
    return by_name[name.lower()]
