"""Drives the pure core with events alone: legal ones, and any others."""

import dataclasses
from datetime import UTC, datetime
from functools import reduce
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold import apply_event, empty_state, fold
from drafthouse_tui.debate.jsonl import dump_events, load_events
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.debate.vocabulary import Decision, Priority, Role, Signal, Status, Verdict
from drafthouse_tui.models import FailureKind
from drafthouse_tui.views.markdown import render_entries, render_summary

NOW = datetime(2026, 1, 1, tzinfo=UTC)
REVIEWER = Role.REVIEWER
IMPLEMENTER = Role.IMPLEMENTER
PERSON = Role.PERSON
PROVEN = {"evidence": [{"location": "§1", "verdict": "changed"}]}
MOVES = {
    "fix": (IMPLEMENTER, ev.Fixed, PROVEN),
    "unproven": (IMPLEMENTER, ev.Fixed, {"evidence": [{"location": "§1", "verdict": "unchanged"}]}),
    "undo": (IMPLEMENTER, ev.Fixed, PROVEN | {"undoes": "R1-09"}),
    "qualify": (IMPLEMENTER, ev.Qualified, PROVEN),
    "quibble": (IMPLEMENTER, ev.Qualified, {}),
    "reject": (IMPLEMENTER, ev.Rejected, {}),
    "escalate": (IMPLEMENTER, ev.Escalated, {}),
    "resolve": (REVIEWER, ev.Confirmation, {"verdict": "resolved"}),
    "accept": (REVIEWER, ev.Confirmation, {"verdict": "accepted"}),
    "contest": (REVIEWER, ev.Confirmation, {"verdict": "contested"}),
    "self-approve": (IMPLEMENTER, ev.Confirmation, {"verdict": "resolved"}),
    "agent-rules": (REVIEWER, ev.Ruling, {"decision": "dismiss"}),
    "flag": (PERSON, ev.Escalated, {}),
    "rule": (PERSON, ev.Ruling, {"decision": "fix"}),
    "dismiss": (PERSON, ev.Ruling, {"decision": "dismiss"}),
    "defer": (PERSON, ev.Ruling, {"decision": "defer"}),
    "reopen": (PERSON, ev.Reopened, {}),
    "comment": (PERSON, ev.Comment, {"text": "Hm."}),
    "demote": (PERSON, ev.Reprioritised, {"priority": "LOW"}),
}


def after(moves, priority="HIGH", rounds=3):
    """Return the state after one point is raised, and each move is made in a turn of its own."""
    draft = Draft(empty_state(), "", REVIEWER, "agent", 1, NOW)
    draft.add(
        ev.Configured(
            **draft.stamp(),
            spec_name="s",
            reviewers=["a"],
            implementer="a",
            rounds=rounds,
            fail_on="MEDIUM",
        )
    )
    draft.add(ev.Raised(**draft.stamp(), id="R1-01", title="T", priority=priority))
    draft.add(ev.TurnCompleted(**draft.stamp(), seen_seq=0))
    for name in moves.split():
        draft.role, kind, fields = MOVES[name]
        draft.round = draft.state.implementer_turns + 1
        seen = draft.state.seq
        draft.add(kind(**draft.stamp(), id="R1-01", **fields))
        if draft.role is not PERSON:
            draft.add(ev.TurnCompleted(**draft.stamp(), seen_seq=seen))
    return draft.state


@pytest.mark.parametrize(
    ("moves", "status", "warnings"),
    [
        ("fix", "addressed", 0),
        ("fix resolve", "resolved", 0),
        ("fix accept", "resolved", 0),
        ("reject resolve", "accepted", 0),
        ("qualify", "addressed", 0),
        ("quibble", "disputed", 0),
        ("unproven", "open", 0),
        ("unproven unproven", "flagged", 0),
        ("unproven unproven rule unproven", "open", 0),
        ("fix contest", "contested", 0),
        ("fix contest reject contest", "flagged", 0),
        ("fix contest reject contest rule fix contest", "contested", 0),
        ("undo", "flagged", 0),
        ("undo rule undo", "addressed", 0),
        ("escalate rule quibble", "open", 0),
        ("escalate rule escalate", "flagged", 0),
        ("escalate defer", "deferred", 0),
        ("fix resolve flag", "flagged", 0),
        ("dismiss reopen reject", "disputed", 0),
        ("comment demote", "open", 0),
        ("resolve", "open", 1),
        ("unproven resolve", "open", 1),
        ("fix self-approve", "addressed", 1),
        ("escalate fix", "flagged", 1),
        ("escalate agent-rules", "flagged", 1),
        ("rule reject", "open", 1),
        ("dismiss escalate contest fix", "dismissed", 3),
    ],
)
def test_point_rules(moves, status, warnings):
    state = after(moves)
    assert state.points["R1-01"].status == status
    assert len(state.warnings) == warnings


