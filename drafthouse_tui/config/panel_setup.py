"""Sets up a review's seats, from its pattern, lenses and preset. It refuses options that conflict.

A seat is one reviewer with its lenses. One agent may fill several.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.lenses import BUILT_IN, load_lens
from drafthouse_tui.config.manifest import Lens, Seat, Setup
from drafthouse_tui.debate.strategies import STANDARD
from drafthouse_tui.debate.vocabulary import Pattern, Role
from drafthouse_tui.errors import InputError

MOST_SEATS = 12
_USUAL_LENSES = BUILT_IN[:3]
_PRESETS = {
    "quick": Flags(pattern="debate", rounds=1),
    "standard": Flags(pattern="panel", lens=_USUAL_LENSES, rounds=2),
    "deep": Flags(pattern="panel", lens=BUILT_IN, rounds=3),
}
_PRESET_WITH_JUDGE = "deep"
_NEEDS_A_MODEL = "needs a model, and the built-in rules have none."


def with_preset(flags: Flags) -> Flags:
    """Fill in the flags that --preset stands for. One that was given otherwise is refused."""
    if flags.preset is None:
        return flags
    preset = _PRESETS[flags.preset]
    if conflict := _conflict(flags, preset):
        raise InputError(f"--preset {flags.preset} sets {conflict}, unlike yours. Leave one out.")
    if flags.preset == _PRESET_WITH_JUDGE and flags.judge is False:
        raise InputError(
            f"--preset {flags.preset} has a judge, which conflicts with --judge none. "
            "Leave one out."
        )
    lenses = preset.lens or flags.lens
    return replace(flags, pattern=preset.pattern, lens=lenses, rounds=preset.rounds)


def _conflict(flags: Flags, preset: Flags) -> str | None:
    """Describe the first of the preset's settings that a flag contradicts."""
    if flags.pattern not in (None, preset.pattern):
        return f"--pattern to {preset.pattern}"
    if flags.lens and preset.lens and tuple(flags.lens) != preset.lens:
        return f"--lens to {', '.join(preset.lens)}"
    if flags.rounds not in (None, preset.rounds):
        return f"--rounds to {preset.rounds}"
    return None


def with_seats(setup: Setup, flags: Flags, folder: Path) -> Setup:
    """Give a set-up that has its agents a pattern and seats. Lens paths start from `folder`."""
    setup = setup.changed(pattern=_pattern(setup, flags))
    setup = _with_lenses_shared_out(setup, _lenses(setup, flags, folder))
    if flags.preset == _PRESET_WITH_JUDGE and setup.judge is None:
        first_model = next(agent for agent in setup.reviewers if _has_model(agent))
        setup = setup.changed(judge=first_model)
    check_models(setup)
    return setup


def _pattern(setup: Setup, flags: Flags) -> Pattern:
    """Return the pattern that was asked for, or else the one that the agents imply."""
    reviewers = len(setup.reviewers)
    if not flags.pattern:
        if setup.supervisor:
            return Pattern.SUPERVISOR
        return Pattern.PANEL if reviewers > 1 else Pattern.DEBATE
    pattern = Pattern(flags.pattern)
    option = f"--preset {flags.preset}" if flags.preset else f"--pattern {flags.pattern}"
    if pattern is Pattern.DEBATE and reviewers > 1:
        raise InputError(
            f"{option} has one reviewer, and {reviewers} are named. "
            "Name one, or use --pattern panel."
        )
    if setup.supervisor and pattern is not Pattern.SUPERVISOR:
        raise InputError(
            f"--supervisor conflicts with {option}. Use --pattern supervisor, or leave it out."
        )
    return pattern


def _lenses(setup: Setup, flags: Flags, folder: Path) -> list[Lens]:
    """Load the lenses that were asked for, or the usual ones if one agent fills several seats."""
    pattern = setup.pattern
    lenses = [load_lens(name, folder) for name in flags.lens]
    if len({lens.name for lens in lenses}) < len(lenses):
        raise InputError("--lens names the same lens twice. Give each once.")
    if pattern is not Pattern.DEBATE and len(setup.reviewers) == 1:
        if len(lenses) == 1:
            raise InputError(
                f"The {pattern} pattern needs two seats or more. Add another --lens or --reviewer."
            )
        if not lenses:
            lenses = [load_lens(name, folder) for name in _USUAL_LENSES]
    if lenses and not any_has_model(setup.reviewers):
        subject = "--lens" if flags.lens and not flags.preset else f"The {pattern} pattern"
        raise InputError(f"{subject} {_NEEDS_A_MODEL} Name one with --reviewer.")
    return lenses


def _with_lenses_shared_out(setup: Setup, lenses: Sequence[Lens]) -> Setup:
    labels = [agent.label for agent in setup.reviewers]
    split = STANDARD.split(setup.pattern, labels, [lens.name for lens in lenses])
    seats = []
    for share in split.value:
        own_lenses = tuple(lenses[index] for index in share.lenses)
        seats.append(Seat(reviewer=share.reviewer, lenses=own_lenses))
    if len(seats) > MOST_SEATS:
        raise InputError(
            f"That makes {len(seats)} reviewers, and the limit is {MOST_SEATS}. "
            "Use fewer of --reviewer or --lens."
        )
    return setup.changed(seats=tuple(seats), seats_reason=split.reason)


def check_models(setup: Setup) -> None:
    """Raise `InputError` if a judge, a supervisor or a seat with a lens has no model."""
    if setup.judge and not _has_model(setup.judge):
        raise InputError(f"--judge {_NEEDS_A_MODEL} Name another agent.")
    if setup.pattern is Pattern.SUPERVISOR and not _has_model(setup.agent_for(Role.SUPERVISOR)):
        raise InputError(f"--supervisor {_NEEDS_A_MODEL} Name another agent.")
    for seat in setup.seats:
        if seat.lenses and not _has_model(setup.reviewers[seat.reviewer]):
            raise InputError(
                "That seat has a lens, which the built-in rules cannot use. "
                "Name a model with --reviewer."
            )


def refuse_seat_changes(stored: Setup, flags: Flags) -> None:
    """Raise `InputError` if the flags of a resume would change the seats.

    Points belong to seats, so only the agents that fill them can change.
    """
    if flag := _flag_changing_seats(stored, flags):
        raise InputError(
            f"{flag} cannot change once a review has begun. "
            f"This one is a {stored.pattern}; start a new one."
        )
    if flags.reviewer and len(flags.reviewer) != len(stored.reviewers):
        labels = ", ".join(agent.label for agent in stored.reviewers)
        raise InputError(
            f"This review has {len(stored.reviewers)} of --reviewer ({labels}). "
            "Give as many, in that order, or none."
        )


def _flag_changing_seats(stored: Setup, flags: Flags) -> str | None:
    given_lenses = {load_lens(name, Path()) for name in flags.lens}
    stored_lenses = {lens for seat in stored.seats for lens in seat.lenses}
    if flags.preset:
        return "--preset"
    if flags.pattern and flags.pattern != stored.pattern:
        return "--pattern"
    if given_lenses and given_lenses != stored_lenses:
        return "--lens"
    if flags.supervisor and stored.pattern is not Pattern.SUPERVISOR:
        return "--supervisor"
    return None


def any_has_model(agents: Sequence[AgentSpec]) -> bool:
    """Return whether any of these agents is more than the built-in rules."""
    return any(_has_model(agent) for agent in agents)


def _has_model(agent: AgentSpec) -> bool:
    return declaration_of(agent.backend).has_model
