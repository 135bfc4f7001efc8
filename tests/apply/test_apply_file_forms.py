"""A spec is reviewed in any encoding, line ends or markup, and is written back in the same form."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.encode import encode_like
from tests.support.child_process import drafthouse_command
from tests.support.debates import CONFIRMED_FIX, FIXED_SPEC
from tests.support.reviews import SPEC, fix, git, point
from tests.support.saved_forms import SAVED_AS

CAFE = SPEC.replace("Support", "The café")


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_however_saved_gives_the_same_review_and_comes_back_saved_the_same_way(
    cli, agent, tmp_path, form
):
    save = SAVED_AS[form]
    path = tmp_path / "my dócs" / "la spéc.md"
    path.parent.mkdir()
    path.write_bytes(save(CAFE))
    git(tmp_path, "init", "-q")
    agent.says(**CONFIRMED_FIX)
    result = cli(path, "--reviewer", agent.name, "--json")
    fixed = CAFE.replace("until the gateway answers", "at most 30 s")
    assert result.statuses == {"R1-01": "resolved"}
    assert result.file("spec.md").rstrip() == fixed.rstrip()
    patch = subprocess.check_output(drafthouse_command("apply", "last", "--patch"))
    assert path.read_bytes() == save(CAFE)
    for command in (["git", "apply"], ["git", "apply", "-R"]):
        subprocess.run(command, input=patch, check=True, capture_output=True)
        assert path.read_bytes() == save(CAFE if "-R" in command else fixed)
    assert cli("apply", "last").code == 0
    assert path.read_bytes() == save(fixed)
    shown = cli("show", "last", "--json").json
    assert shown["unapplied_changes"] is False
    assert shown["original_changed"] is False
    assert cli("apply", "last", "--undo").code == 0
    assert path.read_bytes() == save(CAFE)
    assert cli("show", "last", "--json").json["unapplied_changes"] is True
    assert cli("verify", "last").code == 0


LINES = st.lists(st.sampled_from(["a", "b", "c", "é"]), min_size=1, max_size=8)


@given(
    LINES, LINES, st.lists(st.sampled_from(["\n", "\r\n"]), min_size=8, max_size=8), st.booleans()
)
def test_any_text_is_saved_with_the_files_own_ends(old, new, ends, final):
    text = "".join(line + end for line, end in zip(old, ends, strict=False))
    if not final:
        text = text.rstrip("\r\n")
    data = text.encode()
    assert encode_like(data, decode_spec(data, "f").text, "f") == data
    saved = encode_like(data, "\n".join(new) + "\n", "f")
    assert saved.decode().split() == new
    assert saved.endswith(b"\n") == final


@pytest.mark.parametrize(
    ("name", "text", "location"),
    [
        (
            "a.md",
            "---\ntitle: Pay\n---\n\nFlow\n====\n\nIt waits until the gateway answers.\n",
            "Flow",
        ),
        (
            "a.md",
            "# A\n\n## Notes\n\nNone.\n\n## Notes\n\nIt waits until the gateway answers.\n",
            "Notes [2]",
        ),
        ("a.rst", "Flow\n----\n\nIt waits until the gateway answers.\n", "Flow"),
        ("a.adoc", "= Pay\n\n== Flow\n\nIt waits until the gateway answers.\n", "Flow"),
        ("a.txt", "It waits until the gateway answers.\n", "Preamble"),
    ],
)
def test_every_markup_is_reviewed_and_applied(cli, agent, tmp_path, name, text, location):
    (tmp_path / name).write_text(text)
    agent.says(**CONFIRMED_FIX | {"r1": point(location=location), "i1": fix(evidence=location)})
    assert cli(name, "--reviewer", agent.name, "--json").outcome == "clean"
    assert cli("apply", "last").code == 0
    fixed = text.replace("until the gateway answers", "at most 30 s")
    assert (tmp_path / name).read_text() == fixed


def test_a_spec_on_stdin(agent, cli):
    agent.says(**CONFIRMED_FIX)
    command = drafthouse_command("-", "--reviewer", agent.name)
    piped = SAVED_AS["utf-16"](SPEC)
    reviewed = subprocess.run(command, input=piped, capture_output=True, check=False)
    assert reviewed.returncode == 0
    shown = cli("show", "last", "--json")
    refused = cli("apply", "last")
    assert shown.file("spec.md") == FIXED_SPEC
    assert shown.json["original_changed"] is False
    assert refused.code == 2
    assert "came on stdin" in refused.err
    empty = subprocess.run(command, input=b"", capture_output=True, check=False)
    assert b"stdin is empty" in empty.stderr
