"""Puts the web player, the manual and the engines' add-ons in the package.

An sdist carries the player's bundle, so installing one needs no Node.
"""

import runpy
from pathlib import Path
from types import SimpleNamespace

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
web = SimpleNamespace(**runpy.run_path(str(ROOT / "web/toolchain.py")))


def manual():
    """Each page, with its place in a wheel."""
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
    return {str(page): f"crumple/manual/{page.relative_to(ROOT).as_posix()}" for page in pages}


def add_ons():
    """Each file that `crumple deliver` copies, with its place in a wheel."""
    files = (file.relative_to(ROOT) for file in sorted(ROOT.glob("engines/**/*")) if file.is_file())
    return {str(ROOT / file): f"crumple/{file.as_posix()}" for file in files if ".godot" not in file.parts}


class PackageHook(BuildHookInterface):
    def dependencies(self):
        return [] if web.is_built() or web.system_node() else [web.NODE_WHEEL]

    def initialize(self, version, build_data):
        try:
            web.run("build")
        except web.ToolError as error:
            # A checkout is useful without the player, and `python dev.py play` tries again.
            if version != "editable":
                raise
            self.app.display_warning(f"The web player was not built. {error}")
        build_data["artifacts"].append(f"/{web.STATIC.relative_to(web.WEB.parent).as_posix()}/")
        # An editable install reads the checkout's own pages and add-ons.
        if self.target_name == "wheel" and version != "editable":
            build_data["force_include"].update(manual() | add_ons())
