"""Files as people save them give the same game, or a message with the line."""

import json
import unicodedata

import pytest

from crumple import CrumpleError, Health, World
from crumple.content.json_reader import MAX_BYTES, MAX_VALUES, parse_json

CLEAN = """{
  "kits": {"vehicle.damage": {"collisionScale": 2, "health": 100}},
  "archetypes": [{"id": "caissé", "kind": "prop", "set": {"mass": 100, "size": [1, 100, 1]}}],
  "scene": [
    {"archetype": "caissé", "at": [100, 0], "set": {"mass": 100, "tags": ["débris"]}},
    {"kind": "car", "set": {"vehicle": {"health": 100}}}
  ],
  "rules": [
    {"on": "vehicle.damaged", "match": {"amount": 50},
     "do": [{"verb": "spawn", "with": {"kind": "prop", "at": [100, 9], "set": {"mass": 100}}},
            {"verb": "show_message", "with": {"text": "Aïe", "seconds": 100}}]}
  ],
  "hooks": [
    {"hook": "vehicle.damage", "match": {"amount": 100}, "mul": {"amount": 0.5},
     "if": {"field": "amount", "op": ">=", "value": 100}}
  ]
}"""
WAYS = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac, with comments": lambda text: text.replace("\n", " // it's [\r"),
    "trailing commas": lambda text: text.replace("}", ", /* } */}").replace("]", ",]"),
    "single quotes": lambda text: text.replace('"', "'"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "one accent apart": lambda text: text.replace("é", "e\u0301", 1),
    "escaped accents": lambda text: text.replace("é", "e\\u0301"),
    "decimals": lambda text: text.replace("100", "100.0"),
    "exponents": lambda text: text.replace("100", "+1.e2"),
    "quoted numbers": lambda text: text.replace("100", '"100"').replace("50", '"50"'),
    "snake case": lambda text: text.replace("nScale", "n_scale"),
    "sorted keys": lambda text: json.dumps(json.loads(text), sort_keys=True),
}


def opened(folder, text):
    folder.mkdir(exist_ok=True)
    (folder / "crumple.json").write_bytes(text.encode())
    return World.from_project(folder)


@pytest.mark.parametrize("way", WAYS)
def test_a_file_saved_another_way_is_the_same_game(tmp_path, way):
    clean, other = opened(tmp_path, CLEAN), opened(tmp_path / "mon jeu à moi", WAYS[way](CLEAN))
    assert other.digest() == clean.digest()
    assert other.service(Health).damage("e2", 100) == 50
    assert len(other.entities(kind="prop")) == 2


def test_a_tag_that_looks_like_a_number_stays_text(tmp_path):
    assert opened(tmp_path, '{"scene": [{"kind": "wall", "set": {"tags": ["100"]}}]}').clone().tags("e1") == [
        "100"
    ]


@pytest.mark.parametrize("typed", ["NFC", "NFD"])
@pytest.mark.parametrize("stored", ["NFC", "NFD"])
def test_a_file_is_found_however_its_accents_are_kept(tmp_path, typed, stored):
    layout = tmp_path / unicodedata.normalize(stored, "mes frégates/été.json")
    layout.parent.mkdir()
    layout.write_text("[]")
    with pytest.raises(CrumpleError, match="holds no ship layouts"):
        opened(tmp_path, unicodedata.normalize(typed, '{"layouts": [{"file": "mes frégates/été.json"}]}'))


def test_json5_is_read():
    text = """{a: .5, $b: 0x1F, c: 'it\\'s "so" \\\n long', d: "//\t", /**/ e: [-1., 1e-2,],}"""
    assert parse_json(text, "it") == {
        "a": 0.5,
        "$b": 31,
        "c": 'it\'s "so"  long',
        "d": "//\t",
        "e": [-1, 0.01],
    }


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('"health": 1,5', "decimal point"),
        ('"health": "1,5"', "decimal point"),
        ("“health”: 5", "curly quotes"),
        ('"health": NaN', "finite"),
        ('"health": 1e999', "finite"),
        (f'"health": {"9" * 5000}', "finite"),
        ('"health": 1, "health": 2', "twice"),
        ('"collisionScale": 1, "collision_scale": 2', "two spellings"),
        ('"health": "\\ud800"', "half of a character"),
        ('"health": 1 "armour": 2', "comma"),
        ('"health": "art\\car.glb"', "write /"),
        ('"health": 1 /* open', "comment"),
    ],
    ids=lambda text: text[:20],
)
def test_an_ambiguous_value_is_refused_with_its_line(tmp_path, written, message):
    with pytest.raises(CrumpleError, match=rf"crumple\.json, line 3\b.*{message}"):
        opened(tmp_path, f'{{/*\n*/"kits": {{"vehicle.damage": {{\n{written}\n}}}}}}')


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: " " * MAX_BYTES + "{}", "limit of 8 MB"),
        (lambda: str([0] * (MAX_VALUES + 1)), "500,000 values"),
        (lambda: "\n" + "[" * 33, "line 2: it is nested more than 32"),
        (lambda: json.dumps({"scene": [{}] * 50_001}), "limit of 50,000"),
        (lambda: json.dumps({"hooks": [{}] * 4097}), "limit of 4,096"),
        (
            lambda: json.dumps(
                {"scene": [{"kind": "wall", "repeat": {"count": 10_000, "step": [1, 0]}}] * 11}
            ),
            "limit of 100,000",
        ),
        (lambda: '\\"' * 500_000, "not valid JSON"),
        (lambda: "/* " * 500_000, "not valid JSON"),
    ],
)
def test_a_file_past_a_limit_is_refused(tmp_path, make, message):
    with pytest.raises(CrumpleError, match=message):
        opened(tmp_path, make())
