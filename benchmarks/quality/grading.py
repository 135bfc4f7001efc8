"""Holds what the two kinds of grading share: filling in a prompt, and reading a reply."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import TypeVar

from pydantic import BaseModel

from benchmarks.quality.review import Point
from drafthouse_tui.text import one_line

Grade = TypeVar("Grade", bound=BaseModel)


def fill_prompt(name: str, **values: str) -> str:
    """Fill in one of the grader's prompts."""
    template = (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8")
    return Template(template).substitute(values)


def describe_point(point: Point) -> str:
    """Return a point as it was raised, with nothing of the debate that followed."""
    lines = [
        one_line(point.title),
        f"Priority: {point.priority}",
        f"Location: {one_line(point.location)}",
    ]
    lines += [f"Quote: {one_line(quote)}" for quote in point.quotes]
    return "\n".join([*lines, "", point.body])


def parse_grade(kind: type[Grade], reply: str) -> Grade:
    """Read the JSON object in a reply, which may have a code fence or a sentence around it."""
    start = reply.find("{")
    if start == -1:
        raise ValueError("it holds no JSON object")
    value, _ = json.JSONDecoder().raw_decode(reply, start)
    return kind.model_validate(value)


def require_each_once(given: Iterable[object], expected: Iterable[object], what: str) -> None:
    """Raise `ValueError` unless the grader covered exactly what it was asked to."""
    counts = Counter(given)
    for item in expected:
        times = counts.pop(item, 0)
        if times != 1:
            raise ValueError(f"{what} {item} is graded {times} times, not once")
    if counts:
        raise ValueError(f"{what} {next(iter(counts))} does not exist")
