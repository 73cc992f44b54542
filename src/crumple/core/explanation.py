"""What the kits know about one entity, gathered as data and as sentences."""

from collections.abc import Iterable, Sequence
from typing import Any

from crumple.core.entities import EntityInfo
from crumple.core.kit import Kit
from crumple.core.record import plain
from crumple.core.schema import merge


class Explanation(dict[str, Any]):
    """JSON data, with one section for each owner of state. `str()` gives the readable summary."""

    def __str__(self) -> str:
        return str(self["summary"])


def explain(entity: str, info: EntityInfo, kits: Iterable[Kit]) -> Explanation:
    facts: dict[str, Any] = {"entity": entity, "kind": info.kind, "tags": list(info.tags)}
    sentences: dict[str, list[str]] = {"headline": [], "notes": [], "history": [], "advice": []}
    for kit in kits:
        own = plain(kit.explain(entity))
        for section, gathered in sentences.items():
            gathered += own.pop(section, [])
        facts = merge(facts, own)
    headline = sentences["headline"] or [f"{entity} is {with_article(info.kind)}."]
    paragraphs = {
        "": headline + sentences["notes"],
        "What happened: ": sentences["history"],
        "What would help: ": sentences["advice"],
    }
    lines = [title + " ".join(dict.fromkeys(body)) for title, body in paragraphs.items() if body]
    return Explanation(facts, summary="\n".join(lines))


def listed(items: Sequence[str]) -> str:
    """As in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def with_article(kind: str) -> str:
    noun = kind.replace("_", " ")
    return f"{'an' if noun.startswith(tuple('aeiou')) or noun == 'npc' else 'a'} {noun}"
