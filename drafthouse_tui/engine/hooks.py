"""Decides when to alert the person, and runs their own commands: the hook and the hand-off."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.agents.catalog import command_words
from drafthouse_tui.agents.process import run_process
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.debate.events import Judged
from drafthouse_tui.debate.outcome import outcome_of, standing
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import budget_stop, next_turn
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import one_line

PATIENCE_SECONDS = 60
_LONGEST_MESSAGE = 300
_MOST_OUTPUT_KEPT = 4000
_AGENT_STEPS = (StepKind.TURN, StepKind.FAILURE, StepKind.REPAIR_ASKED)


class Occasion(StrEnum):
    """Names the reasons for an alert. The hook gets one as `DRAFTHOUSE_EVENT`."""

    NEEDS_YOU = "needs_you"
    ENDED = "ended"


@dataclass(frozen=True)
class Alert:
    """Holds news that is worth calling the person back for."""

    occasion: Occasion
    message: str


def alert_for(step: Step) -> Alert | None:
    """Return the alert that a new step calls for. Nothing that the person did calls for one."""
    state = step.state
    judged = any(isinstance(entry.event, Judged) for entry in step.entries)
    if step.kind not in _AGENT_STEPS and not judged:
        return None
    if next_turn(state) is None or step.kind is StepKind.FAILURE or budget_stop(state):
        return ending_alert(state)
    newly_flagged = {entry.point_id for entry in step.entries if entry.flagged_for}
    waiting = [point.id for point in state.needing_person if point.id in newly_flagged]
    if not waiting:
        return None
    message = f"{state.settings.spec_name}: your decision is needed on {', '.join(waiting)}."
    return Alert(Occasion.NEEDS_YOU, message)


def ending_alert(state: State) -> Alert:
    """Return the alert that says how a review stands once it has stopped."""
    result = standing(state)
    outcome = result.outcome.replace("_", " ")
    return Alert(Occasion.ENDED, f"{state.settings.spec_name}: {outcome}. {result.reason}")


async def run_hook(command_line: str, alert: Alert, review_id: str, state: State) -> None:
    """Run the config's `hook` command for an alert. It raises `InputError` if that fails."""
    variables = {
        "DRAFTHOUSE_EVENT": alert.occasion,
        "DRAFTHOUSE_REVIEW": review_id,
        "DRAFTHOUSE_OUTCOME": outcome_of(state),
    }
    placeholders = {"{message}": one_line(alert.message, _LONGEST_MESSAGE)}
    await run_own_command(command_line, stdin="", placeholders=placeholders, variables=variables)


async def run_own_command(
    command_line: str,
    stdin: str,
    placeholders: Mapping[str, str],
    variables: Mapping[str, str],
    folder: Path = Path(),
) -> str:
    """Run a command from the person's config, and return the end of what it printed.

    There is no shell, so a placeholder's text can never be more than part of one argument.
    """
    program, *arguments = command_words(command_line, "command")
    for name, text in placeholders.items():
        # With a leading dash, the text could be taken for an option.
        value = text.lstrip("-")
        arguments = [argument.replace(name, value) for argument in arguments]
    printed = ""
    try:
        output = run_process(
            [program, *arguments], stdin, directory=str(folder), variables=variables
        )
        async with asyncio.timeout(PATIENCE_SECONDS), aclosing(output):
            async for item in output:
                if isinstance(item, str):
                    printed = (printed + item)[-_MOST_OUTPUT_KEPT:]
                elif item.code:
                    raise InputError(Redactor().clean(item.describe(program)))
    except AgentFailure as failure:
        raise InputError(f"{failure} Check it in the config.") from None
    except TimeoutError:
        raise InputError(
            f"{program} was stopped after {PATIENCE_SECONDS} s. It must not wait for input."
        ) from None
    return Redactor().clean(printed).strip()
