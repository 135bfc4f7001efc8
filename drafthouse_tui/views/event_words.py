"""Puts each kind of event into words, with one small function for each.

To add an event, register a function for it below. `tests/views/test_event_words.py` fails until
you do. The words go into `debate.md`, the prompts, the exports and the screen alike.
"""

from collections.abc import Iterable
from functools import singledispatch

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.vocabulary import (
    Advice,
    CallPurpose,
    CallResult,
    Convergence,
    Decision,
    EditSource,
    Headway,
    Pattern,
    Role,
    Status,
    Support,
)
from drafthouse_tui.models import FailureKind
from drafthouse_tui.text import count, dollars, one_line
from drafthouse_tui.views.costs import usage_words
from drafthouse_tui.views.facts import Fact, FactKind, Wording
from drafthouse_tui.views.terms import RECEPTIONS, RULING_VERBS, earlier_point_name, status_word

_ADVICE_VERBS = {
    Advice.OPTION: "recommends",
    Advice.FIX: "recommends a fix",
    Advice.DISMISS: "recommends dismissing it",
    Advice.SPLIT: "split",
    Advice.NO_VERDICT: "gave no recommendation",
}
_SUPPORT_VERBS = {
    Support.SUPPORTED: "the spec supports the claim",
    Support.CONTRADICTED: "the spec contradicts the claim",
    Support.UNSTATED: "the spec does not settle the claim",
    Support.NO_VERDICT: "could not check the claim",
}
_CONVERGENCE_VERBS = {
    Convergence.CONVERGED: "ended the debate as converged",
    Convergence.CONTINUE: "let the debate go on",
    Convergence.NO_VERDICT: "gave no verdict, so the debate goes on",
}
_EDIT_VERBS = {
    EditSource.EDITOR: "edited the spec",
    EditSource.ORIGINAL: "merged the original",
    EditSource.GIT: "edited the spec in git",
}
_HEADWAY_VERBS = {
    Headway.PARTLY_ANSWERED: "partly answered",
    Headway.CHANGED: "changed, not answered",
    Headway.UNTOUCHED: "not touched",
}
_CALL_VERBS = {
    CallResult.USED: "received",
    CallResult.HELD: "kept",
    CallResult.FAULTY: "has faults",
}
_PROPOSALS = {
    Decision.FIX: FactKind.PROPOSED_FIX,
    Decision.DISMISS: FactKind.PROPOSED_DISMISSAL,
    Decision.DEFER: FactKind.PROPOSED_DEFERRAL,
}
_LONGEST_SECTION_LIST = 300
_SHORT_COMMIT_LENGTH = 7


@singledispatch
def event_words(event: ev.BaseEvent) -> Wording:
    """Return an event in words, through the function that is registered for its class.

    Most code wants `entries.describe`, which also knows what the event did to its point.
    """
    return _name_only(event)


# What the reviewer and the implementer say about a point.


@event_words.register
def _raised(event: ev.Raised) -> Wording:
    facts = _without_blanks(
        (FactKind.LOCATION, event.location),
        (FactKind.SCOPE, event.scope),
        (FactKind.DEPENDS_ON, ", ".join(event.depends)),
        (FactKind.FROM_QUESTION, event.from_question),
        (FactKind.CARRIED_FROM, event.carried_from),
        *[(FactKind.QUOTE, quote) for quote in event.quotes],
    )
    if not event.grounded:
        problem = "a quote was not in the spec when this point was raised"
        facts += (Fact(FactKind.NOT_GROUNDED, problem),)
    return Wording("carried over" if event.carried_from else "raised", event.body, facts)


@event_words.register
def _fix_attempt(fix: ev.FixAttempt) -> Wording:
    abbreviation = ""
    if fix.is_unchecked:
        verb = "fix not checked"
    elif fix.is_held_back:
        verb = "fix held back"
    elif isinstance(fix, ev.Qualified):
        verb = "qualified" if fix.proven else "qualified, with no change"
        abbreviation = "qualified"
    else:
        verb = "fixed" if fix.proven else "fix not proven"
    return Wording(verb, fix.rationale, _facts_of_fix(fix), fix.diff, abbreviation)


@event_words.register
def _revised(event: ev.Revised) -> Wording:
    return Wording("changed by the author", "", _facts_of_fix(event), event.diff, "changed")


