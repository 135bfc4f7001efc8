"""Says what came of a review. The screen and the copied Markdown only lay this out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from drafthouse_tui.debate.events import Change, FixAttempt, Revised
from drafthouse_tui.debate.outcome import (
    bare_standing,
    deferred_points,
    model_notice,
    outcome_of,
    rulings_file_words,
)
from drafthouse_tui.debate.rulings import file_that_ruled
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import rounds_to_go_on
from drafthouse_tui.debate.vocabulary import Decision, Outcome, Priority, Status
from drafthouse_tui.text import count, short_count
from drafthouse_tui.views.choices import overruled_words
from drafthouse_tui.views.costs import cost_words, input_words
from drafthouse_tui.views.entries import headway_words
from drafthouse_tui.views.terms import earlier_point_name, status_word
from drafthouse_tui.views.text_changes import (
    Size,
    changed_sections,
    main_section,
    own_edits,
    size_of,
    total_of,
    unapplied_edits,
)

_SECONDS_A_MINUTE = 60
_HEADLINES = {
    Outcome.INCOMPLETE: "Incomplete",
    Outcome.NEEDS_HUMAN: "Needs your decision",
    Outcome.UNRESOLVED: "Unresolved",
    Outcome.CLEAN: "Clean",
}
_RULING_VERBS = {
    Decision.FIX: "Fix it",
    Decision.DISMISS: "Dismissed",
    Decision.DEFER: "Deferred",
}
# Each share of the points, in the order shown. Every status with an agent is counted as open.
_SHARE_WORDS = {
    Status.RESOLVED: "fixed",
    Status.ACCEPTED: status_word(Status.ACCEPTED),
    Status.DISMISSED: "dismissed",
    Status.DEFERRED: "deferred",
    Status.OPEN: "open",
    Status.FLAGGED: "flagged",
}


class Topic(Enum):
    """Names the parts of a result, in the order shown. The value is the part's heading."""

    WAITING = "Waiting for you"
    OPEN = "Still open"
    DECIDED_FOR_YOU = "Decided for you"
    DECIDED_BY_YOU = "Decided by you"
    DECIDED_BY_FILE = "Decided by a rulings file"
    DEFERRED = "Deferred"
    CHANGED = "What changed"
    """It is last because it is the longest, and would push the others out of sight."""


class Agreement(Enum):
    """Says what the person has made of something that was decided for them."""

    AWAITED = auto()
    CONFIRMED = auto()
    OVERRULED = auto()


@dataclass(frozen=True)
class Item:
    """Holds one entry of a part. Its texts come from agents and specs, so they must be escaped."""

    text: str
    point_id: str | None = None
    status: Status | None = None
    """That of the point, where the entry stands for the point itself."""
    agreement: Agreement | None = None
    priority: Priority | None = None
    section: str = ""
    """The heading to list it under, if any."""
    size: Size | None = None
    caveat: str = ""
    """A few words on what is still lacking, such as "not applied"."""
    detail: str = ""
    """A sentence to go under it, such as the words of a ruling."""


@dataclass(frozen=True)
class Part:
    """Holds the entries on one topic."""

    topic: Topic
    items: tuple[Item, ...]
    note: str = ""
    """What is true of all of them."""

    @property
    def sections(self) -> dict[str, list[Item]]:
        """Return the entries by their section, in the order in which the sections first occur."""
        sections: dict[str, list[Item]] = {}
        for item in self.items:
            sections.setdefault(item.section, []).append(item)
        return sections


@dataclass(frozen=True)
class Share:
    """Counts the points that ended in one way."""

    status: Status
    number: int
    word: str


@dataclass(frozen=True)
class Result:
    """Holds all that is said of how a review came out."""

    outcome: Outcome | None
    """None if the review has not stopped."""
    headline: str
    reason: str
    cautions: tuple[str, ...]
    """What limits the trust that the result deserves."""
    shares: tuple[Share, ...]
    size: Size
    """That of all the fixes together."""
    costs: tuple[str, ...]
    parts: tuple[Part, ...]
    """Only those that have entries."""


def result_of(state: State, *, has_stopped: bool, has_own_file: bool) -> Result:
    """Return what came of a review. With no file to apply to, nothing is said of applying."""
    changed = _changed(state, has_own_file=has_own_file)
    parts = (
        _waiting(state),
        _still_open(state),
        _decided_for_you(state),
        _decided(state, Topic.DECIDED_BY_YOU),
        _decided(state, Topic.DECIDED_BY_FILE),
        _deferred(state),
        changed,
    )
    outcome = None
    headline = "No result yet"
    reason = "The review has not stopped. This is how it stands so far."
    if has_stopped:
        outcome = outcome_of(state)
        headline = _HEADLINES[outcome]
        reason = _reason(state)
    return Result(
        outcome=outcome,
        headline=headline,
        reason=reason,
        cautions=_cautions(state),
        shares=_shares(state),
        size=total_of(item.size for item in changed.items if item.size and item.point_id),
        costs=_costs(state),
        parts=tuple(part for part in parts if part.items),
    )


