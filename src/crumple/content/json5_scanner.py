"""The JSON5 scanner: its tokens, rewriting it as JSON, explaining an error, and finding the line of a value.

The standard parser does the parsing. The fast JSON5 libraries hide repeated keys or give no place for a
value. No pattern here can fail after a long match, which keeps the time linear even in a file of unclosed
quotes.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from io import StringIO
from itertools import accumulate, islice

JsonPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_STRING = r""""(?:[^"\\\n]++|\\\r?\n|\\.)*+"?|'(?:[^'\\\n]++|\\\r?\n|\\.)*+'?"""
_COMMENT = r"//[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_TOKENS = re.compile(rf"(?P<comment>{_COMMENT})|{_STRING}|[\[\]{{}}:,]|[^\s\ufeff\[\]{{}}:,/]++", re.DOTALL)
_STRING_OR_COMMENT = re.compile(f"{_STRING}|{_COMMENT}", re.DOTALL)
_BRACKETS = re.compile(rf"(?:[^\[\]{{}}\"'/]++|{_STRING}|{_COMMENT}|/)*+([\[\]{{}}]|\Z)", re.DOTALL)
_IN_JSON = (
    ("\\\\", "\\u005c"),
    ('\\"', '"'),
    ('"', '\\"'),
    ("\t", "\\t"),
    ("\\'", "'"),
    ("\\\n", ""),
    ("\\x", "\\u00"),
    ("\\v", "\\u000b"),
    ("\\0", "\\u0000"),
)
"""Replacements inside a string, in order."""
_LITERALS = ("true", "false", "null", "NaN", "Infinity", "-Infinity")
_DECIMAL = re.compile(r"\+?(-?)(?=\.?\d)(\d*+)(?:\.(\d*+))?([eE][+-]?\d++)?")
_HEXADECIMAL = re.compile(r"[+-]?0[xX][0-9a-fA-F]{1,16}")
_DEPTH = {"[": 1, "{": 1, "]": -1, "}": -1}
_CURLY = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
_ADVICE = (
    ("Expecting ','", "Add the comma or the closing bracket that is missing before it."),
    ("Expecting ':'", "Put a colon after the key."),
    ("Expecting property", "Write a key here, or remove the comma before it."),
    ("Invalid \\", "In a path, write / in place of \\."),
    ("Invalid control", "Close the quotes on this line."),
    ("Unterminated", "Close the quotes on this line."),
    ("Extra data", "A file holds one value. Remove what follows it, or a closing bracket before it."),
    ("", "Write a value: text in quotes, a number, true, false, null, a list or an object."),
)


def tokens(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """The strings, words, punctuation and comments of valid JSON5. A comment fills the group `comment`."""
    return _TOKENS.finditer(text, start)


def as_json(text: str, *, lenient: bool = False) -> str:
    """JSON5 as JSON, line for line. What is neither is left for the parser to refuse.

    `lenient` also takes `#` comments, doubled commas, no comma after an object or a list, and a comment
    that is never closed. It continues past an error, so that the values after it can be salvaged.
    """
    strict, done, pending_newlines = StringIO(), 0, 0
    for piece in _pieces(lenient).finditer(text):
        if (written := _rewritten(piece, lenient)) is None and not lenient:
            break
        # The lines that a continued string took up come after it.
        strict.write("\n" * pending_newlines + (written or piece[0]))
        done, pending_newlines = (
            piece.end(),
            piece[0].count("\n") if written and piece.lastgroup == "string" else 0,
        )
    return strict.getvalue() + text[done:]


@cache
def _pieces(lenient: bool) -> re.Pattern[str]:
    """Like the tokens, but a run of them that is already JSON is one match, for speed."""
    comment = rf"{_COMMENT}|#[^\r\n]*+" if lenient else _COMMENT
    gap = rf"(?:\s++|{comment})*+"
    punctuation = (
        rf'[ \t\n\[{{:]++|[\]}}](?!{gap}[{{"])|,(?!{gap}[\]}},])'
        if lenient
        else rf"[ \t\n\[\]{{}}:]++|,(?!{gap}[\]}}])"
    )
    value = r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrtu])*+"|-?[0-9]++(?:\.[0-9]++)?+(?![\w.])'
    return re.compile(
        rf"(?P<json>(?:{punctuation}|{value})++)|(?P<comment>{comment})|(?P<string>{_STRING})"
        rf"|(?P<blank>[,\s\ufeff])|(?P<needs_comma>[\]}}])"
        rf"|(?P<word>[\w$.+\-\u0300-\u036f]++)(?P<key>(?={gap}:))?|(?P<unknown>.)",
        re.DOTALL,
    )