def _facts_of_fix(fix: ev.FixAttempt) -> tuple[Fact, ...]:
    facts = []
    for claim in fix.evidence:
        verdict = claim.verdict.replace("_", " ")
        facts.append(Fact(FactKind.EVIDENCE, f"{claim.location}: {verdict}"))
    if fix.relies_on:
        facts.append(Fact(FactKind.RELIES_ON, "the edits of " + ", ".join(fix.relies_on)))
    if fix.undoes and fix.proven:
        facts.append(Fact(FactKind.TAKES_BACK, f"the fix for {fix.undoes}"))
    if fix.fault:
        kind = FactKind.HELD_BACK if fix.is_held_back else FactKind.NOT_PROVEN
        facts.append(Fact(kind, fix.fault))
    return (*facts, *_facts(FactKind.DECIDES, fix.decides))


@event_words.register
def _rejected(event: ev.Rejected) -> Wording:
    return Wording("rejected", event.rationale)


@event_words.register
def _escalated(event: ev.Escalated) -> Wording:
    verb = "flagged" if event.role is Role.PERSON else "escalated"
    body = event.rationale or event.ask
    facts = [] if event.ask in body else [Fact(FactKind.ASKS_FOR, event.ask)]
    facts += [Fact(FactKind.OPTION, text, number) for number, text in enumerate(event.options, 1)]
    return Wording(verb, body, (*facts, *_facts(FactKind.DECIDES, event.decides)))


@event_words.register
def _confirmation(event: ev.Confirmation) -> Wording:
    if event.headway:
        verb = _HEADWAY_VERBS[event.headway]
        # A tally parts its entries with commas.
        abbreviation = "not answered" if event.headway is Headway.CHANGED else ""
        return Wording(verb, event.reason, diff=event.diff, abbreviation=abbreviation)
    verb = status_word(Status(event.verdict))
    return Wording(verb, event.reason, _facts(FactKind.DECIDES, event.decides))


@event_words.register
def _question_added(event: ev.QuestionAdded) -> Wording:
    return Wording("also asks", event.text)


# What the person does to a point.


@event_words.register
def _ruling(event: ev.Ruling) -> Wording:
    return Wording(RULING_VERBS[event.decision], event.text)


@event_words.register
def _choices_confirmed(event: ev.ChoicesConfirmed) -> Wording:
    return Wording("confirmed", facts=_facts(FactKind.CONFIRMED_CHOICE, event.choices))


@event_words.register
def _taken_back(_event: ev.TakenBack) -> Wording:
    return Wording("decision taken back", abbreviation="taken back")


@event_words.register
def _comment(event: ev.Comment) -> Wording:
    return Wording("commented", event.text)


@event_words.register
def _reprioritised(event: ev.Reprioritised) -> Wording:
    return Wording(f"reprioritised to {event.priority}")


@event_words.register
def _reopened(event: ev.Reopened) -> Wording:
    return Wording("reopened", event.reason)


@event_words.register
def _reverted(event: ev.Reverted) -> Wording:
    return Wording("fix reverted", diff=event.diff)


@event_words.register
def _handed_off(event: ev.HandedOff) -> Wording:
    return Wording("handed off", event.response, (Fact(FactKind.HANDED_TO, event.destination),))


@event_words.register
def _curated(event: ev.Curated) -> Wording:
    what = "follow-up" if event.follow_up else "comment"
    return Wording(f"{what} kept" if event.kept else f"{what} dropped")


@event_words.register
def _reworded(event: ev.Reworded) -> Wording:
    if not event.text:
        return Wording("rewording taken back")
    return Wording("reworded for the author", event.text, abbreviation="reworded")


@event_words.register
def _posted(event: ev.Posted) -> Wording:
    verb = "posted" if event.submitted else "posted as pending"
    return Wording(verb, facts=(Fact(FactKind.HANDED_TO, event.url),))


# What DraftHouse notices about a point.


@event_words.register
def _author_replied(event: ev.AuthorReplied) -> Wording:
    author = Fact(FactKind.ORIGIN, event.author)
    return Wording("the author replied", event.text, (author,), abbreviation="replied to")


@event_words.register
def _fix_disturbed(event: ev.FixDisturbed) -> Wording:
    cause = f"the fix for {event.by}" if event.by else "a person's edit"
    if event.gone:
        verb = "fix taken back"
        kind = FactKind.TAKEN_BACK_BY
    else:
        verb = "to be checked again"
        kind = FactKind.CHANGED_BY
    return Wording(verb, facts=(Fact(kind, cause),), diff=event.diff)


