"""Builds the prompts of calls that are no turn. Each asks for one choice, with its reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.strategies import why_due
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Advice, Convergence, Reception, Role, Support
from drafthouse_tui.protocol.choices import choice_instructions
from drafthouse_tui.protocol.debate_text import entry_text, rulings, thread_of, titles
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.protocol.prompts import Prompt, TurnInput, assemble, source_instructions
from drafthouse_tui.protocol.templating import fill, headed_sections
from drafthouse_tui.spec.document import Document
from drafthouse_tui.text import fenced, one_line, quoted
from drafthouse_tui.views.entries import describe


@dataclass(frozen=True)
class Consultation:
    """Holds what one such call asks, and the choices that it allows."""

    parts: list[str]
    choices: Sequence[str]
    system_template: str = "system_outsider"
    reads_code: bool = False
    outline_only: bool = False
    """The agent is sent the spec's headings, and not its text."""
    may_propose: bool = False
    """The agent may add a ruling for the person to adopt."""

    def prompt(self, turn_input: TurnInput, reply_format: ReplyFormat) -> Prompt:
        """Return the whole prompt, for an agent that replies in this form."""
        parts = list(self.parts)
        if self.reads_code:
            parts += source_instructions(turn_input)
        as_json = reply_format is ReplyFormat.JSON
        parts.append(choice_instructions(self.choices, as_json=as_json))
        if self.may_propose:
            parts.append(fill("format_json_proposal" if as_json else "format_markdown_proposal"))
        prompt = assemble(turn_input, parts, self.system_template)
        if self.outline_only:
            return replace(prompt, spec=_outline_of(turn_input.document))
        return prompt


@dataclass(frozen=True)
class Position:
    """Holds one way to settle a flagged point, and the advice that choosing it amounts to."""

    advice: Advice
    text: str


def question(state: State, question_id: str, document: Document) -> Consultation:
    """Put the person's question to an agent, with its subject and the conversation so far."""
    asked = state.questions[question_id].asked
    point = state.points.get(asked.about or "")
    subject = _point_in_full(point, state, document) if point else _passage_of(asked)
    earlier = []
    for before in state.conversation_before(question_id):
        said = [entry for entry in before.thread if not isinstance(entry.event, ev.Unanswered)]
        earlier += [entry_text(entry) for entry in said]
    if earlier:
        subject += ["## Your conversation with the person so far", *earlier, "## The new question"]
    elif point:
        subject.append("## The question")
    parts = [fill("question", question=quoted(asked.text), subject="\n\n".join(subject))]
    if point:
        parts.append(fill("proposal"))
    return Consultation(
        [*parts, *_so_far(state)],
        list(Reception),
        system_template="system",
        reads_code=True,
        may_propose=point is not None,
    )


def _passage_of(asked: ev.Asked) -> list[str]:
    if not asked.quote:
        return []
    return [
        f"The question is about this passage, in {one_line(asked.location)}:",
        quoted(asked.quote),
    ]


def _point_in_full(point: Point, state: State, document: Document) -> list[str]:
    """Return all that the person has before them as they decide a point."""
    parts = [f"The person is deciding {point.id}.", thread_of(point, state, Role.REVIEWER)]
    texts = [document.text[start:end] for start, end in passages(state.marks, point.id)]
    if texts:
        parts += ["## Its passages, as they now stand", *map(quoted, texts)]
    if point.question:
        parts += ["## What the person has been asked", quoted(point.question)]
    if point.options:
        rows = [f"{number}. {one_line(text)}" for number, text in enumerate(point.options, 1)]
        parts += ["## The options, by the numbers that the person sees", quoted("\n".join(rows))]
    opinions = [
        entry_text(entry)
        for entry in point.thread
        if entry.event is point.advice or isinstance(entry.event, ev.ClaimChecked)
    ]
    if opinions:
        parts += ["## What the judge has told the person", *opinions]
    return parts


def claim_check(point: Point, claim: str) -> Consultation:
    """Ask whether the spec supports a claim that was made about this point."""
    task = fill("claim", claim=quoted(claim), title=one_line(point.title))
    choices = [support for support in Support if support is not Support.NO_VERDICT]
    return Consultation([task], choices)


def convergence(state: State) -> Consultation:
    """Ask the judge whether the debate has converged, or should go on."""
    task = fill("convergence", turns=state.implementer_turns, rounds=state.settings.rounds)
    threads = [thread_of(point, state, Role.JUDGE) for point in state.unfinished]
    choices = [Convergence.CONVERGED, Convergence.CONTINUE]
    return Consultation([task, *_so_far(state), *threads], choices)


def candidate_name(turn: Turn) -> str:
    """Return the name by which the supervisor picks this turn, such as "reviewer-2"."""
    return turn.role if turn.seat is None else f"{turn.role}-{turn.seat}"


def routing(state: State, candidates: Sequence[Turn]) -> Consultation:
    """Ask the supervisor which of these turns comes next."""
    rows = [f"- {candidate_name(turn).upper()}: {why_due(state, turn)}" for turn in candidates]
    task = fill(
        "routing",
        turns=state.implementer_turns,
        rounds=state.settings.rounds,
        candidates="\n".join(rows),
    )
    choices = [candidate_name(turn) for turn in candidates]
    return Consultation([task, *_so_far(state)], choices, outline_only=True)


def positions(point: Point) -> list[Position]:
    """Return the options on offer, or else one position for a change and one against.

    Each of those two comes with its side's last words.
    """
    if len(point.options) > 1:
        return [Position(Advice.OPTION, option) for option in point.options]
    last_words = {Role.REVIEWER: "", Role.IMPLEMENTER: ""}
    for entry in point.standing_thread[1:]:
        body = describe(entry).body
        if body and not entry.warning:
            last_words[entry.event.role] = body
    for_a_change = f"The spec must be changed for this. {last_words[Role.REVIEWER]}"
    against = f"The spec can stay as it now is. {last_words[Role.IMPLEMENTER]}"
    return [Position(Advice.FIX, for_a_change.strip()), Position(Advice.DISMISS, against.strip())]


def advice(point: Point, ordered: Sequence[Position]) -> Consultation:
    """Ask which position is best, saying neither who holds one nor which is recommended."""
    letters = ascii_uppercase[: len(ordered)]
    laid_out = [
        f"## {letter}\n\n{quoted(position.text)}"
        for letter, position in zip(letters, ordered, strict=True)
    ]
    raised = point.raised
    paragraphs = [point.title, raised.location, *raised.quotes, raised.body]
    matter = "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
    task = fill("advice", question=quoted(matter), positions="\n\n".join(laid_out))
    return Consultation([task], letters)


def _so_far(state: State) -> list[str]:
    return headed_sections(
        {
            "Rulings by the person": rulings(state),
            "Points raised so far": titles(state.points.values()),
        }
    )


def _outline_of(document: Document) -> str:
    rows = []
    for section in document.sections[1:]:
        # The name of each of several documents has level 0, and its headings stand under it.
        depth = section.level if document.is_joined else section.level - 1
        indent = " " * (2 * depth)
        rows.append(indent + section.heading)
    outline = fenced("\n".join(rows))
    return f"# The outline of the spec\n\n{outline}\n\n"
