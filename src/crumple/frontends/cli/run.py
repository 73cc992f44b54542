"""`crumple run`: bots play a match, and the standings are printed."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from crumple.core import checks
from crumple.frontends.cli import model as models, options, terminal
from crumple.frontends.cli.mod import say_mods
from crumple.frontends.cli.terminal import literal
from crumple.frontends.match import FREE_RUN_S, MOST_SECONDS, MatchResult, has_match, run_match
from crumple.frontends.opening import (
    check_model_is_spared,
    check_mods_are_spared,
    check_replay_place,
    check_report_place,
    check_save_place,
    open_world,
)
from crumple.frontends.overrides import parse_overrides
from crumple.frontends.report import Reporter
from crumple.kits.play.knockout import Standing
from crumple.world import World

_LONGEST_FULL_TABLE = 32

Seconds = Annotated[
    float | None,
    typer.Option(
        metavar="S",
        help="Stop after this much more game time. "
        f"By default a match is played to its end, and any other project for {FREE_RUN_S:g} s.",
    ),
]
Save = Annotated[str | None, typer.Option(metavar="FILE", help="Save the world when the run stops.")]
Report = Annotated[
    str | None, typer.Option(metavar="FILE.html", help="Write a page that draws each incident's timelines.")
]


@models.with_model_options
def run(
    project: options.Project,
    seconds: Seconds = None,
    seed: options.Seed = None,
    overrides: options.Overrides = None,
    mods: options.Mods = None,
    as_json: options.AsJson = False,
    save: Save = None,
    record: options.Record = None,
    report: Report = None,
    model: models.File = None,
    *,
    about_model: dict[str, Any],
) -> None:
    """Let bots play a match, with no window, and print the standings."""
    check_model_is_spared(model, save, record, report)
    check_mods_are_spared(project, mods or (), save, record, report)
    if seconds is not None:
        checks.number(seconds, "--seconds", 0, MOST_SECONDS)
    if save is not None:
        check_save_place(save, project)
    if record is not None:
        check_replay_place(record, project, save)
    if report is not None:
        check_report_place(report, project, save, record)
    with terminal.stopping_at_once_on_ctrl_c(), terminal.announcing_compiles():
        world = open_world(
            project,
            seed=seed,
            config=parse_overrides(overrides or ()),
            model=model,
            model_overrides=about_model,
            mods=mods or None,
        )
        models.say_notes(world)
        say_mods(world)
        title = world.about.get("name") or project
        reporter = None if report is None else Reporter(world, report)
        with _recording(world, record) as stop_if_asked, terminal.progress_bar(title) as progress:

            def between_ticks(share: float) -> None:
                stop_if_asked()
                progress(share, f"{world.time:.0f} s")

            result = run_match(world, seconds, between_ticks)
    if save is not None:
        world.save(save)
        terminal.say(f"Saved to {save}.")
    if reporter is not None:
        reporter.close()
        terminal.say(f"Report written to {report}.")
    if as_json:
        typer.echo(json.dumps(result.to_json(), indent=2))
        return
    stand_ins = world.entities(tag="player_car")
    # Only `vehicle.rivals` has a bot stand in for the player. Elsewhere their car stays parked.
    bots = stand_ins if "vehicle.rivals" in world.kits() else []
    names = {row.entity: row.name + (" (bot)" if row.entity in bots else "") for row in result.standings}
    listed = result.standings
    if len(listed) > _LONGEST_FULL_TABLE and not has_match(world):
        listed = [row for row in listed if row.taken or row.dealt or row.out or row.entity in stand_ins]
    if listed:
        terminal.results.print(_table(listed, names))
    if unlisted := len(result.standings) - len(listed):
        terminal.results.print(f"{unlisted:,} vehicles that took and dealt no damage are not listed.")
    terminal.results.print(literal(_verdict(result, names, has_match(world)), "bold"), soft_wrap=True)


@contextmanager
def _recording(world: World, path: str | None) -> Iterator[Callable[[], None]]:
    """Yields a function to call between ticks. It ends the run after Ctrl-C, with the replay written."""
    if path is None:
        yield lambda: None
        return
    from crumple.frontends.replay import Recorder

    with terminal.noting_ctrl_c() as pressed:

        def stop_if_asked() -> None:
            if pressed():
                raise typer.Exit(terminal.INTERRUPTED)

        recorder = Recorder(world, path)
        try:
            yield stop_if_asked
        finally:
            recorder.close()
            terminal.say(f"{'Interrupted. ' if pressed() else ''}Recorded to {path}.")


def _table(standings: list[Standing], names: dict[str, str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column("#", justify="right")
    table.add_column("Vehicle", overflow="fold")
    table.add_column("Id")
    for heading in ("Lives", "Health", "Dealt", "Taken", "Wrecks"):
        table.add_column(heading, justify="right")
    for row in standings:
        lives = "out" if row.out else str(row.lives)
        figures = (f"{figure:.0f}" for figure in (row.health, row.dealt, row.taken, row.wrecks))
        table.add_row(str(row.place), literal(names[row.entity]), row.entity, lives, *figures)
    return table


def _verdict(result: MatchResult, names: dict[str, str], is_match: bool) -> str:
    when = f"after {result.seconds:.1f} s (seed {result.seed})"
    if not is_match:
        return f"Stopped {when}. This project has no match to win."
    still_in = sum(not row.out for row in result.standings)
    if not result.finished:
        return f"No winner yet {when}: {still_in} still in."
    if result.winner is None:
        return f"Nobody wins {when}."
    verdict = f"{names[result.winner]} wins {when}."
    if still_in == 0:
        return f"{verdict} The last cars went out together, so damage dealt decided it."
    sides = {row.team or row.entity for row in result.standings if not row.out}
    return verdict if len(sides) == 1 else f"{verdict} Time ran out with {still_in} still in."
