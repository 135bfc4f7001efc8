"""Very large replies are read rightly. If reading were quadratic, these would time out."""

import json

import pytest

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.protocol.choices import read_choice
from drafthouse_tui.protocol.json_form import preview_json_reply
from drafthouse_tui.protocol.moves import Answer, Assume, Garbled, NewPoint, Stance
from drafthouse_tui.protocol.parsing.scanner import Scanner
from drafthouse_tui.protocol.repair import join_repair, start_over
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.spec.editing.edits import Edit

LONG = 200_000
MANY = 30_000


def run_of(mark, length=LONG):
    return mark * length


@pytest.mark.parametrize("mark", "_*` [(1<>#\"':-")
def test_a_long_run_of_one_mark_in_a_title(mark):
    title = f"a{run_of(mark)}b"
    (from_markdown,) = read_reply(f"### {title}\nLOCATION: §1\n")
    (from_json,) = preview_json_reply(json.dumps({"points": [{"title": title, "scope": title}]}))
    assert from_markdown.title == from_json.title == " ".join(title.split())


def test_a_long_remark_beside_a_verdict():
    remark = f"a{run_of('<')}b"
    assert read_reply(f"### R1-01: FIXED, {remark}") == [Answer("R1-01", Stance.FIXED, remark)]


def test_a_choice_with_many_open_brackets():
    choice = run_of("(for ") + "it"
    assert read_reply(f"DECIDES: {choice}") == [Assume(choice)]


def test_a_fence_with_a_long_run_of_colons():
    assert read_reply(f"```\nPRIORITY{run_of(':')}\n```\n") == []


def test_many_blank_lines_after_fenced_json():
    reply = '```json\n{"points": []}' + run_of("\n") + "ASSUMPTION: One bank."
    assert read_reply(reply) == [Assume("One bank.")]


def test_an_edit_with_many_closing_tags_in_the_text_to_find():
    old = run_of("the tag </replace>\n", MANY) + "end"
    (answer,) = read_reply(f"### R1-01: FIXED\n<find>\n{old}\n</find>\n<replace>\nb\n</replace>")
    assert answer.edits == (Edit(old, "b"),)


def test_a_long_outcome_line():
    assert read_choice(f"Because.\nOUTCOME: go{run_of('-')}on", ["go on"]).choice == "go on"


def test_many_answers_to_one_point():
    edits = [{"find": f"old {number}", "replace": ""} for number in range(MANY)]
    answers = [{"id": "R1-01", "edits": [edit]} for edit in edits]
    (answer,) = read_reply(json.dumps({"answers": answers}))
    assert len(answer.edits) == MANY


def test_many_points_in_a_reply_and_in_its_repair():
    first = [NewPoint(f"First {number}") for number in range(MANY)]
    repair = [NewPoint(f"Second {number}") for number in range(MANY)]
    assert join_repair(first, repair + first, []) == first + repair


@pytest.mark.parametrize(("number", "still_unread"), [(200, 0), (201, 201)])
def test_too_many_unreadable_points_stay_reported(number, still_unread):
    unread = [Garbled("It is fenced.", 1, f"Fault {index}.") for index in range(number)]
    repair = [NewPoint(f"Fault {index}.", priority=Priority.LOW) for index in range(number)]
    assert len(start_over(unread, repair)) == number + still_unread


def test_a_reply_without_notes_is_scanned_once(monkeypatch):
    chunks = []
    feed = Scanner.feed

    def counted_feed(scanner, chunk):
        chunks.append(chunk)
        return feed(scanner, chunk)

    monkeypatch.setattr(Scanner, "feed", counted_feed)
    assert len(read_reply("### A fault\nLOCATION: §1\nIt sends {}.\n")) == 1
    assert len(chunks) == 1
