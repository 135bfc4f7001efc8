"""The prompts of calls that are no turn. Each asks for one choice, with its reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.strategies import why_due
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Advice, Convergence, Reception, Role, Support
from drafthouse_tui.protocol.choices import choice_instructions
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.protocol.prompts import (
    Prompt,
    TurnInput,
    assemble,
    fill,
    rulings,
    thread_of,
    titles,
)
from drafthouse_tui.text import fenced, one_line, quoted
from drafthouse_tui.views.wording import describe


@dataclass(frozen=True)
class Consultation:
    parts: list[str]
    choices: Sequence[str]
    system: str = "system_outsider"
    reads_code: bool = False
    outline_only: bool = False

    def prompt(self, turn_input: TurnInput, reply_format: ReplyFormat) -> Prompt:
        source = [fill("source")] * (
            self.reads_code and turn_input.has_source and reply_format is ReplyFormat.TOOLS
        )
        how = choice_instructions(self.choices, as_json=reply_format is ReplyFormat.JSON)
        prompt = assemble(turn_input, [*self.parts, *source, how], self.system)
        if not self.outline_only:
            return prompt
        outline = "\n".join(
            "  " * (section.level - 1) + section.heading
            for section in turn_input.document.sections[1:]
        )
        return replace(prompt, spec=f"# The outline of the spec\n\n{fenced(outline)}\n\n")


def question(state: State, asked: ev.Asked) -> Consultation:
    passage = (
        f"It is about this passage, in {one_line(asked.location)}:\n\n{quoted(asked.quote)}"
        * bool(asked.quote)
    )
    task = fill("question", question=quoted(asked.text), passage=passage)
    return Consultation([task, *_so_far(state)], list(Reception), "system", reads_code=True)


def claim_check(point: Point, claim: str) -> Consultation:
    choices = [support for support in Support if support is not Support.NO_VERDICT]
    return Consultation([fill("claim", claim=quoted(claim), title=one_line(point.title))], choices)


def convergence(state: State) -> Consultation:
    task = fill("convergence", turns=state.implementer_turns, rounds=state.settings.rounds)
    threads = [thread_of(point, state, Role.JUDGE) for point in state.unfinished]
    return Consultation(
        [task, *_so_far(state), *threads], [Convergence.CONVERGED, Convergence.CONTINUE]
    )


def candidate_name(turn: Turn) -> str:
    return turn.role if turn.seat is None else f"{turn.role}-{turn.seat}"


def routing(state: State, candidates: Sequence[Turn]) -> Consultation:
    listed = "\n".join(
        f"- {candidate_name(turn).upper()}: {why_due(state, turn)}" for turn in candidates
    )
    task = fill(
        "routing", turns=state.implementer_turns, rounds=state.settings.rounds, candidates=listed
    )
    return Consultation(
        [task, *_so_far(state)], [candidate_name(turn) for turn in candidates], outline_only=True
    )


@dataclass(frozen=True)
class Position:
    advice: Advice
    text: str


def positions(point: Point) -> list[Position]:
    """The options on offer, or else for a change and against one, each with its side's last words."""
    if len(point.options) > 1:
        return [Position(Advice.OPTION, option) for option in point.options]
    said = {
        entry.event.role: body
        for entry in point.thread[1:]
        if not entry.warning and (body := describe(entry).body)
    }
    return [
        Position(
            Advice.FIX, f"The spec must be changed for this. {said.get(Role.REVIEWER, '')}".strip()
        ),
        Position(
            Advice.DISMISS,
            f"The spec can stay as it now is. {said.get(Role.IMPLEMENTER, '')}".strip(),
        ),
    ]


def advice(point: Point, ordered: Sequence[Position]) -> Consultation:
    """It says neither who holds a position nor which is recommended."""
    letters = ascii_uppercase[: len(ordered)]
    laid_out = "\n\n".join(
        f"## {letter}\n\n{quoted(side.text)}" for letter, side in zip(letters, ordered, strict=True)
    )
    matter = quoted(
        "\n\n".join(
            filter(
                None, [point.title, point.raised.location, *point.raised.quotes, point.raised.body]
            )
        )
    )
    return Consultation([fill("advice", question=matter, positions=laid_out)], letters)


def _so_far(state: State) -> list[str]:
    known = {
        "Rulings by the person": rulings(state),
        "Points raised so far": titles(state.points.values()),
    }
    return [f"# {heading}\n\n{text}" for heading, text in known.items() if text]
