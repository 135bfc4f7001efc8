"""Checks that an edit keeps the spec's quotation marks, wrapping, markers and indentation."""

import random

import pytest

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.editing.edits import EditError
from tests.support.documents import TABLE, edited


@pytest.mark.parametrize(
    ("text", "find", "replace", "result"),
    [
        (
            "A “fragile” one isn’t sent.",
            '"fragile" one isn\'t sent',
            '"fragile" one is sent',
            "A “fragile” one is sent.",
        ),
        (
            'A "fragile" one isn\'t sent.',
            "“fragile” one isn’t",
            "“heavy” one won’t be",
            'A "heavy" one won\'t be sent.',
        ),
        (
            "Say “yes” now.",
            'Say "yes" now',
            'Say "no" or "yes", don\'t wait',
            'Say "no" or "yes", don\'t wait.',
        ),
        ("Say “yes” now.", 'Say "yes" now', 'Say "no" now', "Say “no” now."),
        ("Say “yes” now.", 'Say "yes" now', 'Say "yes" or stop', "Say “yes” or stop."),
        ("Say “yes” now.", 'Say "yes" now', 'Say `"yes"` now', 'Say `"yes"` now.'),
        ("Call `f(a)` on “no”.", 'a)` on "no"', '"a")` on "no"', 'Call `f("a")` on “no”.'),
        (
            '```\nf("a")  # “x”\n```',
            'f("a")  # "x"',
            'f("a", "b")  # "x"',
            '```\nf("a", "b")  # “x”\n```',
        ),
        ("Say “yes” now.", 'Say "yes" now', 'Say yes "now"', 'Say yes "now".'),
        ("Say “yes” now.", 'Say "yes"', 'Say "yes" as `"y"`', 'Say “yes” as `"y"` now.'),
        ("Set `“a”` now.", "“a”", '"a"', 'Set `"a"` now.'),
        ('It’s “a” or "b".', 'It\'s "a" or "b"', 'It\'s "a" and "b"', 'It’s “a” and "b".'),
    ],
)
def test_quotation_marks_keep_the_style_of_the_spec(text, find, replace, result):
    assert edited(text, find, replace) == result


