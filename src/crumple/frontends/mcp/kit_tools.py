"""Tools that find kits, and put them to use in a project."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from crumple.frontends import workshop
from crumple.frontends.deliver import deliver
from crumple.frontends.mcp.server import DryRun, ProjectId, ToolResult, ToolServer, in_worker
from crumple.frontends.mcp.workspace import Workspace

KitId = Annotated[str, Field(max_length=200, description="A kit's id: 'vehicle.damage'")]
Config = Annotated[
    dict[str, Any] | None,
    Field(
        description='Settings, as crumple_gamekit_get lists them: {"maxSpeed": 42, "boost": {"tank": 100}}'
    ),
]
AnyProject = Annotated[
    str | None, Field(max_length=200, description="Also say how things stand in this project")
]


def register(server: ToolServer, workspace: Workspace) -> None:
    def project_if_any(project_id: str | None) -> Path | None:
        return None if project_id is None else workspace.project(project_id)

    @server.reads
    def gamekit_search(
        query: Annotated[
            str, Field(max_length=200, description="Words, such as 'fire damage'. Empty lists all")
        ] = "",
        project_id: AnyProject = None,
    ) -> ToolResult:
        """Find kits, best first. A kit is one feature of a game, such as driving, damage, bots or a match."""
        return {"kits": workshop.search_kits(query, project_if_any(project_id))}

    @server.reads
    def gamekit_get(id: KitId, project_id: AnyProject = None) -> ToolResult:
        """Describe a kit: each setting with its default, range and meaning, and its events, hooks and data.

        For its rules, examples and troubleshooting, give its id to crumple_docs.
        """
        return workshop.get_kit(id, project_if_any(project_id))

    @server.reads
    def gamekit_api(id: KitId) -> ToolResult:
        """List a kit's services, verbs, events, hooks, variables and data: what rules and taps can use."""
        return workshop.kit_api(id)

    @server.reads
    def gamekit_dependencies(id: KitId, project_id: AnyProject = None) -> ToolResult:
        """Say what a kit requires, which kits come with it, and which kits need it."""
        return workshop.kit_dependencies(id, project_if_any(project_id))

    @server.adds
    async def gamekit_install(
        project_id: ProjectId, id: KitId, config: Config = None, dry_run: DryRun = False
    ) -> ToolResult:
        """Add a kit to a project, with those it requires. If it is there already, `config` is merged."""
        return await in_worker(
            workshop.install_kit, workspace.project(project_id), id, config, dry_run=dry_run
        )

    @server.changes
    async def gamekit_configure(
        project_id: ProjectId,
        id: KitId,
        config: Config = None,
        unset: Annotated[
            list[str] | None, Field(description='Settings to put back to their defaults: ["boost.tank"]')
        ] = None,
        dry_run: DryRun = False,
    ) -> ToolResult:
        """Change an installed kit's settings. Objects merge by key, and lists are replaced."""
        folder = workspace.project(project_id)
        return await in_worker(workshop.configure_kit, folder, id, config, unset=unset or (), dry_run=dry_run)

    @server.changes
    async def gamekit_remove(
        project_id: ProjectId,
        id: KitId,
        force: Annotated[bool, Field(description="Also remove the kits that need it")] = False,
        prune: Annotated[
            bool,
            Field(description="Also remove the providers, collections, taps and rules that only it used"),
        ] = False,
        dry_run: DryRun = False,
    ) -> ToolResult:
        """Take a kit and its settings out of a project. Refused, naming them, if other kits need it."""
        folder = workspace.project(project_id)
        return await in_worker(workshop.remove_kit, folder, id, force=force, prune=prune, dry_run=dry_run)

    @server.changes
    async def gamekit_deliver(
        project_id: ProjectId,
        engine: Annotated[Literal["godot", "unity", "unreal"], Field(description="Whose add-on to write")],
        folder: Annotated[
            str, Field(max_length=200, description="The engine's project, under the server's folder: 'game'")
        ],
        force: Annotated[bool, Field(description="Replace the files that the user has edited")] = False,
        dry_run: Annotated[bool, Field(description="List what would change, but write nothing")] = False,
    ) -> ToolResult:
        """Write an engine's add-on, the models, a sample and a copy of a project into that engine's project.

        Files that the user has edited are left alone, and listed under `kept`.
        """
        project, root = workspace.project(project_id), workspace.folder(folder, "folder")
        done = await in_worker(deliver, engine, root, project, dry_run=dry_run, force=force)
        return done | {"unchanged": len(done["unchanged"])}
