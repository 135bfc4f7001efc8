"""Tells a person, before a review runs, where the spec goes, who pays, and about how much."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import Account, AgentSpec
from drafthouse_tui.agents.registry import declaration_of, open_backend
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate.vocabulary import Pattern, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.models import Usage
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.spec.embedded import without_images
from drafthouse_tui.text import count, dollars, short_count

# What a call takes in beside the spec, and gives out: the extremes that benchmarks/quality
# measured, rounded outwards.
_SHORTEST_FIRST_PASS = Usage(input_tokens=1800, output_tokens=1000)
_LONGEST_FIRST_PASS = Usage(input_tokens=1900, output_tokens=3600)
_SHORTEST_FREE_READING = Usage(input_tokens=100, output_tokens=2600)
# With what it adds to the first pass, which reads its notes.
_LONGEST_FREE_READING = Usage(input_tokens=4200, output_tokens=4100)
_LONGEST_ANSWERS = Usage(input_tokens=4500, output_tokens=2400)
_LONGEST_CHECK = Usage(input_tokens=7600, output_tokens=800)
# Guesses: a model's reasoning is billed, and was not measured.
_REASONING_TOKENS = 5000
_REASONING_TOKENS_BY_EFFORT = {"high": 15_000, "xhigh": 40_000, "max": 60_000}


@dataclass(frozen=True)
class Estimate:
    """Holds what a review will send, to whom, and at about what cost."""

    accounts: dict[AgentSpec, Account]
    sources: dict[AgentSpec, str]
    """The folder of code that each agent may read, for those that have one."""
    source_was_named: bool
    context: tuple[str, ...]
    """The names of the documents that are sent with the spec."""
    cost: str | None
    """A sentence on the size and the cost. None if the spec goes nowhere."""

    @property
    def lines(self) -> list[str]:
        """Return all of it as sentences to show to the person."""
        lines = [
            f"{agent.label}: {account_words(account)}" for agent, account in self.accounts.items()
        ]
        lines += self._source_lines()
        if self.context and self.accounts:
            lines.append(f"Sent with the spec: {', '.join(self.context)}.")
        if self.cost:
            lines.append(self.cost)
        return lines

    def _source_lines(self) -> list[str]:
        """Say who may read which code, and who may not although --source named some."""
        lines = []
        for folder in dict.fromkeys(self.sources.values()):
            readers = [agent for agent, source in self.sources.items() if source == folder]
            lines.append(
                f"{_labels(readers)} may read the code in {folder}. "
                "What is read goes where the spec goes (--source none stops that)."
            )
        others = [agent for agent in self.accounts if agent not in self.sources]
        if self.source_was_named and others:
            lines.append(f"{_labels(others)} will not be given the code.")
        return lines


def _labels(agents: Sequence[AgentSpec]) -> str:
    return " and ".join(dict.fromkeys(agent.label for agent in agents))


def account_words(account: Account) -> str:
    """Say where the spec goes and who pays, in words that follow an agent's name."""
    return f"the spec goes to {account.destination}; paid by {account.payer}."


def payers(setup: Setup) -> str:
    """Say in one short line who pays for each agent. Like `estimate_review`, it may block."""
    accounts = _accounts(setup)
    phrases = [f"{agent.label}: paid by {account.payer}" for agent, account in accounts.items()]
    return "; ".join(dict.fromkeys(phrases))


def _accounts(setup: Setup) -> dict[AgentSpec, Account]:
    """Check that each agent that is sent the spec can work within the budget, and ask who pays."""
    agents = [agent for agent in setup.agents if declaration_of(agent.backend).sends_spec]
    accounts = {agent: open_backend(agent).account() for agent in agents}
    for agent in agents:
        if setup.budget_usd is not None and not prices.has_price(agent):
            raise InputError(
                f"The budget cannot hold: the price of {agent.label} is unknown. "
                f"{_how_to_price(agent)}"
            )
    return accounts


def estimate_review(setup: Setup, spec: str, turns_taken: int = 0) -> Estimate:
    """Work out what the rest of a review will send and cost. This may block for a second.

    Raises `InputError` if an agent cannot work, or if the budget cannot be enforced.
    """
    accounts = _accounts(setup)
    sources = {agent: setup.source_for(agent) for agent in accounts}
    documents = [document for _, document in setup.context]
    spec_tokens = prices.rough_tokens(without_images("".join([spec, setup.brief, *documents])))
    return Estimate(
        accounts=accounts,
        sources={agent: folder for agent, folder in sources.items() if folder},
        source_was_named=setup.source_by_flag and setup.source is not None,
        context=tuple(name for name, _ in setup.context),
        cost=estimate_words(setup, spec_tokens, turns_taken) if accounts else None,
    )


