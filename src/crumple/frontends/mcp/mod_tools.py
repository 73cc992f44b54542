"""Tools for a project's mods. A mod comes as a document or by a shipped name, never as a path."""

from pathlib import Path
from typing import Annotated, Any

from anyio.to_thread import run_sync
from pydantic import Field

from crumple.content import mods
from crumple.content.json_reader import read_json
from crumple.core.errors import CrumpleError, unknown
from crumple.frontends.mcp.project_tools import check_project
from crumple.frontends.mcp.server import ProjectId, ToolResult, ToolServer
from crumple.frontends.mcp.workspace import Workspace

ModId = Annotated[str, Field(max_length=200, description="A mod's id, from crumple_mod_list")]


def register(server: ToolServer, workspace: Workspace) -> None:
    @server.reads
    def mod_list(project_id: ProjectId) -> ToolResult:
        """List a project's mods, enabled or not, and the ready-made ones that crumple_mod_add can copy."""
        own = mods.list_mods(workspace.project(project_id))
        shipped = {entry.id: entry.description for entry in mods.shipped_mods()}
        return {"mods": [entry.to_json() for entry in own], "shipped": shipped}

    @server.reads
    def mod_get(project_id: ProjectId, id: ModId) -> ToolResult:
        """Read the document of one of a project's mods, or else of a ready-made one."""
        folder = workspace.project(project_id)
        files = mods.shipped_mod_files() | {entry.id: folder / entry.file for entry in mods.list_mods(folder)}
        if id not in files:
            raise unknown("mod", id, files)
        return {"document": read_json(files[id])}

    @server.changes
    async def mod_add(
        project_id: ProjectId,
        id: Annotated[str | None, Field(max_length=200, description="A ready-made mod to copy")] = None,
        document: Annotated[dict[str, Any] | None, Field(description="A mod of your own")] = None,
        replace: Annotated[bool, Field(description="Overwrite the project's mod of the same id")] = False,
    ) -> ToolResult:
        """Add or rewrite a mod: changes to the project that can be switched off. Give `id` or `document`.

        {"id": "tough", "name": "Tough", "version": "1.0.0", "config": {"vehicle.damage": {"health": 200}},
         "data": {"hooks": {"add": [{"id": "soft", "hook": "vehicle.damage", "mul": {"amount": 0.5}}]}}}
        Each collection under `data` takes `remove`, `patch` and `add`. The answer lists any problems.
        """
        folder = workspace.project(project_id)
        if document is not None and id in (None, document.get("id")):
            return await _outcome(
                folder, await run_sync(lambda: mods.write_mod(folder, document, replace=replace))
            )
        if id is None or document is not None:
            raise CrumpleError("Give either id, for a ready-made mod, or document, for your own.")
        if (file := mods.shipped_mod_files().get(id)) is None:
            raise unknown("ready-made mod", id, mods.shipped_mod_files())
        return await _outcome(folder, await run_sync(lambda: mods.add_mod(folder, file, replace=replace)))

    @server.adds
    async def mod_enable(project_id: ProjectId, id: ModId) -> ToolResult:
        """Switch one of a project's mods back on. The answer lists the project's problems."""
        folder = workspace.project(project_id)
        return await _outcome(folder, await run_sync(mods.enable_mod, folder, id))

    @server.adds
    async def mod_disable(project_id: ProjectId, id: ModId) -> ToolResult:
        """Switch a mod off, and keep its file. The answer lists the project's problems."""
        folder = workspace.project(project_id)
        return await _outcome(folder, await run_sync(mods.disable_mod, folder, id))

    @server.changes
    async def mod_remove(project_id: ProjectId, id: ModId) -> ToolResult:
        """Take a mod out of a project. Unless it is a ready-made one, its file is kept in mods/removed."""
        folder = workspace.project(project_id)
        kept = await run_sync(mods.remove_mod, folder, id)
        return {"removed": id, "keptAt": kept and str(kept), **await check_project(folder)}


async def _outcome(folder: Path, entry: mods.ModEntry) -> ToolResult:
    return {"mod": entry.to_json(), **await check_project(folder)}
