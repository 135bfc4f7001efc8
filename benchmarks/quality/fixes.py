"""Grades the fixes of one review, hiding the reviewer's verdicts and the declared choices."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from benchmarks.quality.calls import Answer, Question, ask
from benchmarks.quality.cases import Case
from benchmarks.quality.grading import describe_point, fill_prompt, parse_grade, require_each_once
from benchmarks.quality.review import Fix, Point, Review
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.text import fenced

_TURN = Turn(Role.JUDGE, round=2)


class _Grade(BaseModel):
    """Holds what the grader says of one fix, which it names by the point's ID."""

    id: str
    grade: Literal["right", "choice", "wrong"] = Field(alias="class")
    why: str = Field(min_length=1)


class _Reply(BaseModel):
    """Holds the grader's reply about all the fixes of a review."""

    fixes: list[_Grade]


@dataclass(frozen=True)
class GradedFix:
    """Holds a point, and the grade of its fix."""

    point: Point
    grade: str
    why: str


def grade_fixes(grader: AgentSpec, case: Case, review: Review, folder: Path) -> list[GradedFix]:
    """Grade every kept fix. A review with none needs no call."""
    if not review.fixes:
        return []
    points = {fix.point.id: fix.point for fix in review.fixes}
    prompt = fill_prompt(
        "fixes",
        original=fenced(case.text),
        final=fenced(review.final_text),
        fixes="\n\n".join(_section(fix) for fix in review.fixes),
    )

    def read(answer: Answer) -> list[GradedFix]:
        grades = parse_grade(_Reply, answer.reply).fixes
        require_each_once([grade.id for grade in grades], points, "fix")
        return [GradedFix(points[grade.id], grade.grade, grade.why) for grade in grades]

    return ask(grader, Question("fixes", case, prompt, _TURN), folder, read)


def _section(fix: Fix) -> str:
    diffs = [fenced(diff, "diff") for diff in fix.diffs]
    return "\n\n".join([f"## Fix {fix.point.id}", fenced(describe_point(fix.point)), *diffs])
