"""Takes one case through every row and both gradings, as far as it can get in this run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.quality.cases import Case
from benchmarks.quality.chat import run_chat
from benchmarks.quality.errors import Missing
from benchmarks.quality.findings import GradedFindings, Reading, grade_findings
from benchmarks.quality.fixes import GradedFix, grade_fixes
from benchmarks.quality.review import Review
from benchmarks.quality.reviewing import run_review
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.config.files import Config

OURS = "ours"
THOROUGH = "thorough"
CHAT = "chat"


@dataclass(frozen=True)
class Plan:
    """Says what to run, and where to keep it."""

    out: Path
    config: Config
    agent: AgentSpec
    agent_flags: list[str]
    """The flags that name the same agent to `drafthouse review`."""
    grader: AgentSpec
    rounds: int | None
    thorough: bool

    @property
    def rows(self) -> list[str]:
        """Return the ways of reviewing that are compared, each of which is a row of the tables."""
        return [OURS, THOROUGH, CHAT] if self.thorough else [OURS, CHAT]


@dataclass(frozen=True)
class Result:
    """Holds everything about one case, with nothing missing."""

    case: Case
    readings: dict[str, Reading]
    findings: GradedFindings
    review: Review
    """The review that went on to fixes."""
    fixes: list[GradedFix]


def run_case(plan: Plan, case: Case, missing: list[str]) -> Result | None:
    """Return the case's result, or None after adding to `missing` what it still lacks."""
    readings: dict[str, Reading] = {}
    for row in plan.rows:
        with _noting_failure(missing, f"{case.name}, {row}"):
            readings[row] = _run_row(plan, case, row)

    grades = plan.out / "grades" / case.name
    findings = None
    with _noting_failure(missing, f"{case.name}, grade of the findings"):
        if len(readings) < len(plan.rows):
            raise Missing("It waits for every row.")
        findings = grade_findings(plan.grader, case, readings, grades)

    review = readings.get(OURS)
    with _noting_failure(missing, f"{case.name}, grade of the fixes"):
        if not isinstance(review, Review):
            raise Missing("It waits for the review.")
        fixes = grade_fixes(plan.grader, case, review, grades)
        if findings is not None:
            return Result(case, readings, findings, review, fixes)
    return None


def _run_row(plan: Plan, case: Case, row: str) -> Reading:
    folder = plan.out / row / case.name
    if row == CHAT:
        return run_chat(plan.agent, case, folder)
    if row == THOROUGH:
        return run_review(case, folder, [*plan.agent_flags, "--thorough"], 0, plan.config)
    return run_review(case, folder, plan.agent_flags, plan.rounds, plan.config)


@contextmanager
def _noting_failure(missing: list[str], what: str) -> Iterator[None]:
    try:
        yield
    except Missing as error:
        missing.append(f"{what}: {error}")
