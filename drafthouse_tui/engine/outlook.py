"""What a person should know before a review runs: where the spec goes, who pays, and about how much."""

from dataclasses import dataclass

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import Account, AgentSpec
from drafthouse_tui.agents.registry import open_backend
from drafthouse_tui.debate.events import Usage
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR, RULES_ACTOR, Pattern, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.spec.text import count, dollars, short_count
from drafthouse_tui.store.catalog import config_path
from drafthouse_tui.store.manifest import Setup

# Assumptions, not measurements: the instructions and threads beside the spec, and a reply with its thinking.
_SHORT_CALL = Usage(input_tokens=1500, output_tokens=1000)
_LONG_CALL = Usage(input_tokens=6000, output_tokens=8000)


@dataclass(frozen=True)
class Outlook:
    accounts: dict[AgentSpec, Account]
    source: str | None
    context: tuple[str, ...]
    estimate: str | None

    @property
    def lines(self) -> list[str]:
        lines = [f"{agent.label}: {account_words(account)}" for agent, account in self.accounts.items()]
        lines += [f"Agent CLIs may read the code in {self.source} (--source none stops that)."] if self.source else []
        if self.context and self.accounts:
            lines.append(f"Sent with the spec: {', '.join(self.context)}.")
        return lines + ([self.estimate] if self.estimate else [])


def account_words(account: Account) -> str:
    return f"the spec goes to {account.destination}; paid by {account.payer}."


def payers(setup: Setup) -> str:
    """In one short line. It blocks and raises as `outlook` does."""
    return "; ".join(
        dict.fromkeys(f"{agent.label}: paid by {account.payer}" for agent, account in _accounts(setup).items())
    )


def _accounts(setup: Setup) -> dict[AgentSpec, Account]:
    agents = [agent for agent in setup.agents if agent.backend not in (RULES_ACTOR, DEMO_ACTOR)]
    accounts = {agent: open_backend(agent).account() for agent in agents}
    for agent in agents:
        if setup.budget_usd is not None and not prices.has_price(agent):
            raise InputError(f"The budget cannot hold: the price of {agent.label} is unknown. {_how_to_price(agent)}")
    return accounts


def outlook(setup: Setup, spec: str, turns_taken: int = 0) -> Outlook:
    """It may block for a second. Raises `InputError` if an agent cannot work, or the budget cannot hold."""
    accounts = _accounts(setup)
    reads_code = any(agent.reply_format is ReplyFormat.TOOLS for agent in accounts)
    text = "".join([spec, setup.brief, *(document for _, document in setup.context)])
    estimate = estimate_words(setup, prices.rough_tokens(text), turns_taken) if accounts else None
    return Outlook(accounts, setup.source if reads_code else None, tuple(name for name, _ in setup.context), estimate)


def _how_to_price(agent: AgentSpec) -> str:
    if agent.model:
        return f'Give it under [prices."{agent.model}"] in {config_path()}, or use --budget none.'
    return "Use --budget none" + ("." if agent.command else f", or name its model: {agent.backend}:MODEL.")


def estimate_words(setup: Setup, spec_tokens: int, turns_taken: int = 0) -> str:
    """From one short call for each reviewer to every round that is left, with long replies and no cache hit."""
    rounds, spec = max(0, setup.rounds - turns_taken), Usage(input_tokens=spec_tokens)
    calls = [(setup.agent_for(Role.REVIEWER, seat), rounds + 1) for seat in range(1, len(setup.seats) + 1)]
    first_passes, turns = calls[:], count((rounds + 1) * len(setup.seats) + rounds, "turn")
    calls += [(setup.agent_for(Role.IMPLEMENTER), rounds)]
    calls += [(setup.judge, max(0, rounds - 1))] if setup.judge else []
    if setup.pattern is Pattern.SUPERVISOR:
        calls += [(setup.agent_for(Role.SUPERVISOR), (rounds + 1) * len(setup.seats))]
    guessed = dict.fromkeys(
        likely.model for agent, _ in calls if (likely := prices.with_likely_model(agent)) is not agent
    )
    guess = f", if the model is {' and '.join(guessed)}" if guessed else ""
    size = f"about {short_count(spec_tokens + _SHORT_CALL.input_tokens)} tokens a call, for up to {turns}"
    size += ", and two calls for each flagged point" * bool(setup.judge)
    lows = [prices.cost_of(prices.with_likely_model(agent), spec + _SHORT_CALL) for agent, _ in first_passes]
    low = None if None in lows else sum(filter(None, lows))
    each = [(prices.cost_of(prices.with_likely_model(agent), spec + _LONG_CALL), n) for agent, n in calls if n]
    if low is None or any(cost is None for cost, _ in each):
        return f"Estimate: {size}; the price is not known in advance."
    high = sum((cost or 0) * number for cost, number in each)
    if high == 0:
        return f"Estimate: {size}, at no charge."
    extra = " Tool calls add to it." if any(agent.reply_format is ReplyFormat.TOOLS for agent in setup.agents) else ""
    return f"Estimate: {dollars(low)} to {dollars(high)} at API prices{guess} ({size}).{extra}"
