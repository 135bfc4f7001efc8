"""Reasoning is never read as moves, and a reply that only speaks of its tags loses nothing."""

import json

import pytest

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.toolbox import Toolbox
from drafthouse_tui.protocol.answers import read_answer
from drafthouse_tui.protocol.arriving import ArrivingReply
from drafthouse_tui.protocol.choices import Chosen, read_choice
from drafthouse_tui.protocol.moves import NewPoint
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.protocol.replies import read_notes, read_reply
from tests.support.reviews import APPROVE, edit, fix, point

DRAFT = "Let me draft one.\n\n" + point("Withdrawn")
REAL = point("Real")
AS_JSON = json.dumps({"points": [{"title": "Real", "location": "§1", "body": "It hurts."}]})
TEMPLATE_SPEC = "# Template\n\nA turn is:\n\n<think>\nthe hidden part\n</think>\nthe shown part\n"

REASONINGS = [
    f"{DRAFT}No, the spec covers it.\n</think>\n\n",
    f"{DRAFT}No, the spec covers it.</think>\n",
    f"{DRAFT}No, the spec covers it.\n</think>",
    f"{DRAFT}No, the spec covers it</think>",
    f"{DRAFT}No, the spec covers it. </think> ",
    f"{DRAFT}No.\r\n</think>\r\n",
    f"{DRAFT}```\nan open fence\n</think>\n",
    f"{DRAFT}```\nclosed\n```</think>",
    f"{DRAFT}<find>\nan open edit\n</think>\n",
    f'{DRAFT}A stray " and a stray `.</think>',
    f"{DRAFT}I end with `</think>`, and the </think> tag comes next.\n</think>\n",
    f"First step.</think>{DRAFT}Second step.\n</think>\n",
    point("Withdrawn") + "</think>\n",
    AS_JSON.replace("Real", "Withdrawn") + "\nNo.\n</think>\n",
    f"\ufeff\n<think>{DRAFT}</think>",
    f"<think>\n{DRAFT}so that is that </think> ",
    f"<think>One.</think>\n<think>{DRAFT}</think>\n",
    f"<thinking>\n{DRAFT}</thinking>\n",
    f"[THINK]{DRAFT}[/THINK]",
    f"◁think▷{DRAFT}◁/think▷",
    "</think>\n\n",
    f"{DRAFT}- Check:\n    - drop it.</think>\n",
    f"<|channel>thought\n{DRAFT}No.<channel|>",
    f"<|channel|>analysis<|message|>{DRAFT}No.<|end|><|start|>assistant<|channel|>final<|message|>",
]
REPLIES = [
    REAL,
    AS_JSON,
    f"```json\n{AS_JSON}\n```",
    REAL + "```\ncode\n```\n",
    REAL + fix(),
]


def titles(reply, spec=""):
    return [move.title for move in read_reply(reply, spec) if isinstance(move, NewPoint)]


@pytest.mark.parametrize("reasoning", REASONINGS)
def test_a_reply_reads_the_same_with_reasoning_before_it(reasoning):
    for reply in REPLIES:
        assert without_reasoning(reasoning + reply).strip() == reply.strip()
        assert read_reply(reasoning + reply) == read_reply(reply)


def test_reasoning_is_left_out_of_a_review_of_a_chat_template_too():
    assert titles(f"{DRAFT}No.\n</think>\n\n{REAL}", TEMPLATE_SPEC) == ["Real"]


def test_a_reply_may_open_with_chatter_or_think_in_its_middle():
    assert titles(f"{DRAFT}</think>\n\nHere is my review.\n\n{REAL}") == ["Real"]
    assert titles(f"## Analysis\n{DRAFT}No.\n</think>\n\nIt is sound.\n{APPROVE}") == []
    assert titles(f"{REAL}<think>\n{DRAFT}</think>\n{point('Next')}") == ["Real", "Next"]


@pytest.mark.parametrize("reply", [f"<think>{DRAFT}", f"{DRAFT}</think>\n"])
def test_reasoning_alone_is_no_reply(reply):
    assert without_reasoning(reply) == ""


MENTIONS = [
    "The parser cuts at `</think>`.",
    "The parser cuts at ``a</think>B`` too.",
    "The parser cuts at </think>",
    "</think> is never escaped.",
    "Nothing escapes it (</think>).",
    'It prints "done.</think>Answer" at times.',
    "It wraps it as <think>Hm.</think>Answer",
    "**</think>** Is never escaped.",
    "QUOTE: </think>",
    "QUOTE: it ends.</think>Then",
    "> </think>",
    "    </think>",
    "- </think>",
    "| Tag |\n|---|\n|</think>|",
    "```\n</think>\n```",
    "```jinja\nHm.\n</think>\n\n### Answer\n```\nAnd:\n```py\nx\n```",
    "````\n```\n</think>\n```\n````",
    "The model prints\n</think>\nand the parser fails.",
    edit("Hm.\n</think>\nAnswer", "Hm.\n</think>\n\n# Answer"),
]


