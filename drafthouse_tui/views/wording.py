"""Entries and points in words. The record, the summary, the prompts and the screen all use the same ones."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import AuthorChoice, Entry, Point, State
from drafthouse_tui.debate.vocabulary import (
    Advice,
    CallPurpose,
    CallResult,
    Convergence,
    Decision,
    EditSource,
    FlagCause,
    Pattern,
    Reception,
    Role,
    Status,
    Support,
    Verdict,
)
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.text import count, dollars, one_line, short_count

GLYPHS = {
    Status.OPEN: "○",
    Status.CONTESTED: "✗",
    Status.ADDRESSED: "◐",
    Status.DISPUTED: "◑",
    Status.FLAGGED: "⚑",
    Status.RESOLVED: "✓",
    Status.ACCEPTED: "≈",
    Status.DISMISSED: "⊘",
    Status.DEFERRED: "»",
}
FLAG_REASONS = {
    FlagCause.ESCALATED: "an agent asked for your decision",
    FlagCause.PERSON: "you flagged it",
    FlagCause.CONTESTED_TWICE: "the reviewer has contested it twice",
    FlagCause.UNPROVEN_TWICE: "two fixes could not be proven",
    FlagCause.UNDOES_A_FIX: "its fix would take back an earlier fix",
    FlagCause.REVERTED: "you reverted its fix",
    FlagCause.FIX_GONE: "your change took away its fix",
    FlagCause.FIX_TAKEN_BACK: "a later fix took its fix back",
    FlagCause.AGAINST_A_RULING: "the agents may be going against an earlier ruling of yours",
}
RECEPTIONS = {
    Reception.AGREE: "agrees",
    Reception.QUALIFY: "agrees in part",
    Reception.DECLINE: "declines",
}
_ADVICE = {
    Advice.OPTION: "recommends",
    Advice.FIX: "recommends a fix",
    Advice.DISMISS: "recommends dismissing it",
    Advice.SPLIT: "split",
    Advice.NO_VERDICT: "gave no recommendation",
}
_SUPPORT = {
    Support.SUPPORTED: "the spec supports the claim",
    Support.CONTRADICTED: "the spec contradicts the claim",
    Support.UNSTATED: "the spec does not settle the claim",
    Support.NO_VERDICT: "could not check the claim",
}
_CONVERGENCE = {
    Convergence.CONVERGED: "ended the debate as converged",
    Convergence.CONTINUE: "let the debate go on",
    Convergence.NO_VERDICT: "gave no verdict, so the debate goes on",
}
CHOICES_HEADING = "Choices made for you"
GIVEN_UP = "A blocker, given up with no change to the text."
_EDITS = {
    EditSource.EDITOR: "edited the spec",
    EditSource.ORIGINAL: "merged the original",
    EditSource.GIT: "edited the spec in git",
}
_WORTH_NAMING = (
    ev.QuestionEvent,
    ev.Edited,
    ev.Steered,
    ev.Forked,
    ev.Applied,
    ev.ApplyUndone,
    ev.Judged,
    ev.Routed,
)
_RULINGS = {Decision.FIX: "ruled: fix", Decision.DISMISS: "dismissed", Decision.DEFER: "deferred"}


@dataclass(frozen=True)
class Wording:
    """Any of these may hold outside text."""

    verb: str
    body: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    """Labels and values."""
    diff: str = ""


def describe(entry: Entry) -> Wording:
    event = entry.event
    wording = (
        _describe_move(event, entry.status)
        if isinstance(event, ev.PointEvent)
        else _describe_note(event)
    )
    if entry.warning:
        return Wording("set aside", wording.body, (("Why", entry.warning),))
    if entry.flagged_for and not isinstance(event, ev.Escalated | ev.Reverted):
        flagged = ("Flagged", FLAG_REASONS[entry.flagged_for])
        return Wording(wording.verb, wording.body, (*wording.facts, flagged), wording.diff)
    return wording


def _describe_move(event: ev.PointEvent, status: Status | None) -> Wording:
    match event:
        case ev.Raised():
            return Wording("raised", event.body, _facts_of_raise(event))
        case ev.FixAttempt():
            return _describe_fix(event)
        case ev.Rejected():
            return Wording("rejected", event.rationale)
        case ev.Escalated():
            options = tuple(
                (f"Option {number}", option) for number, option in enumerate(event.options, 1)
            )
            facts = (*options, *_decided(event))
            return Wording(
                "flagged" if event.role is Role.PERSON else "escalated", event.rationale, facts
            )
        case ev.Confirmation():
            verb = "contested" if event.verdict is Verdict.CONTESTED else str(status)
            return Wording(verb, event.reason, _decided(event))
        case ev.ChoicesConfirmed():
            return Wording("confirmed", facts=tuple(("Choice", text) for text in event.choices))
        case ev.QuestionAdded():
            return Wording("also asks", event.text)
        case ev.FixDisturbed():
            by = f"the fix for {event.by}" if event.by else "a person's edit"
            if event.gone:
                return Wording("fix taken back", facts=(("By", by),), diff=event.diff)
            return Wording(
                "to be checked again", facts=(("Its fix was changed by", by),), diff=event.diff
            )
        case ev.Ruling():
            return Wording(_RULINGS[event.decision], event.text)
        case ev.Comment():
            return Wording("commented", event.text)
        case ev.Reprioritised():
            return Wording(f"reprioritised to {event.priority}")
        case ev.Reopened():
            return Wording("reopened", event.reason)
        case ev.Reverted():
            return Wording("fix reverted", diff=event.diff)
        case ev.Recommended():
            orders = (
                ("Asked one way", "Asked the other way") if len(event.reasons) == 2 else ("Why",)
            )
            return Wording(
                _ADVICE[event.advice], event.option, tuple(zip(orders, event.reasons, strict=False))
            )
        case ev.Repeated():
            return Wording(
                f"already {_RULINGS[event.decision]}",
                event.text,
                (("Repeats", _earlier_point(event)),),
            )
        case ev.Resembles():
            ruling = f"{_RULINGS[event.decision]}. {event.text}".strip()
            facts = (
                ("Looks like", f'{_earlier_point(event)}, "{event.title}"'),
                ("Which the person", ruling),
            )
            return Wording("like an earlier ruling", facts=facts)
        case ev.ClaimChecked():
            return Wording(_SUPPORT[event.support], event.text, (("Claim", event.claim),))
        case ev.HandedOff():
            return Wording("handed off", event.response, (("To", event.destination),))
    return Wording(event.event)


def _decided(event: ev.FixAttempt | ev.Confirmation | ev.Escalated) -> tuple[tuple[str, str], ...]:
    return tuple(("Decides", text) for text in event.decides)


def _earlier_point(link: ev.Repeated | ev.Resembles) -> str:
    return f"{link.point} of review {link.review}" if link.review else link.point


def _facts_of_raise(event: ev.Raised) -> tuple[tuple[str, str], ...]:
    facts = [
        ("Location", event.location),
        ("Scope", event.scope or ""),
        ("Depends on", ", ".join(event.depends)),
    ]
    facts += [("From question", event.from_question or "")]
    facts += [("Quote", quote) for quote in event.quotes]
    if not event.grounded:
        facts.append(("Not grounded", "a quote was not in the spec when this point was raised"))
    return tuple((label, value) for label, value in facts if value)


def _describe_fix(fix: ev.FixAttempt) -> Wording:
    facts = [
        ("Evidence", f"{claim.location}: {claim.verdict.replace('_', ' ')}")
        for claim in fix.evidence
    ]
    if fix.relies_on:
        facts.append(("Relies on", "the edits of " + ", ".join(fix.relies_on)))
    if fix.undoes and fix.proven:
        facts.append(("Takes back", f"the fix for {fix.undoes}"))
    if fix.fault:
        facts.append(("Held back" if fix.is_held_back else "Not proven", fix.fault))
    facts += _decided(fix)
    if fix.is_unchecked:
        verb = "fix not checked"
    elif fix.is_held_back:
        verb = "fix held back"
    elif isinstance(fix, ev.Qualified):
        verb = "qualified" if fix.proven else "qualified, with no change"
    else:
        verb = "fixed" if fix.proven else "fix not proven"
    return Wording(verb, fix.rationale, tuple(facts), fix.diff)


def _describe_note(event: ev.BaseEvent) -> Wording:
    match event:
        case ev.SchemaVersion():
            return Wording(f"record format {event.version}")
        case ev.Configured():
            agents = _agents(event)
            limits = f"{count(event.rounds, 'round')}; {event.fail_on} and above blocks"
            limits += "" if event.budget_usd is None else f"; budget {dollars(event.budget_usd)}"
            return Wording(
                "settings", facts=(("Spec", event.spec_name), *agents, ("Limits", limits))
            )
        case ev.SetAside():
            return Wording("set aside", event.text)
        case ev.Assumption():
            return Wording("assumption", event.text)
        case ev.Edited():
            sections = ", ".join(dict.fromkeys(edit.section for edit in event.edits))
            return Wording(
                _EDITS[event.source],
                facts=(("In", one_line(sections, 300)),) * bool(sections),
                diff=event.diff,
            )
        case ev.Linked():
            return Wording(
                f"{event.id} looks the same as {event.same_as}", facts=(("Because", event.reason),)
            )
        case ev.Judged():
            return Wording(_CONVERGENCE[event.verdict], event.reason)
        case ev.Routed():
            name = "the implementer" if event.next_seat is None else f"reviewer {event.next_seat}"
            return Wording(
                f"{name} goes next" + " by the fixed order" * event.fallback, event.reason
            )
        case ev.Steered():
            return Wording("note for the next turn", event.text)
        case ev.Asked():
            facts = (("Location", event.location), ("Quote", event.quote))
            return Wording("asked", event.text, tuple(fact for fact in facts if fact[1]))
        case ev.Answered():
            return Wording(RECEPTIONS[event.outcome], event.text)
        case ev.Unanswered():
            return Wording("no answer", event.message)
        case ev.Applied():
            lists = (("Fixes", event.points), ("Left out", event.left_out))
            return Wording(
                "applied to the original",
                facts=tuple((label, ", ".join(ids)) for label, ids in lists if ids),
            )
        case ev.ApplyUndone():
            return Wording("took the last apply back")
        case ev.Precedent():
            about = f"{event.title} ({event.point} of review {event.review})"
            return Wording(f"earlier {_RULINGS[event.decision]}", event.text, (("Point", about),))
        case ev.Forked():
            return Wording(
                "forked", facts=(("From", f"{event.parent}, at commit {event.commit[:7]}"),)
            )
        case ev.SettledDecision():
            return Wording(
                "settled", event.text, (("From", event.from_issue),) if event.from_issue else ()
            )
        case ev.Noted():
            return Wording("notes", event.text)
        case ev.Memo():
            return Wording("memo", event.text)
        case ev.RoundSignal():
            return Wording(f"signal {event.signal}", event.description)
        case ev.CallEnded():
            return _describe_call(event)
        case ev.TurnFailed():
            return Wording(
                "turn interrupted" if event.kind is FailureKind.INTERRUPTED else "turn failed",
                event.message,
            )
        case ev.Stopped():
            return Wording(f"stopped: {event.outcome}", event.reason)
    return Wording(event.event.replace("_", " "))


def _agents(settings: ev.Configured) -> list[tuple[str, str]]:
    seats = zip_longest(
        settings.reviewers, settings.lenses[: len(settings.reviewers)], fillvalue=()
    )
    agents = [
        (
            f"Reviewer {seat}" if len(settings.reviewers) > 1 else "Reviewer",
            f"{agent}" + f" ({', '.join(lenses)})" * bool(lenses),
        )
        for seat, (agent, lenses) in enumerate(seats, 1)
    ]
    others = {
        "Implementer": settings.implementer,
        "Supervisor": settings.supervisor,
        "Judge": settings.judge,
    }
    pattern = [("Pattern", str(settings.pattern))] * (settings.pattern is not Pattern.DEBATE)
    return [*pattern, *agents, *((role, agent) for role, agent in others.items() if agent)]


def _describe_call(call: ev.CallEnded) -> Wording:
    name = "repair" if call.purpose is CallPurpose.REPAIR else "reply"
    verb = {
        CallResult.USED: "received",
        CallResult.HELD: "kept",
        CallResult.FAULTY: "has faults",
    }.get(call.result, call.result)
    used = [("Used", usage_words(call.usage))] if call.usage.input_tokens else []
    return Wording(f"{name} {verb}", facts=(*(("Fault", fault) for fault in call.faults), *used))


def outdated_words(point: Point) -> str | None:
    if point.outdated is None:
        return None
    return f"The quoted text has since been {'deleted' if point.outdated.deleted else 'edited'} by {point.outdated.by}."


def earlier_ruling_words(point: Point) -> str | None:
    """What the person ruled on a point that this one looks like, while there is something to decide here."""
    link = point.resembles
    if link is None or (point.status.finished and not point.unconfirmed_choices):
        return None
    ruled = "ruled must be fixed" if link.decision is Decision.FIX else _RULINGS[link.decision]
    reason = f": {link.text}" if link.text else "."
    return f'It looks like {_earlier_point(link)}, "{link.title}", which you {ruled}{reason}'


def choice_words(choice: AuthorChoice) -> str:
    """Such as "Decides: Tokens last a day."."""
    verb = "Assumes" if choice.is_assumption else "Decides"
    remarks = {"in an earlier fix": choice.of_earlier_fix, "confirmed": choice.confirmed}
    remark = ", ".join(words for words, applies in remarks.items() if applies)
    return f"{verb} ({remark}): {choice.text}" if remark else f"{verb}: {choice.text}"


def choice_lines(points: Collection[Point]) -> list[str]:
    """A line for each thing that the fixes of these points decided or assumed, with the unconfirmed ones first."""
    owned = [(point, choice) for point in points for choice in point.choices]
    owned.sort(key=lambda pair: pair[1].confirmed)
    lines = [f"{point.id} {choice_words(choice)}" for point, choice in owned]
    return lines + [f"{point.id} {words}" for point in points for words in overruled_words(point)]


def overruled_words(point: Point) -> list[str]:
    """A ruling takes no words out of the spec, so what it overruled is still named."""
    standing = {choice.text for choice in point.choices}
    texts = dict.fromkeys(choice.text for choice in point.overruled if choice.text not in standing)
    return [f"Overruled by your ruling, and may still be in the text: {text}" for text in texts]


def finders_words(point: Point, state: State) -> str | None:
    """Who found it, where several reviewers could have."""
    if len(state.settings.seats) == 1 or point.raised.seat is None:
        return None
    name = partial(state.settings.name_of, Role.REVIEWER)
    others = [f"{name(state.points[known].seat)} as {known}" for known in point.duplicates]
    return f"Found by {name(point.seat)}" + (
        f", and by {' and '.join(others)}." if others else " alone."
    )


def input_words(usage: Usage, unit: str = "") -> str:
    """Such as "1.2k tokens in (60% cached)"."""
    share = usage.cached_tokens / usage.input_tokens if usage.input_tokens else 0
    return f"{short_count(usage.input_tokens)}{unit} in" + (
        f" ({share:.0%} cached)" if share else ""
    )


def usage_words(usage: Usage) -> str:
    cost = (
        "cost unknown"
        if usage.cost_usd is None
        else "about " * usage.estimated + dollars(usage.cost_usd)
    )
    return f"{input_words(usage, ' tokens')}, {short_count(usage.output_tokens)} out, {cost}"


def cost_words(state: State, under_way: float = 0) -> str:
    """The cost so far. Where a part is unknown it says so, and never passes that part off as nothing."""
    known = state.known_cost + under_way
    budget = state.settings.budget_usd
    if any(call.usage.cost_usd is None for call in state.calls):
        return f"{dollars(known)} + unknown" if known else "cost unknown"
    return (
        "about " * state.usage.estimated
        + dollars(known)
        + ("" if budget is None else f" of {dollars(budget)}")
    )


def grouped_points(state: State) -> list[tuple[str, list[Point]]]:
    """Points under their headings: what needs the person first, and the most urgent first within each."""
    groups: dict[str, list[Point]] = {
        "Needs you": [],
        "To confirm": [],
        "Unfinished": [],
        "Finished": [],
    }
    for point in sorted(state.points.values(), key=lambda point: -point.priority.rank):
        if point.status is Status.FLAGGED and not state.is_minor(point):
            groups["Needs you"].append(point)
        elif not point.status.finished:
            groups["Unfinished"].append(point)
        elif point.choices and point.unconfirmed_choices:
            groups["To confirm"].append(point)
        else:
            groups["Finished"].append(point)
    return [(heading, points) for heading, points in groups.items() if points]


def tally(entries: tuple[Entry, ...]) -> str:
    """What a step did to the points, such as "5 fixed, 1 rejected"."""
    verbs = Counter(
        describe(entry).verb.split(",")[0] for entry in entries if entry.point_id or entry.warning
    )
    others = [
        f"{entry.question_id or ''} {describe(entry).verb}".strip()
        for entry in entries
        if isinstance(entry.event, _WORTH_NAMING) and not entry.warning
    ]
    said = ", ".join([*others, *(f"{number} {verb}" for verb, number in verbs.items())])
    has_notes = any(isinstance(entry.event, ev.Noted) for entry in entries)
    return "notes" if has_notes and not said else said
