"""`crumple check`: every problem in a project."""

import json
from typing import Annotated

import typer

from crumple.frontends.cli import options, signals, terminal


def check(
    project: Annotated[
        str, typer.Argument(metavar="PROJECT", help="A project's folder or file, or a template.")
    ] = ".",
    as_json: options.AsJson = False,
) -> None:
    """List every problem in a project and its mods, each with its place and its fix."""
    from crumple import checker

    with signals.exit_on_signal(), terminal.report_compiles():
        problems = checker.check(project)
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        typer.echo(json.dumps({"ok": not errors, "problems": [one.to_json() for one in problems]}, indent=2))
    else:
        for one in problems:
            place = ":".join(str(part) for part in (one.file, one.line) if part)
            heading = f"{place}: {one.severity} [{one.code}]{f' at {one.path}' if one.path else ''}"
            _show(heading, "red" if one.severity == "error" else "yellow")
            _show(f"  {one.message} {one.fix}".rstrip())
        counts = f"{_count(errors, 'error')}, {_count(len(problems) - errors, 'warning')}."
        _show(counts if problems else "No problems.")
    raise typer.Exit(1 if errors else 0)


def _show(text: str, style: str = "") -> None:
    terminal.results.print(terminal.literal(text, style), soft_wrap=True)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