@pytest.mark.parametrize(
    ("moves", "settings", "due", "outcome"),
    [
        ("", {}, (IMPLEMENTER, 1), "incomplete"),
        ("", {"rounds": 0}, None, "unresolved"),
        ("", {"priority": "LOW"}, (IMPLEMENTER, 1), "incomplete"),
        ("fix", {"rounds": 1}, (REVIEWER, 2), "incomplete"),
        ("fix contest", {"rounds": 1}, None, "unresolved"),
        ("fix contest", {"priority": "LOW"}, None, "clean"),
        ("fix contest demote", {}, None, "clean"),
        ("unproven", {}, (IMPLEMENTER, 2), "incomplete"),
        ("escalate", {}, None, "needs_human"),
        ("escalate", {"priority": "LOW"}, None, "clean"),
        ("flag", {"priority": "LOW"}, None, "needs_human"),
        ("escalate rule", {"rounds": 1}, (IMPLEMENTER, 2), "incomplete"),
        ("escalate rule fix", {"rounds": 1}, (REVIEWER, 3), "incomplete"),
        ("escalate rule unproven", {"rounds": 1}, None, "unresolved"),
        ("fix resolve reopen", {"rounds": 1}, (IMPLEMENTER, 2), "incomplete"),
        ("fix dismiss", {}, None, "clean"),
    ],
)
def test_stop_rule(moves, settings, due, outcome):
    state = after(moves, **settings)
    turn = next_turn(state)
    role_and_round = (turn.role, turn.round) if turn else None
    assert role_and_round == due
    assert standing(state).outcome == outcome


def test_a_point_raised_by_a_person_earns_a_turn_past_the_cap():
    draft = Draft(after("", rounds=0), "", PERSON, "me", 1, NOW)
    draft.add(ev.Raised(**draft.stamp(), id="R1-02", title="Mine", priority="LOW"))
    assert next_turn(draft.state).owed == ("R1-02",)


def test_entries_have_stable_ids_and_speech_acts():
    thread = after("fix contest escalate rule qualify resolve").points["R1-01"].thread
    assert [entry.id for entry in thread] == ["R1-01", *(f"R1-01.{n}" for n in range(2, 8))]
    acts = ["QUERY", "RESPONSE", "DECLINE", "HANDOFF", "EVENT", "RESPONSE", "DONE"]
    assert [entry.event.speech_act for entry in thread] == acts


def test_state_cannot_be_changed():
    state = after("fix")
    with pytest.raises(TypeError):
        state.points["R1-02"] = None
    with pytest.raises(dataclasses.FrozenInstanceError):
        state.points["R1-01"].status = Status.RESOLVED
    with pytest.raises(ValueError, match="frozen"):
        state.points["R1-01"].raised.title = "x"


def test_a_new_state_inherits_nothing_that_the_one_before_had_worked_out():
    state = after("fix")
    assert len(state.unfinished) == 1
    draft = Draft(state, "", PERSON, "me", 1, NOW)
    draft.add(ev.Ruling(**draft.stamp(), id="R1-01", decision="dismiss"))
    assert len(draft.state.unfinished) == 0
    assert len(state.unfinished) == 1


def test_a_failure_with_no_turn_due_counts_only_if_its_source_says_so():
    outcomes = []
    for kind in (ev.TurnFailed, ev.TurnBrokenOff):
        draft = Draft(after("fix resolve"), "", REVIEWER, "agent", 2, NOW)
        draft.add(kind(**draft.stamp(), kind=FailureKind.PROCESS, message="It crashed."))
        outcomes.append(standing(draft.state).outcome)
    assert outcomes == ["clean", "incomplete"]


