"""What a person should know before a review runs: where the spec goes, who pays, and about how much."""

from collections.abc import Sequence
from dataclasses import dataclass

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import Account, AgentSpec
from drafthouse_tui.agents.registry import open_backend
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR, RULES_ACTOR, Pattern, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.models import Usage
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.text import count, dollars, short_count

# What a call takes in beside the spec, and gives out: the extremes that benchmarks/quality measured, rounded outwards.
_SHORTEST_FIRST_PASS = Usage(input_tokens=1800, output_tokens=1000)
_LONGEST_FIRST_PASS = Usage(input_tokens=1900, output_tokens=3600)
_SHORTEST_FREE_READING = Usage(input_tokens=100, output_tokens=2600)
# With what it adds to the first pass, which reads its notes.
_LONGEST_FREE_READING = Usage(input_tokens=4200, output_tokens=4100)
_LONGEST_ANSWERS = Usage(input_tokens=4500, output_tokens=2400)
_LONGEST_CHECK = Usage(input_tokens=7600, output_tokens=800)
# A guess: a model's hidden reasoning is billed, and was not measured.
_REASONING = Usage(output_tokens=5000)


@dataclass(frozen=True)
class Estimate:
    accounts: dict[AgentSpec, Account]
    source: str | None
    context: tuple[str, ...]
    estimate: str | None

    @property
    def lines(self) -> list[str]:
        lines = [
            f"{agent.label}: {account_words(account)}" for agent, account in self.accounts.items()
        ]
        lines += (
            [f"Agent CLIs may read the code in {self.source} (--source none stops that)."]
            if self.source
            else []
        )
        if self.context and self.accounts:
            lines.append(f"Sent with the spec: {', '.join(self.context)}.")
        return lines + ([self.estimate] if self.estimate else [])


def account_words(account: Account) -> str:
    return f"the spec goes to {account.destination}; paid by {account.payer}."


def payers(setup: Setup) -> str:
    """In one short line. It blocks and raises as `estimate_review` does."""
    return "; ".join(
        dict.fromkeys(
            f"{agent.label}: paid by {account.payer}" for agent, account in _accounts(setup).items()
        )
    )


def _accounts(setup: Setup) -> dict[AgentSpec, Account]:
    agents = [agent for agent in setup.agents if agent.backend not in (RULES_ACTOR, DEMO_ACTOR)]
    accounts = {agent: open_backend(agent).account() for agent in agents}
    for agent in agents:
        if setup.budget_usd is not None and not prices.has_price(agent):
            raise InputError(
                f"The budget cannot hold: the price of {agent.label} is unknown. {_how_to_price(agent)}"
            )
    return accounts


def estimate_review(setup: Setup, spec: str, turns_taken: int = 0) -> Estimate:
    """It may block for a second. Raises `InputError` if an agent cannot work, or the budget cannot hold."""
    accounts = _accounts(setup)
    reads_code = any(agent.reply_format is ReplyFormat.TOOLS for agent in accounts)
    text = "".join([spec, setup.brief, *(document for _, document in setup.context)])
    estimate = estimate_words(setup, prices.rough_tokens(text), turns_taken) if accounts else None
    return Estimate(
        accounts,
        setup.source if reads_code else None,
        tuple(name for name, _ in setup.context),
        estimate,
    )


def _how_to_price(agent: AgentSpec) -> str:
    if agent.model:
        return f'Give it under [prices."{agent.model}"] in {config_path()}, or use --budget none.'
    return "Use --budget none" + (
        "." if agent.command else f", or name its model: {agent.backend}:MODEL."
    )


@dataclass(frozen=True)
class _Calls:
    """A number of calls of one kind, and what each uses beside the spec."""

    agent: AgentSpec
    usage: Usage
    number: int = 1


def estimate_words(setup: Setup, spec_tokens: int, turns_taken: int = 0) -> str:
    """A range: from short first readings alone, to every round that is left with long replies and no cache hit."""
    rounds = max(0, setup.rounds - turns_taken)
    most = _most_calls(setup, rounds)
    turns = count((rounds + 1) * len(setup.seats) + rounds, "turn")
    size = f"about {short_count(spec_tokens + _SHORTEST_FIRST_PASS.input_tokens)} tokens a call, for up to {turns}"
    if setup.thorough:
        size += ", and a free reading by each model"
    if setup.judge:
        size += ", and two calls for each flagged point"
    low = _cost(
        _first_readings(setup, _SHORTEST_FIRST_PASS, _SHORTEST_FREE_READING),
        Usage(input_tokens=spec_tokens),
    )
    high = _cost(most, Usage(input_tokens=spec_tokens) + _REASONING)
    if low is None or high is None:
        return f"Estimate: {size}; the price is not known in advance."
    if high == 0:
        return f"Estimate: {size}, at no charge."
    guessed = dict.fromkeys(
        likely.model
        for calls in most
        if (likely := prices.with_likely_model(calls.agent)) is not calls.agent
    )
    guess = f", if the model is {' and '.join(guessed)}" if guessed else ""
    extra = (
        " Tool calls add to it."
        if any(agent.reply_format is ReplyFormat.TOOLS for agent in setup.agents)
        else ""
    )
    return f"Estimate: {dollars(low)} to {dollars(high)} at API prices{guess} ({size}).{extra}"


def _first_readings(setup: Setup, first_pass: Usage, free_reading: Usage) -> list[_Calls]:
    calls = []
    for seat in range(1, len(setup.seats) + 1):
        agent = setup.agent_for(Role.REVIEWER, seat)
        calls.append(_Calls(agent, first_pass))
        if setup.reads_apart(seat):
            calls.append(_Calls(agent, free_reading))
    return calls


def _most_calls(setup: Setup, rounds: int) -> list[_Calls]:
    seats = range(1, len(setup.seats) + 1)
    calls = _first_readings(setup, _LONGEST_FIRST_PASS, _LONGEST_FREE_READING)
    calls += [
        _Calls(setup.agent_for(Role.REVIEWER, seat), _LONGEST_CHECK, rounds) for seat in seats
    ]
    calls.append(_Calls(setup.agent_for(Role.IMPLEMENTER), _LONGEST_ANSWERS, rounds))
    if setup.judge:
        calls.append(_Calls(setup.judge, _LONGEST_CHECK, rounds - 1))
    if setup.pattern is Pattern.SUPERVISOR:
        calls.append(
            _Calls(setup.agent_for(Role.SUPERVISOR), _LONGEST_CHECK, (rounds + 1) * len(seats))
        )
    return [kind for kind in calls if kind.number > 0]


def _cost(calls: Sequence[_Calls], in_each: Usage) -> float | None:
    """None if the price of any of them is unknown."""
    total = 0.0
    for kind in calls:
        cost = prices.cost_of(prices.with_likely_model(kind.agent), in_each + kind.usage)
        if cost is None:
            return None
        total += cost * kind.number
    return total
