"""Reads Markdown with cmark-gfm, which is GitHub's own parser, and writes hostile text for it."""

import random
import re
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm import Options

# What GitHub and GitLab look for in the rendered text, outside code.
REFERENCE = re.compile(r"@\w|[#!&]\d|GH-\d|://|www\.", re.IGNORECASE)
_FRAGMENTS = [
    *"`*_~$\\[]()<>!#&@|:-+=/^;. \t",
    *["\n"] * 8,
    *["\n\n", "\r\n", "\r", "  ", "    ", "\n  ", "\n    ", "\N{NO-BREAK SPACE}", "\x0b", "\x00"],
    *["``", "```", "\n```", "\n````", "\n~~~", "`" * 90, "\n" + "`" * 260 + "\n", "**", "__"],
    *["\n- ", "\n* ", "\n1. ", "\n2) ", "\n> ", "- ", "> ", "\n# ", "\n---", "\n===", "\n>>>"],
    *["suggestion", "\n```suggestion\n", "\n~~~ Suggestion:-1+0\n", "\n```mermaid\n"],
    *["@octocat", "@org/team", "&#64;octocat", "&commat;x", "#12", "GH-3", "!4", "fixes o/r#5"],
    *["https://github.com/o/r/issues/6", "www.example.com", "a@example.com", "http://"],
    *["<b>", "</details>", "<details>", "<!-- ", "-->", "<img src=x>", "<?", "<https://x.example>"],
    *["[a](b)", "![a](b)", "[a]", "\n[a]: b", "[^1]", "\n[^1]: ", "[ ] ", "\n|-|-|\n", "\n:-:"],
    *["/approve", "\n/lgtm\n", "word", "two words", "é", "7", "`@octocat`", "`a|<b>`"],
]


class Rendered(HTMLParser):
    """Holds what a reader of some Markdown is shown."""

    def __init__(self, markdown: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.languages: list[str] = []
        # Each tag, with the tags that are open around it.
        self.elements: list[tuple[tuple[str, ...], str]] = []
        # Each stretch of text, with the tags that are open around it.
        self.texts: list[tuple[tuple[str, ...], str]] = []
        self.open_tags: list[str] = []
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        self.html = cmarkgfm.github_flavored_markdown_to_html(markdown, options)
        self.feed(self.html)
        self.close()

    def within(self, tag: str) -> list[str]:
        return [text for tags, text in self.texts if tag in tags and text.strip()]

    def outside(self, *tags: str) -> list[str]:
        return [text for around, text in self.texts if not {*tags} & {*around} and text.strip()]

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.elements.append((tuple(self.open_tags), tag))
        self.languages += [value for name, value in attrs if name == "lang"]
        self.open_tags.append(tag)

    def handle_endtag(self, tag):
        assert self.open_tags.pop() == tag, self.html

    def handle_comment(self, data):
        self.tags.append("comment")

    def handle_data(self, data):
        self.texts.append((tuple(self.open_tags), data))


def hostile_text(chance: random.Random) -> str:
    return "".join(chance.choices(_FRAGMENTS, k=chance.randint(1, 25)))
