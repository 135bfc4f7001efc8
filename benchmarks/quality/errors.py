"""Defines the benchmark's own error. Bad input is the product's `InputError`."""

from pydantic import ValidationError


class Missing(Exception):
    """Says that one result could not be had. The others go on, and the next run tries again."""


def problems_in(error: ValidationError) -> str:
    """Say on one line what is wrong with some JSON."""
    problems = []
    for problem in error.errors()[:5]:
        place = ".".join(str(part) for part in problem["loc"])
        problems.append(f"{place}: {problem['msg']}" if place else problem["msg"])
    return "; ".join(problems)