@pytest.mark.parametrize(
    ("text", "find", "replace", "result"),
    [
        ("> one two\n> three four\n", "two three four", "two three 4", "> one two\n> three 4\n"),
        ("> > one two\n> > three\n", "one two three", "1 two three", "> > 1 two\n> > three\n"),
        ("> one two\n> three\n", "> one two three", "> one two 3", "> one two\n> 3\n"),
        (
            "> one two\n> three\n",
            "> one\n> two three",
            "> one\n> two 3\n> four",
            "> one two\n> 3\n> four\n",
        ),
        ("> one\n> two\n", "one\ntwo", "one\ntwo\nthree", "> one\n> two\n> three\n"),
        ("> one\n> two.\n", "one two.", "one two.\n\nThree.", "> one\n> two.\n>\n> Three.\n"),
        ("> one.\n>\n> two.\n", "one.\n\ntwo.", "one.\n\n2.", "> one.\n>\n> 2.\n"),
        ("- > one\n  > two\n", "one two", "one two\nthree", "- > one\n  > two\n  > three\n"),
        (
            "1. a\n   > one\n   > two\n",
            "one two",
            "one two\n> three",
            "1. a\n   > one\n   > two\n   > three\n",
        ),
        ("> - one\n>   two\n", "one two", "one two\n- three", "> - one\n>   two\n> - three\n"),
        ("> one.\n> two.\n", "one.", "one.\n\nMore.", "> one.\n>\n> More.\n> two.\n"),
        ("> one.\n", "one.", "one.\nMore.", "> one.\n> More.\n"),
        ("> one.\n", "one.", "one.\n> More.", "> one.\n> More.\n"),
        ("> one.\n", "one.", "one.\n\n## Next\n\nMore.", "> one.\n\n## Next\n\nMore.\n"),
        ("> one\n> two\n", "> one\n> two", "one\ntwo", "one\ntwo\n"),
        ("- one\n  two\n", "one\ntwo", "one\ntwo\n- three", "- one\n  two\n- three\n"),
        ("- a\n  - b\n  - c\n", "- b\n- c", "- b\n- x\n- c", "- a\n  - b\n  - x\n  - c\n"),
        ("- a\n  - b\n  - c\n", "- b", "- b\n  - x", "- a\n  - b\n  - x\n  - c\n"),
        ("- a\n  - b\n", "  - b", "  - b\n- c", "- a\n  - b\n- c\n"),
        ("- one two\n", "one two", "one two\n  three", "- one two\n  three\n"),
        (
            "- a\n  ```\n  b: 1\n  ```\n",
            "b: 1",
            "b: 1\nc: 2",
            "- a\n  ```\n  b: 1\n  c: 2\n  ```\n",
        ),
        ("> one two\n", "one ", "one\n", "> one\n> two\n"),
        (
            "> Note.\n\nIt  waits.\n",
            "Note.\n\nIt waits.",
            "Note.\n\nAll end\nsoon.",
            "> Note.\n\nAll end\nsoon.\n",
        ),
        ("> ```\n> a: 1\n> ```\n", "a: 1", "a: 1\nb: 2", "> ```\n> a: 1\n> b: 2\n> ```\n"),
        ("```\nif a:\n    b\n```\n", "b", "b\n    c\nd", "```\nif a:\n    b\n    c\nd\n```\n"),
        ("If n > 5 it\nstops.\n", "> 5 it stops", ">= 5 it stops", "If n >= 5 it\nstops.\n"),
        (
            "系统会一直\n重试直到成功。\n",
            "一直重试直到成功",
            "一直重试三次",
            "系统会一直\n重试三次。\n",
        ),
        ("> 最多重试\n> 3 次。\n", "重试 3 次", "重试 5 次", "> 最多重试\n> 5 次。\n"),
        (
            "失敗したら、\nもう一度送る。\n",
            "たら、もう一度",
            "たら、もう二度",
            "失敗したら、\nもう二度送る。\n",
        ),
        ("Wait a\nor b.\n", "a or b", "a + b", "Wait a + b.\n"),
        ("- a\n  - b\n- c\n", "- a\n- b\n- c", "- a\n- x\n- c", "- a\n  - x\n- c\n"),
        ("Wait 5\u00a0s here.\n", "5 s here", "9 s there", "Wait 9\u00a0s there.\n"),
    ],
)
def test_wrapping_markers_and_indentation_stay_right(text, find, replace, result):
    assert edited(text, find, replace) == result


@pytest.mark.parametrize("mark", ["  ", "\\"])
@pytest.mark.parametrize(
    ("find", "replace", "result"),
    [
        (
            "Owner: hub\nStatus: draft",
            "Owner: hub\nStatus: final",
            "Owner: hub¶Status: final¶Due: May\n",
        ),
        (
            "Owner: hub\nStatus: draft",
            "Owner: me\nState: draft",
            "Owner: me¶State: draft¶Due: May\n",
        ),
        (
            "Owner: hub Status: draft",
            "Owner: me Status: final",
            "Owner: me¶Status: final¶Due: May\n",
        ),
        ("hub\nStatus", "hub\nTeam: a\nStatus", "Owner: hub¶Team: a¶Status: draft¶Due: May\n"),
        ("Owner: hub", "Owner: hub\nTeam: a", "Owner: hub¶Team: a¶Status: draft¶Due: May\n"),
        ("hub\nStatus: draft\nDue", "hub\nDue", "Owner: hub¶Due: May\n"),
        (
            "Owner: hub",
            "Owner: hub, and the\ncore team",
            "Owner: hub, and the\ncore team¶Status: draft¶Due: May\n",
        ),
        (
            "hub\nStatus",
            "hub, and the\nteam\nStatus",
            "Owner: hub, and the\nteam¶Status: draft¶Due: May\n",
        ),
        ("Status: draft", "", "Owner: hub¶Due: May\n"),
    ],
)
def test_hard_breaks_stay(mark, find, replace, result):
    text = "Owner: hub¶Status: draft¶Due: May\n".replace("¶", f"{mark}\n")
    assert edited(text, find, replace) == result.replace("¶", f"{mark}\n")


