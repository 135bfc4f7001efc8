"""Each dialect is drawn as it reads, and what is not understood is drawn as it was typed."""

import subprocess
import sys

import pytest

from drafthouse_tui.spec.blocks import Syntax
from tests.support.reading import drawn


def lines_of(text, syntax=Syntax.MARKDOWN):
    """Return the drawn lines that have words, with single spaces."""
    lines = [" ".join(line.split()) for line in drawn(text, syntax, width=90)]
    return [line for line in lines if line.strip("─━┈▎ ")]


MARKDOWN = [
    ("Delay is $d = b*2^i + j*k$.", ["Delay is $d = b*2^i + j*k$."]),
    ("Delay is b*2^i + j*k, or 2**n + 3**m.", ["Delay is b*2^i + j*k, or 2**n + 3**m."]),
    ("Use *args and w*h*4.", ["Use *args and w*h*4."]),
    ("Match src/*.md and lib/*.txt.", ["Match src/*.md and lib/*.txt."]),
    ("Two *hub*s and *one*.", ["Two hubs and one."]),
    ("It costs $5 or *maybe* $6.", ["It costs $5 or maybe $6."]),
    ("So:\n$$\nw = a\n- c\n$$", ["So:", "│ $$", "│ w = a", "│ - c", "│ $$"]),
    (
        "Capped[^cap] and billed[^b].\n\n[^cap]: Three.\n\n[^b]: https://example.com/b",
        ["Capped[cap] and billed[b].", "[cap] Three.", "[b] https://example.com/b"],
    ),
    ("> [!WARNING]\n> It is never retried.", ["▎ Warning", "▎ It is never retried."]),
    (
        "<table>\n<tr><th>Step</th><th>Limit</th></tr>\n\n<tr><td>Scan<td>5&nbsp;s\n</table>",
        ["Step Limit", "Scan 5 s"],
    ),
    (
        "<details>\n<summary>Why <b>five</b></summary>\n\nIt *stops*.\n\n</details>",
        ["▾ Why five", "It stops."],
    ),
    ('``` title="Two words"\nx\n```', ['title="Two words"', "│ x"]),
    ('<ol start="4"><li>Four<li>Five</ol>', ["4. Four", "5. Five"]),
    ("A Vec<T> of 2<sup>10</sup>.", ["A Vec<T> of 2^10."]),
    ("| a |\n|---|\n| one | surplus |", ["| a |", "|---|", "| one | surplus |"]),
    ('!!! warning "Limits"\n\n    The *cap*.', ["▎ Warning: Limits", "▎ The cap."]),
    ('=== "Linux"\n\n    Use `apt`.', ["▎ Linux", "▎ Use apt."]),
    (":::tip[Hubs]\n\nStart *small*.\n\n:::", ["▎ Tip: Hubs", "▎ Start small."]),
    (":::tip\n\n## Next", [":::tip", "Next"]),
    ("```{note}\nSee {ref}`the caps <caps>`.\n```", ["▎ Note", "▎ See the caps."]),
    ("```{unheard-of} x\n*raw*\n```", ["▎ {unheard-of} x", "▎ *raw*"]),
    ("(caps)=\n## Caps", ["(caps)=", "Caps"]),
    ("## **Goals & scope** {#goals-&-scope}", ["Goals & scope"]),
    (
        "Set retry\\_count to 5\\. A \\[note\\] &amp; more.",
        ["Set retry_count to 5. A [note] & more."],
    ),
    ("<aside>\n💡 Mind the cap.\n\n</aside>", ["▎ 💡 Mind the cap."]),
    ("![The hubs](img/hubs.png)", ["[image: The hubs · img/hubs.png]"]),
    ("See [it][1].\n\n[1]: https://example.com", ["See it.", "[1]: https://example.com"]),
    ("系统会一直\n重试。", ["系统会一直重试。"]),
]
MDX = [
    ("import A from './a'\n\n{/* TODO */}", ["│ import A from './a'", "{/* TODO */}"]),
    ("<Note>\n\n    It is *indented*.\n\n</Note>", ["<Note>", "It is indented.", "</Note>"]),
]
RST = [
    (
        "max_wait\n    The longest.\nmax_tries\n    How often.",
        ["max_wait", "The longest.", "max_tries", "How often."],
    ),
    (
        "=====  =====\nStep   Limit\n=====  =====\nScan   5 s\n\nSort   9 s\n=====  =====",
        ["Step Limit", "Scan 5 s", "Sort 9 s"],
    ),
    (
        "+------+-------+\n| Step | Limit |\n+======+=======+\n| 扫描 | *5* s |\n+------+-------+",
        ["Step Limit", "扫描 5 s"],
    ),
    (
        ".. list-table::\n   :header-rows: 1\n\n   * - Step\n     - Limit\n   * - Scan\n     - 5 s",
        ["Step Limit", "Scan 5 s"],
    ),
    ("Use ``x``, **y** and `z <https://example.com>`_ [1]_.", ["Use x, y and z [1]."]),
    ("See :pep:`8` and :ref:`the caps <caps>`.", ["See PEP 8 and the caps."]),
    ("#. Pack\n#. Send\n\n   * twice", ["1. Pack", "2. Send", "◦ twice"]),
    (".. warning:: It is\n   never retried.", ["▎ Warning", "▎ It is never retried."]),
    (".. code-block:: python\n\n   a * b * c", ["│ a * b * c"]),
    ("Like so::\n\n    *raw*", ["Like so:", "│ *raw*"]),
    ("Like so::\n\n$ make\n$ make test", ["Like so:", "│ $ make", "│ $ make test"]),
    (".. image:: hubs.png\n   :alt: The hubs", ["[image: The hubs · hubs.png]"]),
    ("PEP: 1\nTitle: Relay\nStatus: Draft", ["PEP: 1", "Title: Relay", "Status: Draft"]),
]
ASCIIDOC = [
    (". Pack\n. Send\n.. Twice\n. Check", ["1. Pack", "2. Send", "1. Twice", "3. Check"]),
    (
        "max_wait:: The longest.\nmax_tries:: How often.",
        ["max_wait", "The longest.", "max_tries", "How often."],
    ),
    ("Use `x`, *y*, _z_ and https://example.com[the site].", ["Use x, y, z and the site."]),
    ("It is a*b*c in snake_case_names.", ["It is a*b*c in snake_case_names."]),
    ("[start=5]\n. Five\n. Six", ["5. Five", "6. Six"]),
    ("ifdef::pro[]\nPro only.\nendif::[]", ["ifdef::pro[]", "Pro only.", "endif::[]"]),
    ("[Draft]\nIt is so.", ["[Draft]", "It is so."]),
    ("NOTE: It is never retried.", ["▎ Note", "▎ It is never retried."]),
    ("[WARNING]\n====\nMind the *cap*.\n====", ["▎ Warning", "▎ Mind the cap."]),
    (".Limits\n|===\n|Step |Limit\n\n|Scan\n|5 s\n|===", ["Limits", "Step Limit", "Scan 5 s"]),
    ("[source,python]\n----\na * b * c\n----", ["│ a * b * c"]),
    ("image::hubs.png[The hubs]", ["[image: The hubs · hubs.png]"]),
    ("====\n\n== Next", ["====", "Next"]),
]
PLAIN = [
    (
        "   It has *stars*, <tags> and [brackets](kept).",
        ["It has *stars*, <tags> and [brackets](kept)."],
    ),
    ("Owner: hub team\nStatus: draft", ["Owner: hub team", "Status: draft"]),
    ("   +---+\n   | a |\n   +---+", ["│ +---+", "│ | a |", "│ +---+"]),
    (f"   {'word ' * 13}\n   wraps.", ["word " * 13 + "wraps."]),
]
CASES = {
    Syntax.MARKDOWN: MARKDOWN,
    Syntax.MDX: MDX,
    Syntax.RST: RST,
    Syntax.ASCIIDOC: ASCIIDOC,
    Syntax.PLAIN: PLAIN,
}


