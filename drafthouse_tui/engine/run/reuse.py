"""Works out which later calls may start as this one does, so that no cache is written in vain."""

from drafthouse_tui.agents.base import Reuse, SpecReuse
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn, reviewer_turns
from drafthouse_tui.debate.vocabulary import Pattern, Role
from drafthouse_tui.protocol.moves import ReplyFormat

# A cache that lasts a whole review can cost twice the plain price, so one reading does not pay.
_READINGS_THAT_PAY = 2


def reuse_of_turn(setup: Setup, state: State, turn: Turn) -> Reuse:
    """Return who else is likely to be sent the start of this turn's prompt."""
    # A schema comes before the prompt in a vendor's cache, and each kind of turn has its own.
    agent = setup.agent_for(turn.role, turn.seat)
    if agent.reply_format is ReplyFormat.JSON:
        return reuse_by_peers(setup, state, turn) if turn.is_first_review else Reuse()
    answers_left = _answers_left(state, turn)
    is_implementer_too = setup.agent_for(Role.IMPLEMENTER) == agent
    spec = reuse_by_peers(setup, state, turn).spec
    if (
        spec is SpecReuse.NONE
        and turn.role is Role.REVIEWER
        and answers_left
        and is_implementer_too
    ):
        spec = SpecReuse.NEXT_TURN

    seats = [seat for seat in state.settings.seats if setup.agent_for(Role.REVIEWER, seat) == agent]
    checks_left = answers_left + 1 if turn.role is Role.IMPLEMENTER else answers_left
    later_turns = checks_left * len(seats)
    if is_implementer_too:
        later_turns += answers_left
    return Reuse(spec=spec, background=later_turns >= _READINGS_THAT_PAY)


def reuse_by_peers(setup: Setup, state: State, turn: Turn) -> Reuse:
    """Return whether other seats with the same agent are due to read the same spec."""
    if turn.role is not Role.REVIEWER:
        return Reuse()
    agent = setup.agent_for(turn.role, turn.seat)
    others = [due for due in reviewer_turns(state) if due.seat != turn.seat]
    if not any(setup.agent_for(due.role, due.seat) == agent for due in others):
        return Reuse()
    return Reuse(spec=SpecReuse.AT_ONCE if setup.pattern is Pattern.PANEL else SpecReuse.NEXT_TURN)


def _answers_left(state: State, turn: Turn) -> int:
    """Return how many turns the implementer may take after this one."""
    if state.settings.author_revises or turn.final_check:
        return 0
    taken = state.implementer_turns
    if turn.role is Role.IMPLEMENTER:
        taken += 1
    return max(0, state.settings.rounds - taken)
