"""Follows loose and damaging edits through a whole review, as far as the author's file."""

import pytest

from tests.support.documents import TABLE
from tests.support.reviews import answer, fix, point

HEADINGS = "# Relay\n\n## 1. Delivery\n\n"


def review_and_apply(cli, agent, path, body, find, replace):
    """Review `body` with one edit and apply it. Return the result, and the body in the file."""
    path.write_text(HEADINGS + body, encoding="utf-8")
    reply = fix(find=find, replace=replace)
    agent.says(
        r1=point(quote="Delivery"), i1=reply, i1_repair=reply, r2=answer("R1-01", "RESOLVED")
    )
    result = cli(path, "--reviewer", agent.name, "--rounds", "1", "--json")
    cli("apply", "last")
    return result, path.read_text(encoding="utf-8").removeprefix(HEADINGS)


@pytest.mark.parametrize(
    ("body", "find", "replace", "wanted"),
    [
        (
            "A “bulky” box isn’t sent.\n",
            '"bulky" box isn\'t sent',
            '"bulky" box is held',
            "A “bulky” box is held.\n",
        ),
        (
            "> It keeps a box\n> until asked.\n",
            "a box until asked.",
            "a box for a day.",
            "> It keeps a box\n> for a day.\n",
        ),
        (
            "系统会一直\n重试直到成功。\n",
            "系统会一直重试直到成功。",
            "系统最多重试三次。",
            "系统最多\n重试三次。\n",
        ),
        (
            "By: us  \nIs: draft  \nDue: May\n",
            "By: us\nIs: draft",
            "By: us\nIs: final",
            "By: us  \nIs: final  \nDue: May\n",
        ),
    ],
)
def test_a_loose_copy_reaches_the_file_without_a_repair_call(
    cli, agent, tmp_path, body, find, replace, wanted
):
    result, text = review_and_apply(cli, agent, tmp_path / "relay.md", body, find, replace)
    assert result.outcome == "clean"
    assert agent.calls == ["r1", "i1", "r2"]
    assert text == wanted


@pytest.mark.parametrize(
    ("find", "replace", "told"),
    [
        ("| Scan | none | | Sort | none |", "| Scan | 5 s | | Sort | 9 s |", "line breaks"),
        ("Scan | none", "Scan | 30\0 s", "control character U+0000"),
    ],
)
def test_a_damaging_edit_is_explained_to_the_agent_and_never_reaches_the_file(
    cli, agent, tmp_path, find, replace, told
):
    result, text = review_and_apply(cli, agent, tmp_path / "relay.md", TABLE, find, replace)
    assert result.code == 1
    assert text == TABLE
    assert told in agent.prompts("i1_repair")[0]
