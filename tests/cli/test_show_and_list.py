"""`show` and `list` report stored reviews, as text and as JSON."""

import json

from tests.support.reviews import APPROVE, answer, escalate, fix, git, point


def test_the_json_object(review, cli, spec):
    result = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    data = result.json
    assert data["round"] == 2
    assert data["running"] is False
    assert data["unapplied_changes"] is True
    assert data["original_changed"] is False
    assert data["warnings"] == []
    assert data["notice"] is None
    assert data["usage"] == {
        "input_tokens": 0,
        "cached_tokens": 0,
        "output_tokens": 0,
        "cost_usd": None,
        "estimated": False,
    }
    assert [entry["id"] for entry in data["points"][0]["thread"]] == ["R1-01", "R1-01.2", "R1-01.3"]
    assert cli("show", data["id"][:8], "--json").json == data
    spec.write_text("Edited since.")
    assert cli("show", "last", "--json").json["original_changed"] is True


def test_show_a_round(review, cli):
    result = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    assert cli("show", "last").out == result.file("summary.md")
    assert cli("show", "last", "--round", 1, "--json").statuses == {"R1-01": "addressed"}
    assert cli("show", "last", "--round", 0, "--json").json["unapplied_changes"] is False
    assert cli("show", "last", "--round", 7).code == 2


def test_list_and_ids(review, cli):
    assert cli("list").code == 0
    assert cli("show", "last").code == 2
    first = review(r1=APPROVE).json["id"]
    second = review(r1=point(), i1=escalate()).json["id"]
    rows = [line.split()[:2] for line in cli("list").out.splitlines()[1:]]
    assert rows == [[second, "needs_human"], [first, "clean"]]
    assert "could mean" in cli("show", "design").err
    assert "drafthouse list" in cli("show", "../..").err
    assert "needs a terminal" in cli("open", first).err


def test_a_review_from_a_newer_version_is_refused_and_still_listed(review, cli):
    folder = review(r1=APPROVE).folder
    (folder / "review.json").write_text(json.dumps({"format_version": 99}))
    git(folder, "-c", "user.name=x", "-c", "user.email=x@example.org", "commit", "-qam", "Newer")
    assert "Upgrade DraftHouse" in cli("show", "last").err
    assert "unreadable" in cli("list").out
