"""Checks where the text that an edit looks for is found: once, and as whole words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.agents.rules.findings import Change
from drafthouse_tui.agents.rules.turns import as_edits
from drafthouse_tui.spec.document import Span, read_document
from drafthouse_tui.spec.editing.edits import Edit, EditError, apply_edits
from drafthouse_tui.spec.matching import exact_matches
from tests.support.documents import NESTED, edited


def applied(text, *edits, within=()):
    return apply_edits(read_document(text), [Edit(*pair) for pair in edits], within)


def test_an_edit_is_looked_for_in_its_evidence_first():
    document, (edit,) = applied(NESTED, ("notes.", "remarks."), within=["§2"])
    assert document.text == NESTED.replace("Server notes.", "Server remarks.")
    assert edit.section == "2. Server > Notes"
    assert edit.line == 19


def test_edits_ignore_wrapping_and_apply_in_order():
    document, _ = applied("one two\n  three\n", ("two three", "2 3"), ("one 2", "1 2"))
    assert document.text == "1 2 3\n"


@pytest.mark.parametrize(
    ("find", "problem"),
    [
        ("notes.", "more than once"),
        ("absent", "not in the spec"),
        (" \n", "empty"),
        ("a a", "more than"),
    ],
)
def test_an_edit_must_match_once(find, problem):
    with pytest.raises(EditError, match=f"edit 2 .*{problem}"):
        applied(NESTED + "a a a", ("Retry once.", "x"), (find, "y"))


def test_a_loose_match_keeps_the_indentation_of_the_spec():
    text = "```\nretry:\n  max: 1\n  wait: 2\n```\n"
    assert applied(text, ("max: 1\nwait: 2", "max: 1\nwait: 3"))[0].text == text.replace("2", "3")
    document, _ = applied("One\ntwo.\n", ("    One two.", "    One.\n\n    Two."))
    assert document.text == "One.\n\nTwo.\n"
    for flattened in (text, "max: 1\n\nwait: 2\n"):
        with pytest.raises(EditError, match="line breaks"):
            applied(flattened, ("max: 1 wait: 2", "max: 1 wait: 3"))


@pytest.mark.parametrize(
    ("longer", "find"),
    [
        *((longer, "5 s") for longer in ("15 s", "0.5 s", ".5 s", "-5 s", "5 seconds", "15\ns")),
        *((longer, "30") for longer in ("30.5", "1,300", "30,000", "12:30", "2030-01-30", "x30")),
        *((longer, "wait") for longer in ("max_wait", "wait__ms", "awaits", "wait\u0301")),
        ("non-blocking IO", "blocking IO"),
        ("30-second", "30"),
        ("read-only", "read"),
        ("can’t", "can"),
        ("таймауты", "таймаут"),
        ("重试15次", "5次"),
        ("重试１５次", "５次"),
    ],
)
def test_text_inside_a_longer_word_or_number_is_no_match(longer, find):
    with pytest.raises(EditError, match="inside a longer word"):
        edited(f"Use {longer} here.\n", find, "X")
    assert edited(f"Use {longer} or {find}.\n", find, "X") == f"Use {longer} or X.\n"


@pytest.mark.parametrize(
    "text", ["_{}_", "**{}**", "({})", "{}, 2", "'{}'", "超时{}秒", "รอ{}วินาที"]
)
def test_punctuation_and_scripts_without_spaces_end_a_word(text):
    assert edited(text.format("30"), "30", "60") == text.format("60")


@given(st.text("ab", max_size=30), st.text("ab", min_size=1, max_size=8))
def test_every_overlapping_occurrence_is_found(text, wanted):
    starts = [span.start for span in exact_matches(text, wanted, Span(0, len(text)))]
    assert starts == [start for start in range(len(text)) if text.startswith(wanted, start)]


@pytest.mark.parametrize(
    "text",
    [
        "Configuration the the parameters.\n\nConfiguration the the parameterisation.\n",
        "> 1,000.25 the the 1,000.25\n> 1,000.25 the the 1,000.25\n",
        "- maximum_wait the the\n  maximum_wait the the maximum_wait\n",
    ],
)
def test_the_edits_of_the_rules_are_whole_words_and_land_as_meant(text):
    starts = [start for start in range(len(text)) if text.startswith(" the the", start)]
    edits, wanted = as_edits(text, [Change(Span(start, start + 4), "") for start in starts])
    document, _ = apply_edits(read_document(text), [Edit(**edit) for edit in edits])
    assert document.text == wanted == text.replace("the the", "the")
