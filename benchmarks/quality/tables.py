"""Turns the results of every case into Markdown tables."""

from collections.abc import Sequence
from itertools import chain

from benchmarks.quality.calls import Answer
from benchmarks.quality.findings import Finding
from benchmarks.quality.fixes import GradedFix
from benchmarks.quality.review import Stage
from benchmarks.quality.runner import OURS, Plan, Result
from benchmarks.quality.tokens import Tokens, total
from drafthouse_tui.debate.vocabulary import Priority, Status
from drafthouse_tui.text import count

Cells = Sequence[object]


def render_tables(plan: Plan, results: Sequence[Result]) -> str:
    """Write the whole report."""
    parts = [
        "# Review quality",
        f"{count(len(results), 'case')}, answered by `{plan.agent.label}`. "
        f"Every class is model-labelled, by `{plan.grader.label}`.\n"
        "A figure with ~ is estimated, at four bytes a token. Failed calls are not counted.",
        "## Finding",
        "The calls and tokens are those that it took to get the findings.",
        _finding_table(plan.rows, results),
        "Real defects in each case:",
        _case_table(plan.rows, results),
        "## Fixing",
        _table(
            ["Measure", OURS.capitalize()], [*_fix_measures(results), *_review_measures(results)]
        ),
        "Tokens in a reply, repairs aside:",
        _reply_table(results),
    ]
    return "\n\n".join(parts) + "\n"


def _finding_table(rows: Sequence[str], results: Sequence[Result]) -> str:
    flaws = sum(len(result.case.flaws) for result in results)
    pool = sum(len(result.findings.pool) for result in results)
    header = [
        "Row",
        "Calls",
        f"Key flaws, of {flaws}",
        f"Real, of {pool}",
        "Findings",
        "False",
        "Minor or false, above the lowest priority",
        "Tokens in",
        "Tokens out",
    ]
    return _table(header, [_finding_cells(row, results) for row in rows])


def _finding_cells(row: str, results: Sequence[Result]) -> Cells:
    by_case = [result.findings.by_row[row] for result in results]
    findings = list(chain.from_iterable(by_case))
    prominent = [finding for finding in findings if not finding.lowest]
    noise = [finding for finding in prominent if finding.grade != "real"]
    calls = [call for result in results for call in _finding_calls(row, result)]
    tokens = total(calls)
    return [
        row.capitalize(),
        len(calls),
        sum(_flaws_stated(of_case) for of_case in by_case),
        sum(_defects_stated(of_case) for of_case in by_case),
        len(findings),
        len([finding for finding in findings if finding.grade == "false"]),
        _share(len(noise), prominent),
        _figure(tokens.sent, tokens),
        _figure(tokens.received, tokens),
    ]


def _finding_calls(row: str, result: Result) -> list[Tokens]:
    """Return the size of each call that a row needed to get its findings."""
    reading = result.readings[row]
    if isinstance(reading, Answer):
        return [reading.tokens]
    if row == OURS:
        return [call.tokens for call in reading.calls if call.stage is Stage.FIRST_READING]
    return [call.tokens for call in reading.calls]


def _flaws_stated(findings: Sequence[Finding]) -> int:
    return len({flaw for finding in findings for flaw in finding.flaws})


def _defects_stated(findings: Sequence[Finding]) -> int:
    return len({defect for finding in findings for defect in finding.defects})


def _case_table(rows: Sequence[str], results: Sequence[Result]) -> str:
    lines = []
    for result in results:
        stated = [_defects_stated(result.findings.by_row[row]) for row in rows]
        lines.append([result.case.name, len(result.findings.pool), *stated])
    return _table(["Case", "Pool", *(row.capitalize() for row in rows)], lines)


def _fix_measures(results: Sequence[Result]) -> list[Cells]:
    fixes = [fix for result in results for fix in result.fixes]
    resolved = [fix for fix in fixes if fix.point.status is Status.RESOLVED]
    choices = [fix for fix in fixes if fix.grade == "choice"]
    others = [fix for fix in fixes if fix.grade != "choice"]
    return [
        ["Fixes", len(fixes)],
        ["Right", _graded("right", fixes)],
        ["Made the author's choice", len(choices)],
        ["Wrong", _graded("wrong", fixes)],
        ["Resolved", len(resolved)],
        ["Wrong, of those left resolved", _share(_graded("wrong", resolved), resolved)],
        ["Choices declared", _share(_declared(choices), choices)],
        ["Declared on other fixes", _share(_declared(others), others)],
    ]


def _graded(grade: str, fixes: Sequence[GradedFix]) -> int:
    return len([fix for fix in fixes if fix.grade == grade])


def _declared(fixes: Sequence[GradedFix]) -> int:
    return len([fix for fix in fixes if fix.point.decides or fix.point.assumptions])


def _review_measures(results: Sequence[Result]) -> list[Cells]:
    points = [point for result in results for point in result.review.points]
    rejected = [point for point in points if point.was_rejected]
    flagged = [point for point in points if point.status is Status.FLAGGED]
    flagged_above_low = [point for point in flagged if point.priority is not Priority.LOW]
    unconfirmed = [point for point in points if point.unconfirmed]
    before = sum(len(result.case.text) for result in results)
    after = sum(len(result.review.final_text) for result in results)
    growth = (after - before) / before
    calls = [call.tokens for result in results for call in result.review.calls]
    tokens = total(calls)
    return [
        ["Points rejected", _share(len(rejected), points)],
        ["Growth of the text", f"{growth:+.1%}"],
        ["Decisions asked: flagged points above LOW", len(flagged_above_low)],
        ["Decisions asked: points with unconfirmed choices", len(unconfirmed)],
        ["Calls", len(calls)],
        ["Tokens in", _figure(tokens.sent, tokens)],
        ["Tokens out", _figure(tokens.received, tokens)],
    ]


def _reply_table(results: Sequence[Result]) -> str:
    calls = [call for result in results for call in result.review.calls if not call.is_repair]
    lines = []
    for stage in Stage:
        replies = [call.tokens for call in calls if call.stage is stage]
        if not replies:
            continue
        tokens = total(replies)
        mean = round(tokens.received / len(replies))
        largest = max(reply.received for reply in replies)
        lines.append([stage, len(replies), _figure(mean, tokens), _figure(largest, tokens)])
    return _table(["Call", "Replies", "Mean", "Largest"], lines)


def _share(part: int, whole: Sequence[object]) -> str:
    return f"{part} of {len(whole)}"


def _figure(number: int, source: Tokens) -> str:
    """Format a number of tokens, with a ~ if it was worked out from an estimate."""
    return f"~{number:,}" if source.estimated else f"{number:,}"


def _table(header: Cells, lines: Sequence[Cells]) -> str:
    rule = "|---" * len(header) + "|"
    return "\n".join([_line(header), rule, *(_line(cells) for cells in lines)])


def _line(cells: Cells) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"