@event_words.register
def _repeated(event: ev.Repeated) -> Wording:
    repeats = Fact(FactKind.REPEATS, earlier_point_name(event) + _in_file(event))
    return Wording(f"already {RULING_VERBS[event.decision]}", event.text, (repeats,))


@event_words.register
def _resembles(event: ev.Resembles) -> Wording:
    name = earlier_point_name(event) + _in_file(event)
    point = Fact(FactKind.LOOKS_LIKE, f'{name}, "{event.title}"')
    ruling = Fact(FactKind.EARLIER_RULING, f"{RULING_VERBS[event.decision]}. {event.text}".strip())
    return Wording("like an earlier ruling", facts=(point, ruling))


def _in_file(event: ev.Repeated | ev.Resembles | ev.Precedent) -> str:
    return f", in the file {event.file}" if event.file else ""


@event_words.register
def _linked(event: ev.Linked) -> Wording:
    reason = Fact(FactKind.LINK_REASON, event.reason)
    return Wording(f"{event.id} looks the same as {event.same_as}", facts=(reason,))


# What the judge and the supervisor say.


@event_words.register
def _recommended(event: ev.Recommended) -> Wording:
    # The judge is asked twice, with the two sides in either order.
    both_orders = [FactKind.FIRST_ORDER, FactKind.SECOND_ORDER]
    kinds = both_orders if len(event.reasons) == len(both_orders) else [FactKind.WHY]
    facts = tuple(Fact(kind, reason) for kind, reason in zip(kinds, event.reasons, strict=False))
    return Wording(_ADVICE_VERBS[event.advice], event.option, facts)


@event_words.register
def _claim_checked(event: ev.ClaimChecked) -> Wording:
    return Wording(_SUPPORT_VERBS[event.support], event.text, (Fact(FactKind.CLAIM, event.claim),))


@event_words.register
def _judged(event: ev.Judged) -> Wording:
    return Wording(_CONVERGENCE_VERBS[event.verdict], event.reason)


@event_words.register
def _routed(event: ev.Routed) -> Wording:
    name = "the implementer" if event.next_seat is None else f"reviewer {event.next_seat}"
    verb = f"{name} goes next"
    if event.fallback:
        verb += " by the fixed order"
    return Wording(verb, event.reason)


# The person's questions.


@event_words.register
def _asked(event: ev.Asked) -> Wording:
    facts = _without_blanks(
        (FactKind.ABOUT, event.about),
        (FactKind.FOLLOWS, event.follows),
        (FactKind.LOCATION, event.location),
        (FactKind.QUOTE, event.quote),
    )
    return Wording("asked", event.text, facts)


@event_words.register
def _answered(event: ev.Answered) -> Wording:
    facts = _without_blanks((_PROPOSALS[event.decision], event.proposal))
    return Wording(RECEPTIONS[event.outcome], event.text, facts)


@event_words.register
def _unanswered(event: ev.Unanswered) -> Wording:
    return Wording("no answer", event.message)


# What the person does to the review as a whole.


@event_words.register
def _configured(event: ev.Configured) -> Wording:
    facts = [Fact(FactKind.SPEC, event.spec_name)]
    if event.pattern is not Pattern.DEBATE:
        facts.append(Fact(FactKind.PATTERN, str(event.pattern)))
    facts += _reviewer_facts(event)
    facts += _without_blanks(
        (FactKind.IMPLEMENTER, event.implementer),
        (FactKind.SUPERVISOR, event.supervisor),
        (FactKind.JUDGE, event.judge),
    )
    rounds = (
        "the author makes the changes" if event.author_revises else count(event.rounds, "round")
    )
    limits = f"{rounds}; {event.fail_on} and above blocks"
    if event.budget_usd is not None:
        limits += f"; budget {dollars(event.budget_usd)}"
    return Wording("settings", facts=(*facts, Fact(FactKind.LIMITS, limits)))


def _reviewer_facts(settings: ev.Configured) -> list[Fact]:
    """Name each reviewer's agent and lenses. Reviewers are numbered only if there are several."""
    lenses_by_seat = dict(enumerate(settings.lenses, 1))
    facts = []
    for seat, agent in enumerate(settings.reviewers, 1):
        text = agent
        if lenses := lenses_by_seat.get(seat):
            text += f" ({', '.join(lenses)})"
        number = seat if len(settings.reviewers) > 1 else None
        facts.append(Fact(FactKind.REVIEWER, text, number))
    return facts


