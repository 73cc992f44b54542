"""`crumple deliver` and `crumple bundle`."""

import json
import shlex
from typing import Annotated, Any

import typer

from crumple.frontends.cli import options, signals, terminal

_MAX_FILES_LISTED = 20


def deliver(
    engine: Annotated[str, typer.Argument(metavar="ENGINE", help="godot, unity or unreal.")],
    folder: Annotated[
        str, typer.Argument(metavar="DIR", help="The root of the engine's project, made if it is missing.")
    ],
    project: Annotated[
        str | None,
        typer.Option(
            "--project",
            metavar="PROJECT",
            help="A template or a project's folder, to copy in. By default the one that is there, or derby.",
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and stop.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the files that you have edited.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Put the add-on, models and a sample in a Godot, Unity or Unreal project. Your edits are kept."""
    from crumple.frontends.deliver import deliver

    with signals.raise_on_signal(), terminal.report_compiles():
        done = deliver(engine, folder, project, dry_run=dry_run, force=force)
    if as_json:
        typer.echo(json.dumps(done, indent=2))
    else:
        _report(done)


def _report(done: dict[str, Any]) -> None:
    from crumple.frontends.deliver.update import OUTCOMES

    counts = ", ".join(f"{len(done[outcome])} {outcome}" for outcome in OUTCOMES if done[outcome])
    verb = "Would deliver" if done["dryRun"] else "Delivered"
    terminal.print_result(f"{verb} the {done['engine']} add-on to {done['folder']}. Files: {counts}.")
    for outcome in ("added", "updated", "removed") if done["dryRun"] else ():
        for name in done[outcome][:_MAX_FILES_LISTED]:
            terminal.print_result(f"  {outcome} {name}")
        if len(done[outcome]) > _MAX_FILES_LISTED:
            terminal.print_result(f"  and {len(done[outcome]) - _MAX_FILES_LISTED} more, which --json lists")
    for outcome in ("replaced", "kept"):
        for name in done[outcome]:
            terminal.print_result(f"  {outcome} {name}, which you edited", style="yellow")
    if done["kept"]:
        terminal.print_result(
            "To take Crumple's version of a file, delete it and deliver again. --force takes all."
        )
    if not done["dryRun"]:
        terminal.print_result("Next:")
        warm_up = f"crumple run {shlex.quote(done['project'])} --seconds 1"
        for step in (f"Compile the simulation, so that the first start is quick: {warm_up}", *done["next"]):
            terminal.print_result(f"  {step}")


def bundle(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A new folder, to ship with the game.")],
    project: Annotated[
        str, typer.Option("--project", metavar="PROJECT", help="A template or a project's folder.")
    ],
    python: Annotated[
        str,
        typer.Option(
            "--python", metavar="FOLDER", help="A relocatable Python of this one's version, to be copied in."
        ),
    ],
    as_json: options.AsJson = False,
) -> None:
    """Pack the server, a project and its compiled kernels, for a machine with no Python."""
    from crumple.frontends.deliver.bundler import bundle

    with signals.raise_on_signal():
        made = bundle(folder, project, python)
    if as_json:
        typer.echo(json.dumps(made, indent=2))
    else:
        terminal.print_result(f"Made {made['folder']}, of {made['bytes'] / 1e6:.0f} MB.")
        terminal.print_result("For where it goes in a game, see: crumple docs engines#shipping")
