"""Builds scripted panels of several reviewers, and the flags that seat them."""

from tests.support.reviews import answer, fix, point
from tests.support.screen import REFUNDS, TIMEOUT


def reviewer_flags(*agents):
    """Return the flags that give each agent a reviewer's seat, in order."""
    flags = []
    for agent in agents:
        flags += ["--reviewer", agent.name]
    return flags


def new_panel(new_agent, tag="", gate=""):
    """Return three reviewers whose debate ends clean. The first two share a finding.

    `tag` keeps the folders of several panels apart. `gate` goes into each first reply, after its
    opening line, so that a test can hold the replies there.
    """
    findings = [point() + REFUNDS, point("The payment may hang for ever"), TIMEOUT]
    answers = (
        fix() + answer("R1-02", "REJECTED") + fix("R1-03", find=None) + fix("R1-04", "5 s", "9 s")
    )
    verdicts = [
        answer("R1-01", "RESOLVED") + answer("R1-02", "ACCEPTED"),
        answer("R1-03", "RESOLVED"),
        answer("R1-04", "RESOLVED"),
    ]
    members = []
    for index, found in enumerate(findings):
        reading = f"Member {index} reads.\n{gate}{found}"
        members.append(new_agent(f"{tag}member{index}", r1=reading, i1=answers, r2=verdicts[index]))
    return members
