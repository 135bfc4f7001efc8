"""A headless review calls the config's hook, whose failure does not change the exit code."""

import json
import re

from tests.support.reviews import APPROVE
from tests.support.screen import configure, script


def test_a_headless_run_calls_the_hook_at_its_end(review, home, tmp_path):
    hook = script(
        tmp_path / "hook",
        f'echo "$DRAFTHOUSE_EVENT $DRAFTHOUSE_OUTCOME $1" > {tmp_path}/heard; exit 9',
    )
    command = json.dumps(f"{hook} {{message}}")
    configure(home, f"hook = {command}")
    result = review(r1=APPROVE)
    assert re.match(r"ended clean design.md: clean", (tmp_path / "heard").read_text())
    assert result.code == 0
    assert "The hook failed" in result.err
