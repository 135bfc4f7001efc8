"""Finds the programs that .ci/export-checkers installs."""

import os

import pytest


def outside_tool(variable):
    """Return the program that an environment variable names, or skip the test."""
    program = os.environ.get(variable)
    if not program:
        pytest.skip(f"{variable} is not set; .ci/export-checkers installs that program")
    return program
