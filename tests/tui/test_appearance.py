"""Home, the demo, themes, remapped keys, and how text looks."""

import json
import re

import pytest
from rich.cells import cell_len
from textual.color import Color

from drafthouse_tui.engine.start.requests import StartDemo
from drafthouse_tui.errors import InputError
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.themes import load_theme
from tests.support.reviews import APPROVE, ROOT
from tests.support.screen import (
    both_sizes,
    configure,
    debated,
    new_record,
    on_screen,
    running,
    script,
)
from tests.support.snapshots import assert_matches_snapshot


@both_sizes
async def test_the_demo_is_labelled_and_the_viewer_decides(size, monkeypatch):
    monkeypatch.setattr("drafthouse_tui.agents.demo.SECONDS_A_WORD", 0)
    async with running(StartDemo(), size) as s:
        await s.opened()
        assert "scripted demo" in s.text(s.screen.status)
        await s.stopped()
        await s.press("n")
        assert_matches_snapshot(f"demo-{size[0]}", s.text())
        await s.press("e")
        if size[0] == 80:
            assert_matches_snapshot("decision-80", s.text())
        await s.press("2")
        await s.sees("clean", s.screen.status)
        await s.press("P")
        await s.type("Mine")
        await s.sees("This demo is a script")


@both_sizes
async def test_home_lists_past_reviews_and_starts_a_new_one(spec, agent, home, tmp_path, size):
    async with debated(spec, agent):
        pass
    (home / "reviews/broken/.git/refs/heads").mkdir(parents=True)
    (home / "reviews/broken/.git/refs/heads/main").touch()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/plan [v2].md").write_text("# Plan\n\nA plan.\n")
    (tmp_path / "empty.md").touch()
    async with running(size=size) as s:
        await s.sees("design.md needs your decision ⚑ 1 for you")
        assert ("3 points · cost unknown" in s.text(), "broken unreadable" in s.words()) == (
            True,
            True,
        )
        await s.press("j", "enter")
        await s.opened()
        await s.press("q")
        await s.sees("new review")
        await s.press("n")
        await s.type("empty")
        await s.sees("is empty")
        await s.press("n")
        await s.type("plan")
        await s.sees("Who should review plan [v2].md?")
        await s.press("enter")
        await s.opened()
        await s.stopped()
        await s.press("q")
        await s.sees("plan [v2].md clean")


async def test_a_remapped_key_replaces_the_old_one_everywhere(spec, agent, home):
    configure(
        home,
        '[keys]\nescalate = "g"\ndefer = "L"\nnext_point = "k"\nprevious_point = "j"\nrow_down = "ctrl+e"',
    )
    async with debated(spec, agent) as s:
        await s.press("e", "k")
        assert (s.app.screen is s.screen, s.panes.selected, "g decide" in s.text()) == (
            True,
            "R1-02",
            True,
        )
        await s.press("?")
        assert "g Decide the point" in s.words()
        await s.press("escape", "g", "f")
        assert "L defer" in s.text()
        await s.press("L")
        await s.until(lambda: s.statuses["R1-02"] == "deferred")


@pytest.mark.parametrize(
    ("keymap", "says"),
    [
        ({"escalat": "g"}, "Did you mean 'escalate'"),
        ({"escalate": "d"}, "both diff and escalate"),
        ({"escalate": "control-g"}, "is no key"),
        ({"escalate": ""}, "is no key"),
        ({"escalate": ","}, "is no key"),
        ({"defer": "1"}, "both option_1 and defer"),
    ],
)
def test_a_keymap_that_cannot_work_is_refused_by_name(keymap, says):
    with pytest.raises(InputError, match=says):
        keys.check_keymap(keymap)


def test_the_manual_names_every_action():
    manual = (ROOT / "docs/keys.md").read_text()
    assert [
        key.id
        for key in keys.BY_ID.values()
        if f"`{key.id}`" not in manual and key.id[-1] not in "2345678"
    ] == []


async def test_a_theme_of_your_own_is_reloaded_on_save_and_a_broken_one_changes_nothing(spec, home):
    configure(home, 'theme = "my own"')
    (home / "themes").mkdir()
    theme = home / "themes/my own.toml"
    theme.write_text('[base]\nbackground = "#010203"')
    async with on_screen(new_record(spec, "rules")) as s:

        def paper():
            return s.panes.spec.render_line(0)._segments[-1].style.bgcolor.name

        await s.until(lambda: paper() == "#010203")
        theme.write_text('dark = false\n[base]\nbackground = "#f1f2f3"')
        await s.until(lambda: paper() == "#f1f2f3")
        theme.write_text('[base]\nbackground = "blurple"')
        await s.sees("is no colour")
        assert paper() == "#f1f2f3"
        for number, colour in enumerate(["#14171d", "#fbfaf7", "#000000", "default"], 1):
            await s.press("t", str(number))
            await s.until(lambda colour=colour: paper() == colour)


@pytest.mark.parametrize(("name", "least"), [("dark", 4.5), ("light", 4.5), ("high-contrast", 7)])
def test_text_has_the_contrast_that_wcag_asks_for(name, least):
    def luminance(colour):
        parts = (
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
            for c in Color.parse(colour).normalized
        )
        return sum(map(float.__mul__, parts, (0.2126, 0.7152, 0.0722))) + 0.05

    theme = load_theme(name)
    roles = theme.variables
    inks = [theme.foreground, theme.primary, theme.success, theme.warning, theme.error]
    inks += [roles[role] for role in ("muted", "reviewer", "implementer", "person", "code")]
    pairs = [(ink, paper) for ink in inks for paper in (theme.background, theme.surface)]
    for pair in [
        *pairs,
        (theme.success, roles["added"]),
        (theme.error, roles["removed"]),
        (theme.foreground, roles["passage"]),
    ]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= least, pair


AWKWARD = """\
---
title: 支付 design
tags: [a, b]
---

# Héllo 🎉

See [the guide][guide], [guide] and [nothing]. 支付服务在网关应答之前一直等待，重试三次之后才会放弃并且发出警报。

1. First
   - nested ✅
     - deeper, with `code`
2. Second

| Name | 数量 |
|---|--:|
| 🚀 rocket | 1 |
| 网关 | 200 |

```python
def f():
\treturn "値"
```

[guide]: https://example.org/guide
"""


async def test_awkward_markdown(spec, agent):
    spec.write_text(AWKWARD)
    agent.says(r1=APPROVE)
    async with on_screen(new_record(spec, agent.name), size=(150, 40)) as s:
        await s.stopped()
        assert {cell_len(line) for line in s.text().split("\n")} == {150}
        assert_matches_snapshot("awkward", s.text(s.panes.spec).rstrip())


def test_a_headless_run_calls_the_hook_at_its_end(review, home, tmp_path):
    hook = script(
        tmp_path / "hook",
        f'echo "$DRAFTHOUSE_EVENT $DRAFTHOUSE_OUTCOME $1" > {tmp_path}/heard; exit 9',
    )
    configure(home, f"hook = {json.dumps(f'{hook} {{message}}')}")
    result = review(r1=APPROVE)
    assert re.match(r"ended clean design.md: clean", (tmp_path / "heard").read_text())
    assert (result.code, "The hook failed" in result.err) == (0, True)