@pytest.mark.parametrize("mention", MENTIONS)
@pytest.mark.parametrize("spec", ["", TEMPLATE_SPEC])
def test_a_mention_of_the_tag_loses_nothing(mention, spec):
    reply = f"Here is my review.\n\n{REAL}{mention}\n\n{point('Next')}"
    assert without_reasoning(reply, spec) == reply
    assert without_reasoning(f"{DRAFT}No.</think>\n{reply}", spec) == reply
    assert without_reasoning(f"<think>{mention}\n{DRAFT}</think>\n{reply}", spec).endswith(reply)


@pytest.mark.parametrize(
    "reply",
    [
        f'Hello.\n{REAL}QUOTE: "the hidden part\n</think>"\n{point("Next")}',
        f"Hello.\n{REAL}QUOTE:\nthe hidden part\n</think>\n\n{point('Next')}",
        f"{REAL}It ends so.\n</think>\n\n{point('Next')}",
        f"Hello.\n{REAL}It ends so.\n</think>\nThat is never escaped.\n{point('Next')}",
        f"{REAL}<think>\nAn example.\n</think>\n{point('Next')}",
        f"<think> is never escaped.\n\n{REAL}{point('Next')}",
    ],
)
def test_a_lone_tag_in_a_point_about_a_chat_template_loses_nothing(reply):
    assert without_reasoning(reply, TEMPLATE_SPEC) == reply


@pytest.mark.parametrize("body", ["Hm.</think>Answer", 'A "b.\n</think>\n# C'])
def test_a_tag_in_a_json_string_is_text(body):
    reply = json.dumps({"points": [{"title": "Real", "location": "§1", "body": body}]})
    for written in (reply, reply.replace("\\n", "\n"), reply[: reply.index("</think>") + 8]):
        assert without_reasoning(written) == written


async def test_moves_made_through_tools_outlive_reasoning_in_the_text():
    async def no_objections(moves):
        return {}

    toolbox = Toolbox(no_objections, (), None, lambda _: None, Redactor())
    raised = {"title": "Real", "location": "§1", "body": "B.", "priority": "LOW", "quotes": []}
    await toolbox.call("raise_point", raised)
    assert titles(f"{toolbox.reply}{DRAFT}</think>\nDone.") == ["Real"]


def test_notes_choices_and_answers_are_read_without_it():
    reasoning = "Perhaps.\nPROPOSAL: Drop it.\nOUTCOME: DECLINE\nNo.\n</think>\n\n"
    choices = ["agree", "decline"]
    assert read_notes(reasoning + "- A note.") == "- A note."
    assert read_notes(reasoning + '{"notes": ["A note."]}') == "- A note."
    for reply in ("It holds.\nOUTCOME: AGREE", '{"reason": "It holds.", "outcome": "AGREE"}'):
        assert read_choice(reasoning + reply, choices) == Chosen("agree", "It holds.")
        answer = read_answer(reasoning + reply, may_propose=True)
        assert (answer.outcome, answer.text, answer.proposal) == ("agree", "It holds.", "")


@pytest.mark.parametrize("reply", [REAL, AS_JSON])
def test_the_preview_takes_a_draft_back_when_the_reasoning_ends(reply):
    arriving = ArrivingReply()
    for character in f"{DRAFT}No.\n</think>\n{reply}":
        arriving.add(character)
        moves = arriving.so_far().moves
    assert [move.title for move in moves] == ["Real"]


def test_a_reply_of_many_tags_is_read():
    reply = REAL + "```\n" + "</think>\n" * 30_000 + "```\n"
    assert titles(reply) == ["Real"]


def test_the_record_keeps_the_reasoning_and_a_repair_does_not_quote_it(review, agent):
    first = f"{DRAFT}No.\n</think>\nIt looks fine."
    result = review(r1=[first, f"{DRAFT}No.</think>{APPROVE}"])
    assert result.statuses == {}
    assert result.file(result.events("call_ended")[0]["reply_file"]) == first
    repair = agent.prompts("r1")[1]
    assert "It looks fine." in repair
    assert "Withdrawn" not in repair
