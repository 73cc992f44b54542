"""The `--picture` option of the `inspect` commands."""

from pathlib import Path

from crumple.core.errors import CrumpleError, quote
from crumple.core.outputs import Output, OutputKind, check_distinct


def picture_output(target: str, kind: OutputKind, source: str, force: bool) -> Output:
    if Path(target).suffix.lower() != ".png":
        raise CrumpleError(f"Cannot draw to {quote(target)}: give --picture the name of a .png file.")
    check_distinct([("the picture", target)], [("the file that is inspected", source)])
    return Output(target, kind, force=force)
