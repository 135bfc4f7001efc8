"""Checks that a link which an agent wrote cannot be followed from the review's Markdown files."""

from tests.support.reviews import point


def test_an_agents_link_is_never_live_in_the_record(review):
    result = review("--rounds", 0, r1=point() + "See [the docs](javascript:a()).")
    fenced_body = "```\n> It hurts customers.\n>\n> See [the docs](javascript:a()).\n> ```"
    for name in ("summary.md", "debate.md"):
        assert fenced_body in result.file(name)
