"""People read "withdrawn" and a README's folder, while programs and agents get what they did."""

import pytest

from drafthouse_tui.protocol.debate_text import entry_text
from drafthouse_tui.store.source import open_source
from drafthouse_tui.views.terms import spec_label
from tests.support.reviews import APPROVE, SPEC, answer, point

DEFENDED = {"r1": point(), "i1": answer("R1-01", "REJECTED"), "r2": answer("R1-01", "ACCEPTED")}


def test_people_and_programs_each_get_their_word_for_a_point_taken_back(agent, cli, spec):
    agent.says(**DEFENDED)
    run = cli("review", spec, "--headless", "--reviewer", agent.name)
    stored = cli("show", "last", "--json")
    exported = cli("export", "last", "--format", "md").out
    for text in (run.out, run.err, stored.file("summary.md"), stored.file("debate.md"), exported):
        assert "withdrawn" in text
        assert "accepted" not in text
    assert "withdrawn</span>" in cli("export", "last", "--format", "html").out
    assert stored.statuses == {"R1-01": "accepted"}
    for text in (stored.out, stored.file("debate.jsonl")):
        assert "withdrawn" not in text
    results = cli("export", "last", "--format", "sarif").json["runs"][0]["results"]
    assert results[0]["properties"]["status"] == "accepted"
    with open_source(stored.folder) as source:
        verdict = source.state.points["R1-01"].thread[-1]
    assert entry_text(verdict).startswith("The reviewer, in round 2: accepted.")


def test_a_readme_is_named_with_its_folder(agent, cli, tmp_path):
    readme = tmp_path / "1393-openapi/README.md"
    readme.parent.mkdir()
    readme.write_text(SPEC)
    agent.says(r1=APPROVE)
    assert (
        "of 1393-openapi/README.md"
        in cli("review", readme, "--headless", "--reviewer", agent.name).err
    )
    assert cli("list").out.endswith("/1393-openapi/README.md\n")
    for form in ("md", "html"):
        assert "Review of 1393-openapi/README.md" in cli("export", "last", "--format", form).out
    assert cli("show", "last", "--json").file("debate.jsonl").count('"README.md"') == 1


@pytest.mark.parametrize(
    ("name", "path", "label"),
    [
        ("payments.md", "/docs/payments.md", "payments.md"),
        ("Spec.RST", "/specs/send/Spec.RST", "send/Spec.RST"),
        ("_index.en.md", "/site/send/_index.en.md", "send/_index.en.md"),
        ("README", "/send/notes/../README", "send/README"),
        ("README.md", "/README.md", "README.md"),
        ("stdin", "", "stdin"),
        ("sending/", "/shop/sending", "sending/"),
        ("design/", "/shop/design", "shop/design/"),
        ("docs/", "/shop/docs", "shop/docs/"),
    ],
)
def test_only_a_common_name_gains_its_folder(name, path, label):
    assert spec_label(name, path) == label
