"""Each agent's prompt holds what that agent should know, with the stable parts first."""

import re

from tests.support.agents import write
from tests.support.debates import RESOLVE
from tests.support.reviews import APPROVE, SPEC, answer, fix, point


def test_the_brief_and_context_reach_both_agents_ahead_of_the_spec_and_outlast_their_file(
    review, agent, cli, tmp_path
):
    related = write(tmp_path / "api.md", "The gateway's contract.\n" + APPROVE)
    review("--brief", "Wallets are a non-goal.", "--context", related, r1=point())
    related.unlink()
    agent.says(i1=fix())
    cli("resume", "last")
    for prompt in (agent.prompts("r1")[0], agent.prompts("i1")[1]):
        brief = prompt.index("> Wallets are a non-goal.")
        context = prompt.index("The gateway's contract.")
        assert brief < context < prompt.index(SPEC)


def test_a_quote_that_is_not_in_the_spec_is_marked_and_both_agents_are_told(review, agent):
    result = review(
        r1=point(quote="invented words"),
        i1=answer("R1-01", "REJECTED"),
        r2=answer("R1-01", "ACCEPTED"),
    )
    assert result.json["points"][0]["grounded"] is False
    for turn in ("i1", "r2"):
        assert "Not grounded" in agent.prompts(turn)[0]


def test_memos_go_back_to_their_author_alone(review, agent, cli):
    result = review(
        r1=point() + "MEMO: secret of the reviewer",
        i1=fix() + "MEMO: secret of the other",
        r2=RESOLVE,
    )
    assert "secret of the reviewer" in agent.prompts("r2")[0]
    assert "secret of the other" not in agent.prompts("r2")[0]
    assert "secret" not in agent.prompts("i1")[0] + result.file("summary.md") + result.out
    assert result.file("debate.md").count("secret") == 2


def test_prompts_start_with_what_is_stable_and_name_no_vendor(review, agent):
    review(r1=point(), i1=fix(), r2=RESOLVE)
    first, second, third = (agent.prompts(turn)[0] for turn in agent.calls)
    shared = first.partition("# Your role")[0]
    assert SPEC in shared
    assert second.startswith(shared)
    assert third.startswith(shared.partition(SPEC)[0])
    assert not re.search(r"(?i)claude|openai|gpt|command:|\$\w", first + second + third)
