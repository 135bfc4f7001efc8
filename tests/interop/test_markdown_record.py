"""The Markdown record opens with the result and folds the threads, as GitHub's parser reads it."""

import json
import random
from pathlib import Path
from types import SimpleNamespace

from drafthouse_tui.debate.fold import empty_state, fold
from drafthouse_tui.debate.jsonl import load_events
from drafthouse_tui.git.identity import git_name
from drafthouse_tui.interop.export.markdown import to_markdown
from tests.support.debates import DEBATE_WITH_MARKUP, REPAIRED_DEBATE
from tests.support.github_markdown import REFERENCE, Rendered, hostile_text
from tests.support.reviews import SPEC, git, point

FREE_TEXT = {"title", "body", "reason", "text", "location", "diff", "options", "quotes", "question"}


def test_the_result_shows_and_each_thread_is_folded(review, cli):
    review(**REPAIRED_DEBATE)
    page = Rendered(cli("export", "last", "--format", "md").out)
    assert page.outside("h1")[0] == "Needs your decision."
    assert page.within("h2") == [
        "Needs a decision",
        "What changed (confirmed by the reviewer, not applied)",
        "The debate",
    ]
    assert [summary[:5] for summary in page.within("summary")] == ["R1-02", "R1-01"]
    assert "Reviewer, round 1: raised" in page.within("details")
    assert not [text for text in page.outside("details") if ", round " in text]
    assert page.languages == ["diff"]


def test_code_stays_code_in_a_title_and_in_a_body(review, cli):
    review("--implementer", "none", r1=point("No `max_wait<T>`") + "Set `a_b` to `@x`.\n")
    page = Rendered(cli("export", "last", "--format", "md").out)
    assert page.within("code") == ["max_wait<T>", "max_wait<T>", "a_b", "@x"]


def test_a_ruling_is_signed_by_who_made_it_and_not_by_who_exports(review, cli, monkeypatch):
    monkeypatch.setenv("LOGNAME", "first_login")
    review(**REPAIRED_DEBATE)
    cli("decide", "last", "R1-02", "--dismiss", "Support owns them.")
    monkeypatch.setenv("LOGNAME", "second_login")
    (Path.home() / ".gitconfig").write_text("[user]\nname = Second Name\n")
    records = [cli("export", "last", "--format", form).out for form in ("md", "html")]
    for record in records:
        assert "first_login, round 2: dismissed" in record
        assert "second" not in record.lower()
    shown = "".join(Rendered(records[0]).outside("details"))
    assert "RulingsR1-02 Nobody owns refunds (ruled by first_login)" in shown


def test_a_ruling_keeps_the_git_name_in_a_clone(review, cli, tmp_path):
    settings = Path.home() / ".gitconfig"
    settings.write_text("[user]\nname = Näme <Who> Ruled\n")
    folder = review(**REPAIRED_DEBATE).folder
    cli("decide", "last", "R1-02", "--defer")
    settings.write_text("[user]\nname = Another\n")
    git(tmp_path, "clone", "-q", folder, "clone")
    page = Rendered(cli("export", tmp_path / "clone", "--format", "md").out)
    assert "Näme <Who> Ruled, round 2: deferred" in page.within("strong")
    assert "ruled by Näme <Who> Ruled" in "".join(page.outside("details"))
    assert cli("verify", tmp_path / "clone").code == 0


def test_the_git_name_is_that_of_the_designs_own_repository(tmp_path):
    assert git_name(tmp_path) == ""
    (Path.home() / ".gitconfig").write_text("[user]\nname = Näme at home\n")
    project = tmp_path / "project"
    git(tmp_path, "init", "-q", project)
    git(project, "config", "user.name", "Name\nat work")
    assert git_name(tmp_path) == "Näme at home"
    assert git_name(project / "gone/design.md") == "Name at work"


def record_with(write_text, stored):
    """Return the record of a debate in which every free text is replaced, as a reader sees it."""
    lines = []
    for line in stored.splitlines():
        event = json.loads(line)
        for field in sorted(FREE_TEXT.intersection(event)):
            if isinstance(event[field], list):
                event[field] = [write_text() for _ in event[field]]
            elif event[field]:
                event[field] = write_text()
        if event["role"] == "person":
            event["actor"] = write_text()
        lines.append(json.dumps(event))
    state, _ = fold(empty_state(), load_events("\n".join(lines)))
    source = SimpleNamespace(state=state, manifest=None, steps=[None], spec_at=lambda _: SPEC)
    return Rendered(to_markdown(source))


def frame_of(page):
    """Return the record's own structure: what is not in a quote, and is not mere styling."""
    frame = []
    for around, tag in page.elements:
        if "blockquote" not in around and tag not in ("blockquote", "code", "pre", "br"):
            frame.append((around, tag))
    return frame


def test_no_text_changes_the_frame_of_the_record_or_mentions_anyone(review, cli):
    review(**DEBATE_WITH_MARKUP)
    cli("decide", "last", "R1-02", "--dismiss", "No.")
    stored = cli("show", "last", "--json").file("debate.jsonl")
    expected = frame_of(record_with(lambda: "Plain words", stored))
    assert expected.count(((), "details")) == 4
    for seed in range(150):
        chance = random.Random(seed)
        page = record_with(lambda: hostile_text(chance) + "x", stored)  # noqa: B023
        assert frame_of(page) == expected, seed
        assert {"a", "img", "h3", "table", "comment"}.isdisjoint(page.tags), seed
        assert not any(map(REFERENCE.search, page.outside("code"))), seed
        assert set(page.languages) <= {"diff"}, seed
