"""Compares the text of a screen with a stored copy in tests/snapshots."""

import os
from pathlib import Path

SNAPSHOTS = Path(__file__).parents[1] / "snapshots"


def assert_matches_snapshot(name, text):
    """Fail unless the text is the stored one. DRAFTHOUSE_TEST_RENEW=1 stores it first."""
    path = SNAPSHOTS / f"{name}.txt"
    text = "".join(f"{line.rstrip()}\n" for line in text.split("\n"))
    if os.environ.get("DRAFTHOUSE_TEST_RENEW"):
        path.write_text(text)
    assert text == path.read_text(), f"the screen differs from {path}:\n{text}"