def _rewritten(piece: re.Match[str], lenient: bool) -> str | None:
    written = piece[0]
    match piece.lastgroup:
        case "comment":
            closed = lenient or written[1] == "/" or written.endswith("*/", 2)
            return " " + "\n" * written.count("\n") if closed else None
        case "string":
            if len(written) < 2 or written[-1] != written[0]:
                return None
            inside = written[1:-1]
            for theirs, ours in _IN_JSON:
                inside = inside.replace(theirs, ours)
            return f'"{inside}"'
        case "key":
            return f'"{written}"'
        case "word":
            return written if written in _LITERALS else _number(written)
        case "blank":
            return " "
        case "needs_comma":
            return f"{written},"
        case "unknown":
            return None
    return written


def _number(word: str) -> str | None:
    if _HEXADECIMAL.fullmatch(word):
        return str(int(word, 16))
    if parts := _DECIMAL.fullmatch(word):
        return f"{parts[1]}{parts[2] or 0}{f'.{parts[3]}' if parts[3] else ''}{parts[4] or ''}"
    return None


def explain(error: json.JSONDecodeError) -> tuple[str, str]:
    """What the parser stopped at, and how to fix it."""
    before, after = error.doc[max(error.pos - 40, 0) : error.pos], error.doc[error.pos : error.pos + 30]
    found = f"unexpected {after.splitlines()[0]!r}" if after.strip() else "the file ends too soon"
    if after.startswith("\n"):
        found = "the line ends inside quotes"
    if not after:
        return found, "Close every bracket and brace."
    if any(mark in before.rpartition("\n")[2] + after for mark in _CURLY):
        return found, 'Replace curly quotes with straight ones (").'
    if re.search(r"\d,$", before) and after[0].isdecimal():
        return found, "Write a number with a decimal point and no separators, such as 1.5 or 1500."
    if after.startswith("```"):
        return found, "Remove the lines of backquotes: they are Markdown."
    if after.startswith(("/*", "#")):
        return found, "A comment starts with //, or lies between /* and */."
    return found, next(advice for start, advice in _ADVICE if error.msg.startswith(start))


def count_values(text: str, limit: int) -> int:
    """About how many values a text holds. It is exact enough only near and above `limit`."""
    rough = sum(map(text.count, ",[{"))
    return rough if rough <= limit else sum(map(_STRING_OR_COMMENT.sub("", text).count, ",[{"))


def line_deeper_than(limit: int, text: str) -> int | None:
    """The line where nesting first passes `limit`."""
    brackets = "".join(_BRACKETS.findall(text))
    depths = enumerate(accumulate(map(_DEPTH.__getitem__, brackets)))
    index = next((index for index, depth in depths if not 0 <= depth <= limit), None)
    if index is None or _DEPTH[brackets[index]] < 0:  # the parser stops at a bracket that closes nothing
        return None
    return text.count("\n", 0, next(islice(_BRACKETS.finditer(text), index, None)).end()) + 1


def value_lines(strict: str) -> Iterator[tuple[JsonPath, int]]:
    """Every value in valid JSON, with the line where it or its key starts."""
    steps: list[str | int] = []
    line, counted, after_key = 1, 0, False
    for token in tokens(strict):
        if token[0] in (":", ","):
            continue
        line += strict.count("\n", counted, token.start())
        counted, written = token.start(), token[0]
        if written in ("]", "}"):
            steps.pop()
            continue
        if not after_key and steps:
            last = steps[-1]
            steps[-1] = last + 1 if isinstance(last, int) else json.loads(written)
            yield tuple(steps), line
            if after_key := isinstance(last, str):
                continue
        after_key = False
        if written in ("[", "{"):
            steps.append(-1 if written == "[" else "")