def _how_to_price(agent: AgentSpec) -> str:
    if agent.model:
        return f'Give it under [prices."{agent.model}"] in {config_path()}, or use --budget none.'
    if agent.command:
        return "Use --budget none."
    return f"Use --budget none, or name its model: {agent.backend}:MODEL."


@dataclass(frozen=True)
class _Calls:
    """Describes a number of calls of one kind, and what each uses beside the spec."""

    agent: AgentSpec
    usage: Usage
    number: int = 1


def estimate_words(setup: Setup, spec_tokens: int, turns_taken: int = 0) -> str:
    """Describe the cost as a range.

    It goes from short first readings alone, to every round that is left, with long replies and no
    cache hit.
    """
    rounds = 0 if setup.author_revises else max(0, setup.rounds - turns_taken)
    fewest = _first_readings(setup, _SHORTEST_FIRST_PASS, _SHORTEST_FREE_READING)
    most = _most_calls(setup, rounds)
    spec_alone = Usage(input_tokens=spec_tokens)
    low = _cost(fewest, spec_alone)
    high = _cost([_with_reasoning(calls) for calls in most], spec_alone)
    size = _size_words(setup, spec_tokens, rounds)
    if low is None or high is None:
        return f"Estimate: {size}; the price is not known in advance."
    if high == 0:
        return f"Estimate: {size}, at no charge."
    words = f"Estimate: {dollars(low)} to {dollars(high)} at API prices"
    if guessed := _guessed_models(most):
        words += f", if the model is {' and '.join(guessed)}"
    words += f" ({size})."
    if any(_calls_tools(setup, agent) for agent in setup.agents):
        words += " Tool calls add to it."
    return words


def _calls_tools(setup: Setup, agent: AgentSpec) -> bool:
    return agent.reply_format is ReplyFormat.TOOLS or setup.source_for(agent) is not None


def _with_reasoning(calls: _Calls) -> _Calls:
    agent = calls.agent
    tokens = _REASONING_TOKENS_BY_EFFORT.get(agent.effort or "", _REASONING_TOKENS)
    return replace(calls, usage=calls.usage + Usage(output_tokens=tokens))


def _size_words(setup: Setup, spec_tokens: int, rounds: int) -> str:
    reviewer_turns = (rounds + 1) * len(setup.seats)
    turns = count(reviewer_turns + rounds, "turn")
    tokens = short_count(spec_tokens + _SHORTEST_FIRST_PASS.input_tokens)
    words = f"about {tokens} tokens a call, for up to {turns}"
    if setup.thorough:
        words += ", and a free reading by each model"
    if setup.judge:
        words += ", and two calls for each flagged point"
    return words


def _guessed_models(calls: Sequence[_Calls]) -> list[str]:
    """Return the models that were assumed for agents that choose their own."""
    guesses = []
    for kind in calls:
        likely = prices.with_likely_model(kind.agent).model
        if likely != kind.agent.model and likely not in guesses:
            guesses.append(likely)
    return guesses


def _first_readings(setup: Setup, first_pass: Usage, free_reading: Usage) -> list[_Calls]:
    calls = []
    for seat in range(1, len(setup.seats) + 1):
        agent = setup.agent_for(Role.REVIEWER, seat)
        calls.append(_Calls(agent, first_pass))
        if setup.reads_apart(seat):
            calls.append(_Calls(agent, free_reading))
    return calls


def _most_calls(setup: Setup, rounds: int) -> list[_Calls]:
    """Return the calls of a review that uses every round, with the longest replies."""
    seats = range(1, len(setup.seats) + 1)
    calls = _first_readings(setup, _LONGEST_FIRST_PASS, _LONGEST_FREE_READING)
    calls += [
        _Calls(setup.agent_for(Role.REVIEWER, seat), _LONGEST_CHECK, rounds) for seat in seats
    ]
    calls.append(_Calls(setup.agent_for(Role.IMPLEMENTER), _LONGEST_ANSWERS, rounds))
    if setup.judge:
        calls.append(_Calls(setup.judge, _LONGEST_CHECK, rounds - 1))
    if setup.pattern is Pattern.SUPERVISOR:
        supervisor = setup.agent_for(Role.SUPERVISOR)
        calls.append(_Calls(supervisor, _LONGEST_CHECK, (rounds + 1) * len(seats)))
    return [kind for kind in calls if kind.number > 0]


def _cost(calls: Sequence[_Calls], in_each: Usage) -> float | None:
    """Add up the calls' cost in dollars. None if the price of any of them is unknown."""
    total = 0.0
    for kind in calls:
        cost = prices.cost_of(prices.with_likely_model(kind.agent), in_each + kind.usage)
        if cost is None:
            return None
        total += cost * kind.number
    return total