@pytest.mark.parametrize(
    ("text", "find", "replace"),
    [
        (
            "> Note.\n\nA charge waits.\n",
            "> Note.\n\nA charge waits.",
            "> Note.\n\nCharges time out\nafter 30 s.",
        ),
        ("1. a\n   - Retry often\n", "Retry often", "Retry often\n2. Second step"),
        ("- a\n  - b\n  - c\n", "- b", "- b\n- x\n  - y"),
        ("- It waits here.\n", "waits", "stops.\n\n**Limits**:\n\n- It logs"),
        ("```sh\nrun a \\\n  --b 1\n```\n", "run a", "run a\nrun b"),
        ("Try:\n\n    a = 1\n\n    b = 2\n", "a = 1", "a = 1\n\nAnd then:"),
        ("```py\n>>> f(1)\n```\n", "f(1)", "f(1)\n1"),
        ("Try:\n\n    >>> f(1)\n    1\n", "f(1)", "f(0)\n    0\n    >>> f(1)"),
        (TABLE, "| Sort | none |", "| Sort | none |\n| Send | 5 s |\n\nAll are soft\nlimits."),
        (TABLE, "| Scan | none |", "| Scan | none | soft |"),
        (TABLE, TABLE, "| Step | Limit | Kind |\n|---|---|---|\n| All | 5 s | soft |\n"),
    ],
)
def test_the_replacement_of_an_exact_find_is_written_as_typed(text, find, replace):
    assert edited(text, find, replace) == text.replace(find, replace)


@pytest.mark.parametrize(
    ("text", "find", "replace"),
    [
        (">>> f(1)\n1\n", ">>> f(1)\n1", ">>> f(1)\n1\n>>> f(2)\n2"),
        (">>> f(1)\n1\n", "f(1)", "f(0)\n0\n>>> f(1)"),
        (
            "most\n    The longest.\ntries\n    How often.\n",
            "The longest.",
            "The longest.\nleast\n    The shortest.",
        ),
    ],
)
def test_rst_gets_no_quote_markers_and_no_indentation(text, find, replace):
    assert edited(text, find, replace, Syntax.RST) == text.replace(find, replace)


def test_a_prompt_is_no_quote_marker_in_a_loose_match():
    result = edited(">>> f(1)\n1\n", ">>>  f(1)\n1", ">>> f(1)\n1\n>>> f(2)\n2", Syntax.RST)
    assert result == ">>> f(1)\n1\n>>> f(2)\n2\n"


def test_a_loose_match_in_a_shell_command_gets_no_continuation():
    result = edited("```\nrun  a \\\n  -b\n```\n", "run a", "run a\nrun b")
    assert result == "```\nrun  a\nrun b \\\n  -b\n```\n"


@pytest.mark.parametrize(
    "addition",
    [
        ' See ``f("x")``.',
        ' <a href="u">x</a>',
        "\n\n~~~\nx['a'] = \"b\"\n~~~",
        " So::\n\n    x['a'] = \"b\"",
    ],
)
def test_new_quotation_marks_are_written_as_typed(addition):
    find = 'won\'t say "no".'
    result = edited("It won’t say “no”.\n", find, find + addition)
    assert result == f"It won’t say “no”.{addition}\n"


def test_spaces_that_were_copied_once_and_then_dropped_stay_unless_that_is_the_whole_edit():
    text = "a: 1  \nb: 2\n"
    assert edited(text, "a: 1  \nb: 2", "a: 1\nb: 3") == "a: 1  \nb: 3\n"
    assert edited(text, "a: 1  ", "a: 0") == "a: 0  \nb: 2\n"
    assert edited(text, "a: 1  \nb: 2", "a: 1\nb: 2") == "a: 1\nb: 2\n"


