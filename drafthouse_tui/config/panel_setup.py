"""Who sits where: the pattern, the lenses and the presets. Options that conflict are refused by name."""

from dataclasses import replace
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.lenses import BUILT_IN, load_lens
from drafthouse_tui.config.manifest import Lens, Seat, Setup
from drafthouse_tui.debate.strategies import STANDARD
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Pattern, Role
from drafthouse_tui.errors import InputError

MOST_SEATS = 12
_USUAL_LENSES = BUILT_IN[:3]
_PRESETS = {
    "quick": Flags(pattern="debate", rounds=1),
    "standard": Flags(pattern="panel", lens=_USUAL_LENSES, rounds=2),
    "deep": Flags(pattern="panel", lens=BUILT_IN, rounds=3),
}


def with_preset(flags: Flags) -> Flags:
    if flags.preset is None:
        return flags
    preset = _PRESETS[flags.preset]
    for name in ("pattern", "lens", "rounds"):
        given = getattr(flags, name)
        bundled = getattr(preset, name)
        if (
            given not in (None, [], ())
            and bundled != ()
            and (tuple(given) if name == "lens" else given) != bundled
        ):
            value = ", ".join(bundled) if name == "lens" else bundled
            raise InputError(
                f"--preset {flags.preset} sets --{name} to {value}, unlike yours. Leave one out."
            )
    if flags.preset == "deep" and flags.judge is False:
        raise InputError(
            "--preset deep has a judge, which conflicts with --judge none. Leave one out."
        )
    return replace(
        flags, pattern=preset.pattern, lens=preset.lens or flags.lens, rounds=preset.rounds
    )


def seated(setup: Setup, flags: Flags, folder: Path) -> Setup:
    """`setup` has its agents, and gets its pattern and seats. Paths of lenses start from `folder`."""
    said = f"--preset {flags.preset}" if flags.preset else f"--pattern {flags.pattern}"
    several = len(setup.reviewers) > 1
    pattern = Pattern(
        flags.pattern or ("supervisor" if setup.supervisor else "panel" if several else "debate")
    )
    if pattern is Pattern.DEBATE and several:
        raise InputError(
            f"{said} has one reviewer, and {len(setup.reviewers)} are named. Name one, or use --pattern panel."
        )
    if setup.supervisor and pattern is not Pattern.SUPERVISOR:
        raise InputError(
            f"--supervisor conflicts with {said}. Use --pattern supervisor, or leave it out."
        )
    lenses = [load_lens(name, folder) for name in flags.lens]
    if len({lens.name for lens in lenses}) < len(lenses):
        raise InputError("--lens names the same lens twice. Give each once.")
    if pattern is not Pattern.DEBATE and not several:
        if len(lenses) == 1:
            raise InputError(
                f"The {pattern} pattern needs two seats or more. Add another --lens or --reviewer."
            )
        lenses = lenses or [load_lens(name, folder) for name in _USUAL_LENSES]
    if lenses and all(map(_is_rules, setup.reviewers)):
        needs = "--lens" if flags.lens and not flags.preset else f"The {pattern} pattern"
        raise InputError(
            f"{needs} needs a model, and the built-in rules have none. Name one with --reviewer."
        )
    setup = _split(setup.model_copy(update={"pattern": pattern}), lenses)
    if flags.preset == "deep" and setup.judge is None:
        setup = setup.model_copy(
            update={"judge": next(agent for agent in setup.reviewers if not _is_rules(agent))}
        )
    return checked(setup)


def _split(setup: Setup, lenses: list[Lens]) -> Setup:
    shares = STANDARD.split(
        setup.pattern, [agent.label for agent in setup.reviewers], [lens.name for lens in lenses]
    )
    seats = tuple(
        Seat(reviewer=share.reviewer, lenses=tuple(lenses[n] for n in share.lenses))
        for share in shares.value
    )
    if len(seats) > MOST_SEATS:
        raise InputError(
            f"That makes {len(seats)} reviewers, and the limit is {MOST_SEATS}. Use fewer of --reviewer or --lens."
        )
    return setup.model_copy(update={"seats": seats, "seats_reason": shares.reason})


def checked(setup: Setup) -> Setup:
    if setup.judge and _is_rules(setup.judge):
        raise InputError(
            "--judge needs a model, and the built-in rules have none. Name another agent."
        )
    if setup.pattern is Pattern.SUPERVISOR and _is_rules(setup.agent_for(Role.SUPERVISOR)):
        raise InputError(
            "--supervisor needs a model, and the built-in rules have none. Name another agent."
        )
    if any(seat.lenses and _is_rules(setup.reviewers[seat.reviewer]) for seat in setup.seats):
        raise InputError(
            "That seat has a lens, which the built-in rules cannot use. Name a model with --reviewer."
        )
    return setup


def refuse_reseating(stored: Setup, flags: Flags) -> None:
    """Points belong to seats, so on resume the agents can change and the seats cannot."""
    lenses = [lens for seat in stored.seats for lens in seat.lenses]
    changed = {
        "--preset": flags.preset,
        "--pattern": flags.pattern and flags.pattern != stored.pattern,
        "--lens": flags.lens and {load_lens(name, Path()) for name in flags.lens} != set(lenses),
        "--supervisor": flags.supervisor and stored.pattern is not Pattern.SUPERVISOR,
    }
    if names := [name for name, differs in changed.items() if differs]:
        raise InputError(
            f"{names[0]} cannot change once a review has begun. This one is a {stored.pattern}; start a new one."
        )
    if flags.reviewer and len(flags.reviewer) != len(stored.reviewers):
        agents = ", ".join(agent.label for agent in stored.reviewers)
        raise InputError(
            f"This review has {len(stored.reviewers)} of --reviewer ({agents}). Give as many, in that order, or none."
        )


def _is_rules(agent: AgentSpec) -> bool:
    return agent.backend == RULES_ACTOR
