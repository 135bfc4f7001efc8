"""Sets out the grader's classes and reasons, so that a person can check them."""

from collections.abc import Sequence

from benchmarks.quality.findings import Finding
from benchmarks.quality.fixes import GradedFix
from benchmarks.quality.runner import Result
from drafthouse_tui.text import one_line


def render_reasons(results: Sequence[Result]) -> str:
    """Write one Markdown section for each case."""
    parts = ["# The grader's reasons", "Every class is model-labelled."]
    for result in results:
        parts.append(f"## {result.case.name}")
        defects = [f"{name}: {text}" for name, text in result.findings.pool.items()]
        parts.append(_list("Real defects", defects))
        for row, findings in result.findings.by_row.items():
            parts.append(_list(f"Findings: {row}", [_finding(finding) for finding in findings]))
        parts.append(_list("Fixes", [_fix(fix) for fix in result.fixes]))
    return "\n\n".join(parts) + "\n"


def _finding(finding: Finding) -> str:
    facts = [f"**{finding.grade}**", *finding.defects, *(f"key {flaw}" for flaw in finding.flaws)]
    if finding.lowest:
        facts.append("lowest priority")
    return f"{finding.says} ({', '.join(facts)}) {finding.why}"


def _fix(fix: GradedFix) -> str:
    point = fix.point
    line = f"{point.id}: {point.title} (**{fix.grade}**, left {point.status}) {fix.why}"
    for choice in point.decides:
        line += f" Declared: {choice}"
    for assumption in point.assumptions:
        line += f" Assumed: {assumption}"
    return line


def _list(heading: str, items: Sequence[str]) -> str:
    bullets = "\n".join(f"- {one_line(item)}" for item in items)
    return f"### {heading}\n\n{bullets or 'None.'}"