@pytest.mark.parametrize(
    ("text", "find", "replace", "result"),
    [
        (TABLE, "| Scan | none |\n", "| Scan | 5 s |", TABLE.replace("Scan | none", "Scan | 5 s")),
        (TABLE, "\n| Sort | none |", "| Sort | 5 s |", TABLE.replace("Sort | none", "Sort | 5 s")),
        (TABLE, "| Scan | none |", "", TABLE.replace("| Scan | none |\n", "")),
        (TABLE, "| Scan | none |\n", "", TABLE.replace("| Scan | none |\n", "")),
        (TABLE, "| Scan |\nnone |", "| Scan |\n5 s |", TABLE.replace("Scan | none", "Scan | 5 s")),
        (TABLE, "Scan | none", "Scan | 5 s", TABLE.replace("Scan | none", "Scan | 5 s")),
        ("- a b\n- c\n", " b\n", "", "- a\n- c\n"),
        ("One.\n\nTwo.\n", "One.\n", "1.", "1.\n\nTwo.\n"),
        ("- one\n- two\n", "- one\n- two", "- one and two", "- one and two\n"),
    ],
)
def test_rows_and_items_keep_a_line_each(text, find, replace, result):
    assert edited(text, find, replace) == result


@pytest.mark.parametrize("margin", ["", "> ", "> > ", "  ", "  > "])
def test_a_word_changed_in_a_flattened_copy_is_all_that_changes(margin):
    generator = random.Random(margin)
    for _ in range(50):
        forms = ["w{}", "“w{}”", "w{}’s", "w{},"]
        words = [generator.choice(forms).format(number) for number in range(10, 22)]
        kinds_of_gap = [" ", " ", "  ", f"\n{margin}", f"  \n{margin}", f"\\\n{margin}"]
        gaps = [*generator.choices(kinds_of_gap, k=len(words) - 1), "\n"]
        paragraph = "".join(word + gap for word, gap in zip(words, gaps, strict=True))
        text = f"- Item\n\n{margin}{paragraph}"
        find = " ".join(words).translate(str.maketrans("“”’", '""\''))
        word = f"w{generator.randrange(10, 22)}"
        assert edited(text, find, find.replace(word, "new")) == text.replace(word, "new")


GRID = "+------+------------+---+\n| size | is big     | x |\n+------+------------+---+\n"
SIMPLE = "====  ==========  ===\nsize  is big      x\n====  ==========  ===\n"


@pytest.mark.parametrize("table", [GRID, SIMPLE])
@pytest.mark.parametrize("words", ["4", "under 4"])
def test_a_changed_cell_of_a_restructuredtext_table_keeps_its_width(table, words):
    assert edited(table, "big", words, Syntax.RST) == table.replace("big    ", words.ljust(7))


@pytest.mark.parametrize("table", [GRID, SIMPLE])
def test_words_that_do_not_fit_their_column_are_refused(table):
    with pytest.raises(EditError, match="does not fit the columns"):
        edited(table, "big", "never above 4 MB", Syntax.RST)


def test_lines_that_are_added_to_an_admonition_stay_in_it():
    text = "!!! note\n\n    It waits. Then it stops.\n"
    after = edited(text, "It waits.", "It waits\nfor 5 s.")
    assert after == "!!! note\n\n    It waits\n    for 5 s. Then it stops.\n"


def test_a_longer_title_gets_a_longer_underline():
    assert edited("Caps\n====\n\nText.\n", "Caps", "Hard caps", Syntax.RST).startswith(
        "Hard caps\n=========\n\n"
    )


def test_a_chinese_character_takes_two_columns_of_a_table():
    assert edited(GRID, "big", "很大", Syntax.RST) == GRID.replace("big ", "很大")
