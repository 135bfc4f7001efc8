"""The person's own commands: the hook, and the one that takes a point that is handed off."""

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
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import budget_stop, next_turn
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import one_line

PATIENCE_SECONDS = 60


class Occasion(StrEnum):
    NEEDS_YOU = "needs_you"
    ENDED = "ended"


@dataclass(frozen=True)
class Alert:
    occasion: Occasion
    message: str


def alert_for(step: Step) -> Alert | None:
    """What is worth calling the person back for. Nothing that they did themselves is."""
    state = step.state
    judged = any(isinstance(entry.event, Judged) for entry in step.entries)
    if step.kind not in (StepKind.TURN, StepKind.FAILURE, StepKind.REPAIR_ASKED) and not judged:
        return None
    if next_turn(state) is None or step.kind is StepKind.FAILURE or budget_stop(state):
        return ending_alert(state)
    newly_flagged = {entry.point_id for entry in step.entries if entry.flagged_for}
    if flagged := [point.id for point in state.needing_person if point.id in newly_flagged]:
        return Alert(
            Occasion.NEEDS_YOU,
            f"{state.settings.spec_name}: your decision is needed on {', '.join(flagged)}.",
        )
    return None


def ending_alert(state: State) -> Alert:
    result = standing(state)
    return Alert(
        Occasion.ENDED,
        f"{state.settings.spec_name}: {result.outcome.replace('_', ' ')}. {result.reason}",
    )


async def run_hook(command_line: str, alert: Alert, review_id: str, state: State) -> None:
    variables = {
        "DRAFTHOUSE_EVENT": alert.occasion,
        "DRAFTHOUSE_REVIEW": review_id,
        "DRAFTHOUSE_OUTCOME": standing(state).outcome,
    }
    await run_own_command(command_line, "", {"{message}": one_line(alert.message, 300)}, variables)


async def run_own_command(
    command_line: str,
    stdin: str,
    placeholders: Mapping[str, str],
    variables: Mapping[str, str],
    folder: Path = Path(),
) -> str:
    """What it printed. There is no shell, so a placeholder's text can never be more than part of one argument."""
    program, *arguments = command_words(command_line, "command")
    for name, text in placeholders.items():
        arguments = [argument.replace(name, text.lstrip("-")) for argument in arguments]
    printed = ""
    command = [program, *arguments]
    try:
        async with (
            asyncio.timeout(PATIENCE_SECONDS),
            aclosing(
                run_process(command, stdin, directory=str(folder), variables=variables)
            ) as output,
        ):
            async for item in output:
                if isinstance(item, str):
                    printed = (printed + item)[-4000:]
                elif item.code:
                    raise InputError(Redactor().clean(item.describe(program)))
    except AgentFailure as failure:
        raise InputError(f"{failure} Check it in the config.") from None
    except TimeoutError:
        raise InputError(
            f"{program} was stopped after {PATIENCE_SECONDS} s. It must not wait for input."
        ) from None
    return Redactor().clean(printed).strip()
