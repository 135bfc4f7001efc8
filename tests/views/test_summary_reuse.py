"""`summary.md` words only the points that have changed, and that never alters its text."""

from datetime import UTC, datetime

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import Decision, Priority, Role
from drafthouse_tui.views import markdown
from drafthouse_tui.views.remarks import GIVEN_UP


def draft_with_points(number, title="A fault"):
    draft = Draft(State(), "", Role.PERSON, "you", 1, datetime(2026, 1, 1, tzinfo=UTC))
    for index in range(1, number + 1):
        draft.add(ev.Raised(**draft.stamp(), id=f"R1-{index:02}", title=title))
    return draft


def test_only_the_thread_that_grew_is_described_again(monkeypatch):
    draft = draft_with_points(20)
    markdown.render_summary(draft.state)
    described = []
    describe = markdown.describe

    def counting_describe(entry):
        described.append(entry.id)
        return describe(entry)

    monkeypatch.setattr(markdown, "describe", counting_describe)
    draft.add(ev.Comment(**draft.stamp(), id="R1-07", text="Why so?"))
    assert "> Why so?" in markdown.render_summary(draft.state)
    assert described == ["R1-07", "R1-07.2"]


def test_a_point_of_another_review_with_the_same_id_is_not_reused():
    markdown.render_summary(draft_with_points(1, "First").state)
    assert "Second" in markdown.render_summary(draft_with_points(1, "Second").state)


def test_new_settings_change_what_is_said_of_an_unchanged_point():
    draft = draft_with_points(1)
    draft.add(ev.Ruling(**draft.stamp(), id="R1-01", decision=Decision.DISMISS))
    assert GIVEN_UP in markdown.render_summary(draft.state)
    draft.add(
        ev.Configured(
            **draft.stamp(),
            spec_name="spec",
            reviewers=("agent",),
            implementer="agent",
            rounds=3,
            fail_on=Priority.HIGH,
        )
    )
    assert GIVEN_UP not in markdown.render_summary(draft.state)
