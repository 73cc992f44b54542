import codecs
import copy
import json
import subprocess
import sys

import json5
import pytest
from hypothesis import given, settings, strategies as st

from crumple import CrumpleError
from crumple.content.json_editor import JsonDocument, edit_file

TEXT = """\
// Café
{
\tname: 'it\\'s // no comment', /* why */
\t"kits": {
\t\t// tougher
\t\t"a": {health: 100}, // was 50
\t\t"b": [1, 2,],
\t},
}
"""
NAMES = st.sampled_from(["a", "b", "é", "//", '"}', ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from([1.5, "/* ]", "\\", "\u2028"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", "", " ", "\n  ", "\r\n", " // note, }\n", "/* note ' */"])


def untidy(value, draw):
    if isinstance(value, dict):
        items = [
            f"{json.dumps(k)}:{draw(st.sampled_from(['', ' ']))}{untidy(v, draw)}" for k, v in value.items()
        ]
    elif isinstance(value, list):
        items = [untidy(item, draw) for item in value]
    else:
        return json.dumps(value)
    body = ",".join(draw(GAPS) + item + draw(GAPS) for item in items)
    body += "," * (bool(items) and draw(st.booleans())) + draw(GAPS)
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


def containers(value, keys=()):
    if isinstance(value, dict | list):
        yield keys, value
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from containers(value[key], (*keys, key))


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.dictionaries(NAMES, VALUES, max_size=3), st.data())
def test_any_edits_of_any_text_read_back_as_the_same_edits_of_its_data(start, data):
    document, model = JsonDocument(untidy(start, data.draw)), copy.deepcopy(start)
    for _ in range(3):
        keys, holder = data.draw(st.sampled_from(list(containers(model))))
        held = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
        notes, value, old = document.text.count("note"), data.draw(VALUES), None
        action = data.draw(st.sampled_from(["add", "set", "remove"] if held else ["add"]))
        if action == "add" and isinstance(holder, list):
            document.append(keys, value)
            holder.append(value)
        else:
            key = data.draw(NAMES if action == "add" else st.sampled_from(held))
            old = holder[key] if key in held else None
            if action == "remove":
                document.remove((*keys, key))
                del holder[key]
            else:
                document.set((*keys, key), value)
                holder[key] = value
        assert json5.loads(document.text) == model
        assert json.dumps(json5.loads(document.text)) == json.dumps(document.data)
        assert isinstance(old, dict | list) or document.text.count("note") == notes


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "codec"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "utf-16-le")],
)
def test_only_the_bytes_of_the_change_differ(tmp_path, mark, codec, newline):
    file = tmp_path / "a file.json"
    file.write_bytes(mark + TEXT.replace("\n", newline).encode(codec))
    file.chmod(0o600)
    with edit_file(file) as document:
        document.merge(("kits",), {"a": {"health": 150}, "c": "naïve"})
    wanted = TEXT.replace("100", "150").replace("2,],\n", '2,],\n\t\t"c": "naïve",\n')
    assert file.read_bytes() == mark + wanted.replace("\n", newline).encode(codec)
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600


def test_a_refused_edit_writes_nothing(tmp_path):
    file = tmp_path / "a.json"
    file.write_text("{}")

    def refuse(data):
        raise CrumpleError(f"not {data}")

    with pytest.raises(CrumpleError, match="'a': 1"), edit_file(file, refuse) as document:
        document.set(("a",), 1)
    with pytest.raises(CrumpleError, match="cannot be written as JSON"), edit_file(file) as document:
        document.set(("a",), float("nan"))
    assert file.read_text() == "{}"


def test_a_save_from_a_text_editor_during_an_edit_is_not_overwritten(tmp_path):
    file = tmp_path / "a.json"
    file.write_text("{}")
    with (
        pytest.raises(CrumpleError, match="another program"),
        edit_file(file, lambda data: file.write_text('{"mine": 1}')) as document,
    ):
        document.set(("a",), 1)
    assert file.read_text() == '{"mine": 1}'


def test_processes_that_edit_at_once_lose_nothing(tmp_path):
    file = tmp_path / "a.json"
    file.write_text("{} // kept")
    script = """
import sys
from crumple.content.json_editor import edit_file
print(flush=True)
input()
for count in range(20):
    with edit_file(sys.argv[1]) as document:
        document.append(("log",), sys.argv[2])
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, file, name], **pipes) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=60)
    assert sorted(json5.loads(file.read_text())["log"]) == ["a"] * 20 + ["b"] * 20
    assert file.read_text().endswith("// kept")
