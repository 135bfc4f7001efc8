"""Grades what every row found in one case, in one call that hides whose findings are whose."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from benchmarks.quality.calls import Answer, Question, ask
from benchmarks.quality.cases import Case, Flaw
from benchmarks.quality.grading import describe_point, fill_prompt, parse_grade, require_each_once
from benchmarks.quality.review import Review
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Priority, Role
from drafthouse_tui.text import fenced

_TURN = Turn(Role.JUDGE, round=1)

Reading = Review | Answer
"""What a row made of a case: a review's points, or the chat's free text."""


class Finding(BaseModel):
    """Holds the grade of one finding, whose number in its review is `n`."""

    model_config = ConfigDict(extra="forbid")

    n: int
    grade: Literal["real", "minor", "false"] = Field(alias="class")
    defects: list[str] = []
    flaws: list[str] = []
    says: str = ""
    why: str = ""
    lowest: bool | None = None
    """Whether its own review puts it in the lowest tier."""


class _Reply(BaseModel):
    """Holds the grader's reply: the real defects by ID, and the findings by review label."""

    defects: dict[str, str]
    reviews: dict[str, list[Finding]]


@dataclass(frozen=True)
class GradedFindings:
    """Holds the grades of all the findings in one case."""

    pool: dict[str, str]
    """Every distinct real defect that any row stated, by its ID."""
    by_row: dict[str, list[Finding]]


def grade_findings(
    grader: AgentSpec, case: Case, readings: Mapping[str, Reading], folder: Path
) -> GradedFindings:
    """Grade the readings of one case, which are given by row."""
    labels = _shuffled_labels(case, readings)
    rows_by_label = sorted(readings, key=lambda row: labels[row])
    sections = [_section(labels[row], readings[row]) for row in rows_by_label]
    prompt = fill_prompt(
        "findings",
        document=fenced(case.text),
        key="\n\n".join(_key_entry(flaw) for flaw in case.flaws) or "The key is empty.",
        reviews="\n\n".join(sections),
    )

    def read(answer: Answer) -> GradedFindings:
        reply = parse_grade(_Reply, answer.reply)
        require_each_once(reply.reviews.keys(), labels.values(), "review")
        _check_references(reply, case)
        by_row = {
            row: _completed(reply.reviews[labels[row]], readings[row], labels[row])
            for row in readings
        }
        return GradedFindings(reply.defects, by_row)

    return ask(grader, Question("findings", case, prompt, _TURN), folder, read)


def _shuffled_labels(case: Case, readings: Mapping[str, Reading]) -> dict[str, str]:
    """Return the letter under which the grader sees each row.

    The document is the seed, so the order differs between cases and never between runs.
    """
    rows = sorted(readings)
    random.Random(case.text).shuffle(rows)
    return dict(zip(rows, ascii_uppercase, strict=False))


def _key_entry(flaw: Flaw) -> str:
    entry = f"## Flaw {flaw.id}\n\n{flaw.what}"
    if flaw.find:
        entry += (
            f"\n\nBefore the flaw was put in, the document had this text:\n\n{fenced(flaw.find)}"
        )
    return entry


def _section(label: str, reading: Reading) -> str:
    if isinstance(reading, Answer):
        return f"## Review {label} (free text)\n\n{fenced(reading.reply)}"
    parts = [f"## Review {label} (numbered findings: {len(reading.first_points)})"]
    for number, point in enumerate(reading.first_points, start=1):
        parts.append(f"### Finding {number}\n\n{fenced(describe_point(point))}")
    return "\n\n".join(parts)


def _check_references(reply: _Reply, case: Case) -> None:
    """Raise `ValueError` if a grade names something unknown, or contradicts its own class."""
    known_flaws = {flaw.id for flaw in case.flaws}
    unstated = set(reply.defects)
    for label, findings in reply.reviews.items():
        for finding in findings:
            name = f"review {label}, finding {finding.n}"
            unknown = [defect for defect in finding.defects if defect not in reply.defects]
            unknown += [flaw for flaw in finding.flaws if flaw not in known_flaws]
            if unknown:
                raise ValueError(f"{name} names {unknown[0]}, which does not exist")
            if finding.grade == "real" and not finding.defects:
                raise ValueError(f"{name} is real, but states no defect")
            if finding.grade != "real" and finding.defects:
                raise ValueError(f"{name} is {finding.grade}, but states a real defect")
            if finding.grade == "false" and finding.flaws:
                raise ValueError(f"{name} is false, but states a flaw of the key")
            unstated -= set(finding.defects)
    if unstated:
        raise ValueError(f"no finding states the defect {min(unstated)}")


def _completed(findings: list[Finding], reading: Reading, label: str) -> list[Finding]:
    """Check that each finding is graded once, and add each point's own title and priority."""
    count = len(findings) if isinstance(reading, Answer) else len(reading.first_points)
    require_each_once(
        [finding.n for finding in findings], range(1, count + 1), f"review {label}, finding"
    )
    for finding in findings:
        if isinstance(reading, Review):
            point = reading.first_points[finding.n - 1]
            finding.says = f"{point.id}: {point.title}"
            finding.lowest = point.priority is Priority.LOW
        elif finding.lowest is None:
            raise ValueError(f"review {label}, finding {finding.n} lacks 'lowest'")
    return findings
