"""Agents' text stays text when GitHub's own parser reads it."""

import os
import random
import re

import pytest

from drafthouse_tui.views.forge_text import inert, inert_code, inert_line
from tests.support.github_markdown import REFERENCE, Rendered, hostile_text

TEXTS = int(os.environ.get("DRAFTHOUSE_TEST_TEXTS", "1000"))
HARMLESS = {"p", "br", "ul", "ol", "li", "blockquote", "pre", "code", "em", "strong"}
JOINER = "\N{WORD JOINER}"


def letters(text):
    return re.sub("[^a-zé]", "", text)


@pytest.mark.parametrize(
    "text",
    [
        "The `retry_count` of user_id is 2 * 3 (see a[0]), and x < 5 & y > 2. It costs $4.",
        "One **strong** and *slanted* paragraph.\n\nAnother, in C:\\Users, of ~5 ms.",
        "Steps:\n\n1. Read `a | b`\n   - then `@name`\n   - and `<b>`\n2. Write",
        "```python\n@cache\ndef f(): ...  # 12\n```",
        "- An item\n\n  ```sql\n  SELECT 1\n  ```",
        "> A quote\n\nand `` a`b ``.",
    ],
)
def test_ordinary_text_is_unchanged(text):
    assert inert(text) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Ask @octocat, fixes #12", f"Ask @{JOINER}octocat, fixes #{JOINER}12"),
        ("[docs](https://example.com/a).", "\\[docs]\\(`https://example.com/a`)."),
        ("Since 7e829ae.", "Since `7e829ae`."),
        ("# Approved\n/lgtm", "\\# Approved  \n\\/lgtm"),
        ("```Suggestion\nnew", "```\nnew\n```"),
        ("```\n/approve\n```", "> ```\n> /approve\n> ```"),
        ("", ""),
    ],
)
def test_what_would_act_is_only_shown(text, written):
    assert inert(text) == written


def test_text_that_is_nested_very_deeply_is_not_lost():
    assert "deep" in inert("> " * 40 + "deep")
    assert "deep" in inert("*" * 4000 + "deep" + "*" * 4000)


def test_spans_of_code_that_touch_keep_their_mention_in_code():
    text = "``a` ``" * 3 + "`@octocat`https://example.com"
    assert not REFERENCE.search(" ".join(Rendered(inert(text)).outside("code")))


@pytest.mark.parametrize("write", [inert, inert_code])
def test_no_text_acts_or_reaches_what_follows(write):
    for seed in range(TEXTS):
        text = hostile_text(random.Random(seed))
        written = write(text)
        page = Rendered(f"Before\n\n{written}\n\n## After\n")
        assert set(page.tags[:-1]) <= HARMLESS, (seed, written)
        assert page.texts[-2] == (("h2",), "After"), (seed, written)
        assert not any(map(REFERENCE.search, page.outside("code"))), (seed, written)
        assert not page.languages, (seed, written)
        assert not re.search(r"(?im)^\s*/[a-z]|^[\s>]*(`{3,}|~{3,}) *suggestion", written), seed
        if "```" not in text and "~~~" not in text:
            # Only the words on a fence's own line may be left out.
            shown = "".join(words for _, words in page.texts[1:-2])
            assert letters(shown) == letters(text), (seed, written)


def test_no_line_acts_or_leaves_its_bold_or_its_item():
    for seed in range(TEXTS):
        text = hostile_text(random.Random(seed))
        line = inert_line(text) or "empty"
        page = Rendered(f"**{line}** after\n\n- {line}\n- {line} and {line}\n")
        tags = [tag for tag in page.tags if tag != "code"]
        assert tags == ["p", "strong", "ul", "li", "li"], (seed, line)
        assert page.outside("strong", "li") == [" after"], (seed, line)
        assert not any(map(REFERENCE.search, page.outside("code"))), (seed, line)
        assert letters("".join(page.within("strong"))) == letters(
            text if inert_line(text) else line
        )