def test_unchecked_evidence_counts_only_if_its_source_vouches_for_it():
    unchecked = [{"location": "§1", "verdict": "unchecked"}]
    draft = Draft(after(""), "", IMPLEMENTER, "agent", 1, NOW)
    draft.add(ev.Fixed(**draft.stamp(), id="R1-01", evidence=unchecked))
    assert draft.state.points["R1-01"].status == "open"
    assert model_notice(draft.state) is None
    draft.add(ev.FixedOnTrust(**draft.stamp(), id="R1-01", evidence=unchecked, caveat="Mind."))
    assert draft.state.points["R1-01"].status == "addressed"
    assert model_notice(draft.state) == "Mind."


def test_a_line_that_is_no_known_event_becomes_a_warning():
    lines = '{"event": "from_the_future"}\nnot json\n{"event": "memo"}\n'
    state, _ = fold(empty_state(), load_events(lines))
    assert len(state.warnings) == 3
    assert "unknown event 'from_the_future'" in render_summary(state)


def events_of(kind, /, **fields):
    stamps = {"seq": st.integers(-1, 50), "round": st.integers(0, 4), "role": st.sampled_from(Role)}
    return st.builds(kind, actor=st.just("a"), time=st.just(NOW), **stamps, **fields)


def exactly(fields):
    return {name: st.just(value) for name, value in fields.items()}


IDS = st.sampled_from(["R1-01", "R1-02", "?"])
TEXT = st.text(max_size=12)
EVENTS = st.lists(
    st.one_of(
        events_of(ev.Raised, id=IDS, title=TEXT, body=TEXT, priority=st.sampled_from(Priority)),
        *(events_of(kind, id=IDS, **exactly(fields)) for _, kind, fields in MOVES.values()),
        events_of(ev.Confirmation, id=IDS, verdict=st.sampled_from(Verdict), reason=TEXT),
        events_of(ev.Ruling, id=IDS, decision=st.sampled_from(Decision), text=TEXT),
        events_of(ev.SetAside, id=st.none() | IDS, reason=TEXT),
        *(events_of(kind, text=TEXT) for kind in (ev.Memo, ev.Assumption, ev.SettledDecision)),
        events_of(ev.RoundSignal, signal=st.sampled_from(Signal)),
        events_of(ev.TurnCompleted, seen_seq=st.integers(0, 50)),
        events_of(ev.TurnFailed, kind=st.sampled_from(FailureKind), message=TEXT),
        events_of(ev.SchemaVersion, version=st.integers(0, 2)),
    ),
    min_size=10,
    max_size=40,
)


@given(EVENTS, st.lists(TEXT, max_size=3))
def test_the_fold_never_raises_and_accounts_for_every_event(events, junk):
    everything = load_events(dump_events(events) + "".join(f"{line}\n" for line in junk))
    state, entries = fold(after("fix"), everything)
    assert [entry.event for entry in entries] == everything
    assert render_entries(entries).count('<a id="') == len(entries)
    assert standing(state).outcome in render_summary(state)


@given(EVENTS, st.integers(0, 40))
def test_folding_in_parts_equals_folding_the_stored_whole(events, cut):
    first, early = fold(after(""), events[:cut])
    state, late = fold(first, events[cut:])
    whole, entries = fold(after(""), load_events(dump_events(events)))
    assert state == whole == reduce(apply_event, events, after(""))
    assert render_summary(state) == render_summary(whole)
    assert render_entries(early) + render_entries(late) == render_entries(entries)


@given(st.lists(st.sampled_from(list(MOVES)), max_size=12))
def test_resolved_always_means_a_proven_fix_and_then_a_reviewer(moves):
    thread = [entry for entry in after(" ".join(moves)).points["R1-01"].thread if not entry.warning]
    changes = [new for old, new in pairwise(thread) if new.status != old.status]
    for index, entry in enumerate(changes):
        if entry.status is Status.RESOLVED:
            assert entry.event.role is REVIEWER
            assert changes[index - 1].event.proven
