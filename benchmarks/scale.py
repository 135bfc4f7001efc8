"""The engine's own cost for a turn, at the usual size and at ten times that: `make benchmarks`."""

import asyncio
import resource
from contextlib import closing
from statistics import median

from benchmarks.speed import agent, report, spec_file
from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.spec.markdown import _parse_chunk
from drafthouse_tui.store.record import Record

POINTS_A_ROUND = 7


def cpu() -> float:
    """With that of git and of the agent, which does next to nothing."""
    return sum(
        sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )


def per_turn(lines: int, rounds: int) -> float:
    _parse_chunk.cache_clear()
    setup = Setup(
        reviewers=tuple(AgentCatalog().resolve([agent(POINTS_A_ROUND, rounds)])), rounds=rounds
    )
    with closing(review := Review(Record.create(spec_file(lines), setup))):
        started = cpu()
        asyncio.run(Runner(review, lambda notice: None).run())
        assert (len(review.state.points), review.state.unfinished) == (POINTS_A_ROUND * rounds, ())
        return (cpu() - started) / len(review.state.calls)


if __name__ == "__main__":
    usual = median(per_turn(500, 3) for _ in range(5))
    report(
        "A turn at 5,000 lines, 210 points, 30 rounds",
        per_turn(5000, 30),
        "500, 21 and 3",
        usual,
        "target 10x",
    )