@pytest.mark.parametrize(
    ("syntax", "text", "expected"),
    [(syntax, *case) for syntax, cases in CASES.items() for case in cases],
)
def test_how_it_is_drawn(syntax, text, expected):
    assert lines_of(text + "\n", syntax) == expected


@pytest.mark.parametrize(
    "directive",
    [
        ".. include:: {}",
        ".. raw:: html\n   :file: {}",
        ".. csv-table::\n   :file: {}",
        ".. |x| include:: {}",
    ],
)
def test_no_directive_reads_a_file(tmp_path, directive):
    (tmp_path / "private.txt").write_text("hunter2\n")
    shown = " ".join(lines_of(directive.format("private.txt") + "\n", Syntax.RST))
    assert "private.txt" in shown
    assert "hunter2" not in shown


@pytest.mark.parametrize(
    ("text", "syntax", "needed"),
    [
        ("# A\n\nSome *text*.\n", "markdown", ["mdit_py_plugins"]),
        ("A\n===\n\nSome *text*.\n", "rst", ["docutils"]),
        ("= A\n\nSome *text*.\n", "asciidoc", []),
        ("1. A\n\n   Some text.\n", "text", []),
        ("```mermaid\ngraph TD\nA --> B\n```\n", "markdown", ["mdit_py_plugins", "termaid"]),
    ],
)
def test_a_library_is_loaded_only_for_what_needs_it(text, syntax, needed):
    program = f"""
import sys
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.themes import Palette, load_theme
pages = SpecPieces(Document({text!r}, Syntax({syntax!r})))
for index in range(len(pages)):
    pages[index].render(60, Palette(load_theme("dark")))
print(*[name for name in ("docutils", "mdit_py_plugins", "termaid") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == needed


@pytest.mark.parametrize("syntax", [Syntax.MARKDOWN, Syntax.RST, Syntax.ASCIIDOC])
@pytest.mark.parametrize("marks", ["*", "[^", "`"])
def test_a_line_of_very_many_marks_is_shown_as_typed(syntax, marks):
    text = f"*a* {marks * 5000}"
    assert "".join(drawn(text + "\n", syntax)).replace(" ", "") == text.replace(" ", "")


def test_japanese_is_broken_between_characters_and_not_within_a_latin_word():
    text = "これは実行するcleanターゲットです。「次」に進む。\n"
    assert drawn(text, width=16) == [
        "これは実行する",
        "cleanターゲット",
        "です。「次」に進",
        "む。",
    ]
