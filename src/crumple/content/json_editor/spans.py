"""Source spans of values in JSON5 text. The text has been parsed already, so nothing here checks it."""

from dataclasses import dataclass

from crumple.content.json5_scanner import tokens


@dataclass
class EntrySpan:
    """A member of an object, or an item of a list."""

    start: int
    value: int
    """Where the value starts, after any key."""
    end: int
    comma: int | None = None


@dataclass
class ContainerSpan:
    start: int
    close: int
    """Where the closing bracket is."""
    entries: list[EntrySpan]
    commented: bool
    """There is a comment in it, at any depth."""
    tail: int
    """The end of the last token or comment before the closing bracket."""


def first_value(text: str) -> int:
    return next(token.start() for token in tokens(text) if not token["comment"])


def container_at(text: str, start: int) -> ContainerSpan:
    entries: list[EntrySpan] = []
    depth, commented, tail, before = 0, False, start + 1, ","
    for token in tokens(text, start + 1):
        word = token[0]
        if token["comment"]:
            commented = True
        elif depth:
            depth += (word in "[{") - (word in "]}")
            entries[-1].end = token.end()
        elif word in "]}":
            return ContainerSpan(start, token.start(), entries, commented, tail)
        else:
            if word == ",":
                entries[-1].comma = token.start()
            elif before == ",":
                entries.append(EntrySpan(token.start(), token.start(), token.end()))
            elif before == ":":
                entries[-1].value, entries[-1].end = token.span()
            depth, before = int(word in "[{"), word
        tail = token.end()
    raise AssertionError("Parsed text has no open brackets.")


def line_start(text: str, at: int) -> int:
    return max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1


def indent_at(text: str, at: int) -> str:
    """The indentation of the line that holds a position."""
    line = text[line_start(text, at) : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