def _reason(state: State) -> str:
    """Say why the review stopped and what is left, in counts, since the parts name the points."""
    standing = bare_standing(state)
    if standing.outcome is Outcome.INCOMPLETE or not state.points:
        return standing.reason
    sentences = [standing.reason]
    if standing.outcome is Outcome.NEEDS_HUMAN:
        sentences = [f"The agents have left {count(len(state.needing_person), 'point')} to you."]
    elif standing.outcome is Outcome.CLEAN:
        sentences = [_why_clean(state)]
    if rounds_to_go_on(state) and not state.converged:
        sentences.append(f"It stopped at its cap of {count(state.settings.rounds, 'round')}.")
    if unconfirmed := sum(len(point.unconfirmed_choices) for point in state.to_confirm):
        choices = _number_is(unconfirmed, "choice", "made for you ")
        sentences.append(f"{choices} not yet confirmed.")
    return " ".join(sentences)


def _why_clean(state: State) -> str:
    left = []
    if deferred := deferred_points(state):
        left.append(f"{_number_is(len(deferred), 'point')} deferred")
    if state.unfinished:
        left.append(f"{_number_is(len(state.unfinished), 'point')} still open")
    if left:
        return f"Nothing blocks, but {' and '.join(left)}."
    return "Every point is closed."


def _number_is(number: int, noun: str, qualifier: str = "") -> str:
    """Return the start of a sentence, such as "1 point is" or "2 points are"."""
    verb = "is" if number == 1 else "are"
    return f"{count(number, noun)} {qualifier}{verb}"


def _cautions(state: State) -> tuple[str, ...]:
    cautions = []
    if notice := model_notice(state):
        cautions.append(notice)
    cautions += rulings_file_words(state)
    if state.converged:
        cautions.append(f"The judge ended the debate as converged: {state.converged.reason}")
    if state.warnings:
        cautions.append(f"The summary lists {count(len(state.warnings), 'warning')}.")
    return tuple(cautions)


def _shares(state: State) -> tuple[Share, ...]:
    numbers = dict.fromkeys(_SHARE_WORDS, 0)
    for point in state.points.values():
        numbers[point.status if point.status in numbers else Status.OPEN] += 1
    return tuple(
        Share(status, number, _SHARE_WORDS[status]) for status, number in numbers.items() if number
    )


def _costs(state: State) -> tuple[str, ...]:
    """Return the money, the calls with their time, and the tokens, as far as they are known."""
    if not state.calls:
        return ()
    seconds = sum(call.seconds for call in state.calls)
    costs = [cost_words(state), f"{count(len(state.calls), 'call')} in {_duration(seconds)}"]
    if state.usage.input_tokens or state.usage.output_tokens:
        sent = input_words(state.usage, " tokens")
        costs.append(f"{sent}, {short_count(state.usage.output_tokens)} out")
    return tuple(costs)


def _duration(seconds: float) -> str:
    if seconds < 1:
        return "under 1 s"
    minutes, rest = divmod(round(seconds), _SECONDS_A_MINUTE)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def _urgent_first(points: Iterable[Point]) -> list[Point]:
    return sorted(points, key=lambda point: -point.priority.rank)


def _point_item(point: Point, *, detail: str = "") -> Item:
    return Item(point.title, point.id, point.status, priority=point.priority, detail=detail)


def _waiting(state: State) -> Part:
    points = _urgent_first(state.needing_person)
    items = [_point_item(point, detail=_place_words(point, state)) for point in points]
    return Part(Topic.WAITING, tuple(items))


def _place_words(point: Point, state: State) -> str:
    """Return where a point is, if there are several documents that it could be in."""
    location = point.raised.location
    return f"In {location}." if location and state.settings.has_documents else ""


def _still_open(state: State) -> Part:
    waiting = {point.id for point in state.needing_person}
    points = [point for point in state.unfinished if point.id not in waiting]
    blocking = sum(state.blocks(point) for point in points)
    note = f"{blocking} blocking" if blocking else "not blocking"
    items = []
    for point in _urgent_first(points):
        detail = f"{_place_words(point, state)} {headway_words(point)}".strip()
        items.append(_point_item(point, detail=detail))
    return Part(Topic.OPEN, tuple(items), note)


