"""Holds the scripted debates that several test files play, with replies named by role and round."""

from tests.support.reviews import SPEC, answer, escalate, fix, point
from tests.support.screen import REFUNDS, TIMEOUT

# The words that `point` quotes and `fix` replaces, unless they are given others.
QUOTE = "waits until the gateway answers"
RESOLVE = answer("R1-01", "RESOLVED")

# One point is raised, fixed and confirmed, which turns SPEC into FIXED_SPEC.
CONFIRMED_FIX = {"r1": point(), "i1": fix(), "r2": RESOLVE}
FIXED_SPEC = SPEC.replace("until the gateway answers", "at most 30 s")

# The implementer's first reply needs a repair. R1-01 ends resolved, and R1-02 flagged.
REPAIRED_DEBATE = {
    "r1": point() + REFUNDS,
    "i1": ["Nonsense.", fix() + escalate("R1-02")],
    "r2": RESOLVE,
}

LIVE_MARKUP = (
    "<script>document.title='x'</script> <img src=x> ![i](http://example.org/i) [l](u) "
    "@team #12 | {0} **b** \x1b[2J"
)

# R1-01 ends resolved, R1-03 rejected, and the others flagged. A title, a body and an edit hold
# markup that must stay text.
DEBATE_WITH_MARKUP = {
    "r1": point()
    + REFUNDS
    + TIMEOUT
    + point(f"Title {LIVE_MARKUP}", quote="Nothing else")
    + f"{LIVE_MARKUP}\n\n```\n# Forged\n```\nMEMO: Private.\n",
    "i1": fix(replace=f"waits\nat most\n30 s ``` {LIVE_MARKUP}".replace("\x1b", ""))
    + escalate("R1-02")
    + answer("R1-03", "REJECTED", "It is the house value.")
    + escalate("R1-04"),
    "r2": RESOLVE + answer("R1-03", "ACCEPTED"),
}


def filler_sections(count):
    """Return short numbered sections, to make a spec longer than the screen."""
    return "".join(
        f"\n## Part {number}\n\nParagraph {number} of the filler.\n" for number in range(count)
    )