@event_words.register
def _edited(event: ev.Edited) -> Wording:
    sections = ", ".join(dict.fromkeys(edit.section for edit in event.edits))
    facts = []
    if sections:
        facts.append(Fact(FactKind.SECTIONS, one_line(sections, _LONGEST_SECTION_LIST)))
    if event.reference:
        facts.append(Fact(FactKind.ORIGIN, event.reference))
    verb = f"took in draft {event.draft}" if event.draft else _EDIT_VERBS[event.source]
    return Wording(verb, facts=tuple(facts), diff=event.diff)


@event_words.register
def _steered(event: ev.Steered) -> Wording:
    return Wording("note for the next turn", event.text)


@event_words.register
def _applied(event: ev.Applied) -> Wording:
    facts = []
    if event.points:
        facts.append(Fact(FactKind.APPLIED, ", ".join(event.points)))
    if event.left_out:
        facts.append(Fact(FactKind.LEFT_OUT, ", ".join(event.left_out)))
    return Wording("applied to the original", facts=tuple(facts))


@event_words.register
def _apply_undone(_event: ev.ApplyUndone) -> Wording:
    return Wording("took the last apply back")


@event_words.register
def _precedent(event: ev.Precedent) -> Wording:
    name = f"{event.point} of review {event.review}{_in_file(event)}"
    point = Fact(FactKind.EARLIER_POINT, f"{event.title} ({name})")
    return Wording(f"earlier {RULING_VERBS[event.decision]}", event.text, (point,))


@event_words.register
def _forked(event: ev.Forked) -> Wording:
    commit = event.commit[:_SHORT_COMMIT_LENGTH]
    return Wording("forked", facts=(Fact(FactKind.ORIGIN, f"{event.parent}, at commit {commit}"),))


# What an agent says beside its moves.


@event_words.register
def _set_aside(event: ev.SetAside) -> Wording:
    return Wording("set aside", event.text)


@event_words.register
def _assumption(event: ev.Assumption) -> Wording:
    return Wording("assumption", event.text)


@event_words.register
def _settled_decision(event: ev.SettledDecision) -> Wording:
    return Wording("settled", event.text, _without_blanks((FactKind.ORIGIN, event.from_issue)))


@event_words.register
def _noted(event: ev.Noted) -> Wording:
    return Wording("notes", event.text)


@event_words.register
def _memo(event: ev.Memo) -> Wording:
    return Wording("memo", event.text)


@event_words.register
def _round_signal(event: ev.RoundSignal) -> Wording:
    return Wording(f"signal {event.signal}", event.description)


# The running of the review.


@event_words.register
def _schema_version(event: ev.SchemaVersion) -> Wording:
    return Wording(f"record format {event.version}")


@event_words.register
def _call_ended(call: ev.CallEnded) -> Wording:
    noun = "repair" if call.purpose is CallPurpose.REPAIR else "reply"
    verb = _CALL_VERBS.get(call.result, call.result)
    facts = _facts(FactKind.FAULT, call.faults)
    if call.usage.input_tokens:
        facts += (Fact(FactKind.USAGE, usage_words(call.usage)),)
    return Wording(f"{noun} {verb}", facts=facts)


@event_words.register
def _turn_failed(event: ev.TurnFailed) -> Wording:
    if event.is_absence:
        return Wording("turn waits", "The coding agent that has this seat has not taken it yet.")
    verb = "turn interrupted" if event.kind is FailureKind.INTERRUPTED else "turn failed"
    return Wording(verb, event.message)


@event_words.register
def _stopped(event: ev.Stopped) -> Wording:
    return Wording(f"stopped: {event.outcome}", event.reason)


@event_words.register(ev.TurnCompleted)
@event_words.register(ev.Unreadable)
def _name_only(event: ev.BaseEvent) -> Wording:
    return Wording(event.event.replace("_", " "))


def _facts(kind: FactKind, texts: Iterable[str]) -> tuple[Fact, ...]:
    return tuple(Fact(kind, text) for text in texts)


def _without_blanks(*pairs: tuple[FactKind, str | None]) -> tuple[Fact, ...]:
    return tuple(Fact(kind, text) for kind, text in pairs if text)
