"""No word of the prose is missing from what is drawn, and each sentence grounds at its place."""

import itertools
import re

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.render.spec_pieces import Viewing
from tests.support.reading import drawn, ungrounded_sentences, words_missing

# In these forms each "@" becomes a word that nothing else in the document has.
_MARKDOWN_WORDS = [
    *("@", "*@*", "**@ @**", "`@`", "~~@~~", "[@](https://x.example)", "[@][none]", "@[^n]"),
    *("$@*2$", "@*@", "\\[@\\]", "@ &amp;", "<b>@</b>", "<X>@", "{ref}`@ <x>`", "![@](x.png)"),
    *("*@", "`@", "[@", "<@", "$@", "@ |", "<!-- @ -->"),
]
_MARKDOWN_BLOCKS = [
    *(
        "%",
        "## %",
        "- %\n  - %",
        "1. %\n\n   %",
        "> %\n> %",
        "> [!NOTE]\n> %",
        "[^n]: %",
        "[^m]: @",
    ),
    *("| % | % |\n|---|---|\n| % | % |", "<table><tr><td>%</td>\n\n<td>%</td></tr></table>"),
    *("<details>\n<summary>%</summary>\n\n%\n\n</details>", '!!! note "@"\n\n    %', "    %"),
    *('=== "@"\n\n    %', ":::tip\n%\n:::", ":::tip", "```{note}\n%\n```", "```{odd} @\n%\n```"),
    *("$$\n@\n- @\n$$", "$$", "```\n@\n```", "{/* @ */}", "<Tabs>\n  %\n</Tabs>", "[@]: @", "(@)="),
]
FORMS = {
    Syntax.MARKDOWN: (_MARKDOWN_WORDS, _MARKDOWN_BLOCKS),
    Syntax.MDX: (_MARKDOWN_WORDS, _MARKDOWN_BLOCKS),
    Syntax.RST: (
        ["@", "*@*", "**@ @**", "``@``", "`@`", "`@ <https://x.example>`_", "@_", ":any:`@`",
         "@ [1]_", "|@|", "*@", "`@", "@\\*"],
        ["%", "@ @\n" + "=" * 20, "* %\n\n  - %", "#. %\n#. %", "@\n    %", ":@: %", "    %",
         ".. note:: %\n\n   %", ".. odd:: @\n\n   %", ".. [1] %", ".. %",
         "%::\n\n    @", "| %\n| %",
         "========  ========\n@  @\n========  ========\n@  @\n========  ========",
         "+----------+\n| @ |\n+----------+", "====  ====",
         ".. list-table::\n\n   * - %\n     - %"],
    ),
    Syntax.ASCIIDOC: (
        ["@", "*@*", "_@ @_", "`@`", "+@+", "https://x.example[@]", "<<x,@>>", "@footnote:[@]",
         "@ &amp;", "*@", "`@", "{@}", "image:x.png[@]"],
        ["%", "== %", "* %\n** %", ". %\n+\n%", "@:: %", "NOTE: %",
         "[TIP]\n====\n%\n====", "====",
         ".@\n----\n@\n----", "|===\n|% |%\n\n|% |%\n|===", "// @", " %",
         "[quote, @]\n____\n%\n____"],
    ),
    Syntax.PLAIN: (
        ["@", "*@*", "<@>", "[@]", "@-@"],
        ["%", "1.1.  %", "   %\n   %", "   o  %\n      %", "| @ |", "@\n-----", "@    [Page 1]"],
    ),
}  # fmt: skip


@st.composite
def documents(draw, syntax):
    """Give a text, and the words of its prose."""
    word_forms, block_forms = FORMS[syntax]

    def sentence(_):
        return "@ " + " ".join(draw(st.lists(st.sampled_from(word_forms), max_size=3))) + " @."

    blocks = draw(st.lists(st.sampled_from(block_forms), min_size=1, max_size=5))
    numbers = itertools.count(1000)
    text = re.sub("%", sentence, "\n\n".join(blocks) + "\n")
    text = re.sub("@", lambda _: f"word{next(numbers)}", text)
    return text, " ".join(re.findall(r"word\d+", text))


@pytest.mark.parametrize("syntax", FORMS)
@given(data=st.data())
def test_every_word_is_drawn_and_every_sentence_is_grounded(syntax, data):
    text, prose = data.draw(documents(syntax))
    # A mark between two words may join them, as it does on the page.
    shown = re.findall(r"word\d+", "\n".join(drawn(text, syntax, width=200)))
    assert not words_missing(prose, shown)
    assert ungrounded_sentences(Document(text, syntax))[1] == []


@pytest.mark.parametrize("syntax", FORMS)
@settings(max_examples=40)
@given(data=st.data(), width=st.integers(20, 50), scrolls=st.booleans())
def test_no_row_is_wider_than_the_pane(syntax, data, width, scrolls):
    text, _ = data.draw(documents(syntax))
    lines = drawn(text, syntax, width=width, viewing=Viewing() if scrolls else None)
    assert max(map(cell_len, lines)) <= width


def prose_by_the_library(text, syntax):
    """Return the prose as docutils or markdown-it reads the whole text, with no code of ours."""
    if syntax is Syntax.RST:
        quiet = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False}
        tree = publish_doctree(text, settings_overrides=quiet | {"doctitle_xform": False})
        for message in list(tree.findall(nodes.system_message)):
            message.parent.remove(message)
        made_by_docutils = (nodes.problematic, nodes.footnote_reference, nodes.reference)
        return " ".join(
            each.astext()
            for paragraph in tree.findall(nodes.paragraph)
            for each in paragraph.findall(nodes.Text)
            if not isinstance(each.parent, made_by_docutils)
        )
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return " ".join("".join(map(_seen, token.children)) for token in tokens if token.children)


def _seen(token):
    if token.type in ("text", "code_inline"):
        return token.content
    return "" if token.nesting else " "


@pytest.mark.timeout(600)
def test_over_the_whole_corpus(shared):
    paths = sorted(
        path for path in (shared / "corpus").rglob("*") if path.suffix in (".md", ".rst")
    )
    assert len(paths) > 90
    sentences = 0
    for path in paths:
        text = path.read_text()
        syntax = Syntax.of(path.name)
        missing = words_missing(prose_by_the_library(text, syntax), drawn(text, syntax, width=2000))
        assert not missing, path
        tried, failed = ungrounded_sentences(Document(text, syntax))
        assert failed == [], path
        sentences += tried
    assert sentences > 10_000
