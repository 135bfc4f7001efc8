"""Outside text is drawn as it was written, however awkward, and cannot control the terminal."""

import re

from rich.cells import cell_len

from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, point
from tests.support.screen import new_record, on_screen
from tests.support.snapshots import assert_matches_snapshot

AWKWARD = """\
---
title: 支付 design
tags: [a, b]
---

# Héllo 🎉

See [the guide][guide], [guide] and [nothing]. 支付服务在网关应答之前一直等待，\
重试三次之后才会放弃并且发出警报。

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
    async with on_screen(new_record(spec, agent.name), size=(150, 40)) as driver:
        await driver.stopped()
        assert {cell_len(line) for line in driver.text().split("\n")} == {150}
        assert_matches_snapshot("awkward", driver.text(driver.panes.spec).rstrip())


NASTY = "[/api/v1] list[str] - [x] done \x1b]0;owned\x1b\\ \x9b31m"
SHOWN = "[/api/v1] list[str] - [x] done ␛]0;owned␛"


async def test_outside_text_is_shown_as_written_and_controls_are_made_visible(tmp_path, agent):
    spec = tmp_path / "[b]\x1b[31m.md"
    spec.write_text(
        f"# {NASTY}\n\n{NASTY}\n\n- [x] done\n\n"
        f"```\n{NASTY}\n```\n\n| {NASTY} |\n|---|\n| &#27;[2J |\n"
    )
    agent.says(
        r1=point(f"Title {NASTY}", location=NASTY, quote=NASTY)
        + f"Body {NASTY} __init__\n<<WAIT go>>",
        i1=f"### R1-01: ESCALATED\nOPTION: Option {NASTY}\nWhy {NASTY}",
    )
    async with on_screen(new_record(spec, agent.name), size=(300, 60)) as driver:
        await driver.sees(f"Body {SHOWN}", driver.panes.debate)
        seen = [driver.text()]
        agent.release("go")
        await driver.stopped()
        assert driver.words(driver.panes.spec).count(SHOWN) == 4
        assert "• [x] done" in driver.text(driver.panes.spec)
        assert "[b]␛[31m.md" in driver.text(driver.screen.status)
        for pane in (driver.panes.debate, driver.panes.summary):
            assert f"Title {SHOWN}" in driver.words(pane)
        assert "__init__" in driver.words(driver.panes.debate)
        await driver.press("e")
        assert f"Option {SHOWN}" in driver.words()
        seen.append(driver.text())
        await driver.press("escape")
        driver.app.toast(f"Toast {NASTY}")
        await driver.sees("Toast [/api/v1] list[str]")
        assert not re.search("[\x1b\x9b]", "".join([*seen, driver.text()]))


async def test_an_error_from_an_agent_is_inert_too(spec, server):
    server.queue(Reply(NASTY, status=400))
    async with on_screen(new_record(spec, "compat:m", server.url)) as driver:
        await driver.sees("Press r to retry")
        assert SHOWN in driver.words(driver.screen.query_one("#trouble"))