def _changed(state: State, *, has_own_file: bool) -> Part:
    fixes_by_point: dict[str, list[FixAttempt]] = {}
    for fix in state.kept_fixes:
        fixes_by_point.setdefault(fix.id, []).append(fix)
    fixed = [point for point in state.points.values() if _is_fixed(point, state)]
    unapplied = set()
    if has_own_file:
        unapplied = {point.id for point in state.resting_on(state.unapplied_points)}
    # What holds for every fix is said once, in the note.
    is_partly_applied = any(point.id not in unapplied for point in fixed)

    items = []
    for point in _urgent_first(fixed):
        caveats = [] if point.has_confirmed_fix else ["not confirmed"]
        if is_partly_applied and point.id in unapplied:
            caveats.append("not applied")
        items.append(_fix_item(point, fixes_by_point.get(point.id, []), ", ".join(caveats)))
    unapplied_seqs = {edit.seq for edit in unapplied_edits(state) if has_own_file}
    for edit in own_edits(state):
        caveat = "not applied" if edit.seq in unapplied_seqs else ""
        items.append(_with_changes(Item("Your own edit", caveat=caveat), [edit]))

    notes = []
    if fixed:
        resolved = [point for point in fixed if point.has_confirmed_fix]
        notes.append(_how_many(len(fixed), len(resolved), "confirmed by the reviewer"))
    # What the author's draft changed is in their file already.
    by_agents = [point for point in fixed if not isinstance(point.last_fix, Revised)]
    if by_agents and has_own_file:
        applied = [point for point in by_agents if point.id not in unapplied]
        notes.append(_how_many(len(by_agents), len(applied), "applied"))
    return Part(Topic.CHANGED, tuple(items), ", ".join(notes))


def _is_fixed(point: Point, state: State) -> bool:
    """Say whether the text was changed for a point, whatever has become of the point since."""
    rests_on_a_fix = point.status in (Status.ADDRESSED, Status.RESOLVED)
    return rests_on_a_fix or state.kept_fix_of(point.id) is not None


def _how_many(total: int, number: int, done: str) -> str:
    """Return words such as "all applied", "2 applied" or "not applied"."""
    if number == 0:
        return f"not {done}"
    if number < total:
        return f"{number} {done}"
    return done if total == 1 else f"all {done}"


def _fix_item(point: Point, fixes: Sequence[FixAttempt], caveat: str) -> Item:
    item = Item(point.title, point.id, point.status, caveat=caveat)
    if fixes:
        return _with_changes(item, fixes)
    fix = point.last_fix
    if fix is None:
        return item
    section = fix.evidence[0].location if fix.evidence else ""
    detail = f"Fixed by the change for {', '.join(fix.relies_on)}." if fix.relies_on else ""
    if isinstance(fix, Revised):
        detail = "Changed by the author."
    return replace(item, section=section, detail=detail)


def _with_changes(item: Item, changes: Sequence[Change]) -> Item:
    """File an entry under the section that it changed most, and name the others under it."""
    section = main_section(changes)
    others = [other for other in changed_sections(changes) if other != section]
    detail = f"Also changes: {'; '.join(others)}" if others else ""
    return replace(item, section=section, size=size_of(changes), detail=detail)


def _decided_for_you(state: State) -> Part:
    items = []
    for point in state.points.values():
        for choice in point.choices:
            text = choice.text
            if choice.is_assumption:
                # The reply form ends an assumption with its point, which the entry has in front.
                text = f"Assumes: {text.removesuffix(f' (for {point.id})')}"
            agreement = Agreement.CONFIRMED if choice.confirmed else Agreement.AWAITED
            if choice.of_earlier_fix:
                text += " (in an earlier fix)"
            items.append(Item(text, point.id, agreement=agreement))
        for words in overruled_words(point):
            items.append(Item(words, point.id, agreement=Agreement.OVERRULED))
    items.sort(key=lambda item: item.agreement is not Agreement.AWAITED)
    awaited = sum(item.agreement is Agreement.AWAITED for item in items)
    # These name no point, so there is nothing on which the person could confirm them.
    items += [Item(f"Assumes: {text}") for text in state.general_assumptions]
    return Part(Topic.DECIDED_FOR_YOU, tuple(items), f"{awaited} to confirm" if awaited else "")


def _decided(state: State, topic: Topic) -> Part:
    items = []
    for point in state.points.values():
        is_ruled = point.ruling is not None or point.repeats is not None
        whose = Topic.DECIDED_BY_FILE if file_that_ruled(point) else Topic.DECIDED_BY_YOU
        if is_ruled and whose is topic and point.status is not Status.DEFERRED:
            items.append(Item(point.title, point.id, point.status, detail=_ruling_words(point)))
    return Part(topic, tuple(items))


def _deferred(state: State) -> Part:
    points = _urgent_first(deferred_points(state))
    items = [_point_item(point, detail=_ruling_words(point)) for point in points]
    return Part(Topic.DEFERRED, tuple(items))


def _ruling_words(point: Point) -> str:
    """Return the ruling on a point in the person's own words, where they gave any."""
    ruling = point.repeats or point.ruling
    if ruling is None:
        return ""
    verb = _RULING_VERBS[ruling.decision]
    if file := file_that_ruled(point):
        verb += f", says {file}"
    elif point.repeats:
        verb += f", as {earlier_point_name(point.repeats)} was"
    elif ruling.decision is Decision.DEFER:
        # The heading of its part has said so.
        return ruling.text
    return f"{verb}: {ruling.text}" if ruling.text else f"{verb}."
