"""An edit changes only what it means to."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.agents.rules.findings import Change
from drafthouse_tui.agents.rules.turns import as_edits
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Span, read_document
from drafthouse_tui.spec.editing.edits import Edit, EditError, apply_edits, replayed
from drafthouse_tui.spec.matching import exact_matches
from drafthouse_tui.spec.quotes import find_quote
from tests.support.reviews import answer, fix, point

TABLE = "| Step | Limit |\n|---|---|\n| Scan | none |\n| Sort | none |\n"


def edited(text, find, replace, syntax=Syntax.MARKDOWN):
    document, edits = apply_edits(read_document(text, syntax), [Edit(find, replace)])
    assert replayed(text, edits) == document.text
    return document.text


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


def test_a_line_is_not_moved_in_a_list_whose_nesting_the_agent_left_out():
    with pytest.raises(EditError, match="other indentation"):
        edited("- a\n  - b\n- c\n", "- a\n- b\n- c", "- a\n- c")


@pytest.mark.parametrize(
    ("text", "find", "replace"),
    [
        (TABLE, "Scan | none", "Scan | 5 s,\nor more"),
        (TABLE, "| Scan | none |", "| Scan | none\nmore |"),
        (TABLE, "| Scan | none |", "| Scan\nall | none |"),
        (TABLE, "Limit", "Time\nlimit"),
        ("a | b\n--|--\n1 | two\n3 | 4\n", "two", "two\nmore"),
    ],
)
def test_a_cell_is_not_split_over_two_lines(text, find, replace):
    with pytest.raises(EditError, match="middle of a cell"):
        edited(text, find, replace)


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
    assert (
        edited(">>> f(1)\n1\n", ">>>  f(1)\n1", ">>> f(1)\n1\n>>> f(2)\n2", Syntax.RST)
        == ">>> f(1)\n1\n>>> f(2)\n2\n"
    )


def test_a_loose_match_in_a_shell_command_gets_no_continuation():
    assert (
        edited("```\nrun  a \\\n  -b\n```\n", "run a", "run a\nrun b")
        == "```\nrun  a\nrun b \\\n  -b\n```\n"
    )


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
    assert (
        edited("It won’t say “no”.\n", find, find + addition) == f"It won’t say “no”.{addition}\n"
    )


def test_spaces_that_were_copied_once_and_then_dropped_stay_unless_that_is_the_whole_edit():
    text = "a: 1  \nb: 2\n"
    assert edited(text, "a: 1  \nb: 2", "a: 1\nb: 3") == "a: 1  \nb: 3\n"
    assert edited(text, "a: 1  ", "a: 0") == "a: 0  \nb: 2\n"
    assert edited(text, "a: 1  \nb: 2", "a: 1\nb: 2") == "a: 1\nb: 2\n"


@pytest.mark.parametrize(
    ("text", "find", "replace"),
    [
        (TABLE, "| Scan | none | | Sort | none |", "| Scan | 5 s | | Sort | 9 s |"),
        (TABLE, "| Scan | none |\n| Sort | none |", "| Scan | 5 s | | Sort | 9 s |"),
        ("a | b\n--|--\nc | d\ne | f\n", "c | d e | f", "c | 1 e | 2"),
        ("a | b\n--|--\n1 | 2\n3 | 4\n", "1 | 2\n3 | 4", "1 | 2 3 | 5"),
        ("> a | b\n> --|--\n> 1 | 2\n> 3 | 4\n", "2\n> 3", "2 3"),
        ("- one\n- two\n", "- one - two", "- 1 - 2"),
        ("- one\n- two\n", "- one\n- two", "- one - 2"),
        ("> 1. one\n> 2. two\n", "one 2. two", "uno 2. dos"),
        ("# Title\nText here.\n", "Title Text", "Title Words"),
        ("Title\n=====\nText\n", "Title ===== Text", "Name ===== Text"),
        ("One.\n\nTwo.\n", "One. Two.", "One. 2."),
        ("> One.\n>\n> Two.\n", "One. Two.", "One. 2."),
        ("One\n> two\n", "One two", "1 2"),
        ("- a\n  ```\n  b\n  c\n  ```\n", "b c", "b d"),
        ("a: one  \nb: two\n", "a: one\nb: two", "a: 1 b: 2"),
        ("a: one  \nb: two\n", "a: one b: two", "a: x y z: two"),
    ],
)
def test_lines_that_must_stay_apart_are_not_joined(text, find, replace):
    with pytest.raises(EditError, match="line breaks"):
        edited(text, find, replace)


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


@pytest.mark.parametrize(
    ("longer", "find"),
    [
        *((longer, "5 s") for longer in ("15 s", "0.5 s", ".5 s", "-5 s", "5 seconds", "15\ns")),
        *((longer, "30") for longer in ("30.5", "1,300", "30,000", "12:30", "2030-01-30", "x30")),
        *((longer, "wait") for longer in ("max_wait", "wait__ms", "awaits", "wait\u0301")),
        ("non-blocking IO", "blocking IO"),
        ("30-second", "30"),
        ("read-only", "read"),
        ("can’t", "can"),
        ("таймауты", "таймаут"),
        ("重试15次", "5次"),
        ("重试１５次", "５次"),
    ],
)
def test_text_inside_a_longer_word_or_number_is_no_match(longer, find):
    with pytest.raises(EditError, match="inside a longer word"):
        edited(f"Use {longer} here.\n", find, "X")
    assert edited(f"Use {longer} or {find}.\n", find, "X") == f"Use {longer} or X.\n"


@pytest.mark.parametrize(
    "text", ["_{}_", "**{}**", "({})", "{}, 2", "'{}'", "超时{}秒", "รอ{}วินาที"]
)
def test_punctuation_and_scripts_without_spaces_end_a_word(text):
    assert edited(text.format("30"), "30", "60") == text.format("60")


@pytest.mark.parametrize(
    "character", "\0\x07\x0c\x1b\r\x7f\x85\x9b\u2028\u202e\u2066\ud800", ids=ascii
)
def test_an_edit_brings_in_no_control_character(character):
    with pytest.raises(EditError, match=f"control character U\\+{ord(character):04X}"):
        edited("Wait a while.\n", "a while", f"30{character} s")


def test_tabs_line_ends_and_control_characters_that_were_there_are_allowed():
    assert edited("a \x1b b\n", "a \x1b b", "a \x1b c\td\r\ne") == "a \x1b c\td\ne\n"
    with pytest.raises(EditError, match="control character"):
        edited("a \x1b b\n", "a \x1b b", "a \x1b \x1b b")


@pytest.mark.parametrize("margin", ["", "> ", "> > ", "  ", "  > "])
def test_a_word_changed_in_a_flattened_copy_is_all_that_changes(margin):
    generator = random.Random(margin)
    for _ in range(50):
        words = [
            generator.choice(["w{}", "“w{}”", "w{}’s", "w{},"]).format(number)
            for number in range(10, 22)
        ]
        gaps = generator.choices(
            [" ", " ", "  ", f"\n{margin}", f"  \n{margin}", f"\\\n{margin}"], k=len(words) - 1
        )
        text = f"- Item\n\n{margin}" + "".join(map(str.__add__, words, [*gaps, "\n"]))
        find = " ".join(words).translate(str.maketrans("“”’", '""\''))
        word = f"w{generator.randrange(10, 22)}"
        assert edited(text, find, find.replace(word, "new")) == text.replace(word, "new")


PIECES = st.lists(
    st.sampled_from(
        [
            "a",
            "bc",
            "1",
            " ",
            "  ",
            "\n",
            "\n\n",
            "> ",
            "- ",
            "|",
            "\\",
            '"',
            "“",
            "支",
            "```",
            "# ",
        ]
    ),
    max_size=16,
).map("".join)


@given(PIECES, PIECES, PIECES, PIECES, st.booleans())
def test_any_edit_lands_with_its_own_words_or_is_refused(before, middle, after, replace, flatten):
    find = " ".join(middle.split()) if flatten else middle
    try:
        result = edited(before + middle + after, find, f"{replace} zebra")
    except EditError as error:
        result = str(error)
    assert result.count("zebra") == 1 or result.startswith("edit 1 ")


@given(st.text("ab", max_size=30), st.text("ab", min_size=1, max_size=8))
def test_every_overlapping_occurrence_is_found(text, wanted):
    starts = [span.start for span in exact_matches(text, wanted, Span(0, len(text)))]
    assert starts == [start for start in range(len(text)) if text.startswith(wanted, start)]


def test_a_quote_prefers_whole_words_and_crosses_a_wrap_in_chinese():
    document = read_document("Wait 15 s or 5 s.\n\n会一直\n重试。\n")
    assert find_quote(document, "5 s") == Span(13, 16)
    assert document.text[slice(*find_quote(document, "一直重试"))] == "一直\n重试"


@pytest.mark.parametrize(
    "text",
    [
        "Configuration the the parameters.\n\nConfiguration the the parameterisation.\n",
        "> 1,000.25 the the 1,000.25\n> 1,000.25 the the 1,000.25\n",
        "- maximum_wait the the\n  maximum_wait the the maximum_wait\n",
    ],
)
def test_the_edits_of_the_rules_are_whole_words_and_land_as_meant(text):
    starts = [start for start in range(len(text)) if text.startswith(" the the", start)]
    edits, wanted = as_edits(text, [Change(Span(start, start + 4), "") for start in starts])
    document, _ = apply_edits(read_document(text), [Edit(**edit) for edit in edits])
    assert document.text == wanted == text.replace("the the", "the")


def review(cli, agent, path, body, find, replace):
    path.write_text(f"# Relay\n\n## 1. Delivery\n\n{body}", encoding="utf-8")
    reply = fix(find=find, replace=replace)
    agent.says(
        r1=point(quote="Delivery"), i1=reply, i1_repair=reply, r2=answer("R1-01", "RESOLVED")
    )
    result = cli(path, "--reviewer", agent.name, "--rounds", "1", "--json")
    cli("apply", "last")
    return result, path.read_text(encoding="utf-8").removeprefix("# Relay\n\n## 1. Delivery\n\n")


@pytest.mark.parametrize(
    ("body", "find", "replace", "wanted"),
    [
        (
            "A “bulky” box isn’t sent.\n",
            '"bulky" box isn\'t sent',
            '"bulky" box is held',
            "A “bulky” box is held.\n",
        ),
        (
            "> It keeps a box\n> until asked.\n",
            "a box until asked.",
            "a box for a day.",
            "> It keeps a box\n> for a day.\n",
        ),
        (
            "系统会一直\n重试直到成功。\n",
            "系统会一直重试直到成功。",
            "系统最多重试三次。",
            "系统最多\n重试三次。\n",
        ),
        (
            "By: us  \nIs: draft  \nDue: May\n",
            "By: us\nIs: draft",
            "By: us\nIs: final",
            "By: us  \nIs: final  \nDue: May\n",
        ),
    ],
)
def test_a_loose_copy_reaches_the_file_without_a_repair_call(
    cli, agent, tmp_path, body, find, replace, wanted
):
    result, text = review(cli, agent, tmp_path / "relay.md", body, find, replace)
    assert (result.outcome, agent.calls, text) == ("clean", ["r1", "i1", "r2"], wanted)


@pytest.mark.parametrize(
    ("find", "replace", "told"),
    [
        ("| Scan | none | | Sort | none |", "| Scan | 5 s | | Sort | 9 s |", "line breaks"),
        ("Scan | none", "Scan | 30\0 s", "control character U+0000"),
    ],
)
def test_a_damaging_edit_is_explained_to_the_agent_and_never_reaches_the_file(
    cli, agent, tmp_path, find, replace, told
):
    result, text = review(cli, agent, tmp_path / "relay.md", TABLE, find, replace)
    assert (result.code, text) == (1, TABLE)
    assert told in agent.prompts("i1_repair")[0]
