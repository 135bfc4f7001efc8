"""What is wide scrolls sideways, the source is a key away, and an image opens with a key."""

import base64

import pytest

from drafthouse_tui.spec.diagrams import diagrams_of
from tests.support.reading import drawn
from tests.support.reviews import APPROVE, point
from tests.support.screen import both_sizes, new_record, on_screen, script

FLOW = "flowchart TD\n  A[Scan parcel] -->|hub is up| B[Send]"
TABLE = (
    "| Step | Limit | Owner | On failure | Alert | Remarks | Last column |\n"
    "|---|---|---|---|---|---|---|\n"
    "| Scan | 5 s | the hub team | park the parcel | page someone | measured daily | farthest |\n"
)
CODE = f"```\n{'x = 1; ' * 14}rightmost\n```\n"
COMMENT = f"<!--\nDescribe the problem {'here and ' * 6}there.\n\nSay why now.\n-->\n"


def showing(spec, agent, body, size=(180, 50), reply=APPROVE):
    spec.write_text(f"# Relay\n\n{body}\nThe end.\n")
    agent.says(r1=reply)
    return on_screen(new_record(spec, agent.name, rounds=0), size=size)


async def in_the_spec(driver):
    await driver.stopped()
    driver.panes.switch_to(driver.panes.spec)
    await driver.pilot.pause()


@both_sizes
@pytest.mark.parametrize(("body", "word"), [(TABLE, "farthest"), (CODE, "rightmost")])
async def test_what_is_wide_scrolls_sideways(spec, agent, size, body, word):
    async with showing(spec, agent, body, size) as driver:
        await in_the_spec(driver)
        assert word not in driver.spec_words()
        assert "›" in driver.spec_words()
        await driver.sees("sideways")
        await driver.press("right", "right", "right")
        assert word in driver.spec_words()
        assert "›" not in driver.spec_words()
        assert "The end." in driver.spec_words()
        await driver.press("left", "left", "left")
        assert "‹" not in driver.spec_words()


@pytest.mark.parametrize(
    ("body", "words"), [(TABLE, "farthest"), (CODE, "rightmost"), (COMMENT, "why now")]
)
async def test_a_quote_or_a_match_that_is_out_of_sight_is_brought_into_it(spec, agent, body, words):
    async with showing(spec, agent, body, reply=point(location="Relay", quote=words)) as driver:
        await in_the_spec(driver)
        assert words not in driver.spec_words()
        await driver.select("R1-01")
        assert words in driver.spec_words()
        await driver.press("escape")
        assert words not in driver.spec_words()
        await driver.press("/", *words)
        assert words in driver.spec_words()
        assert "|---|" not in driver.spec_words()


async def test_a_diagram_is_drawn_and_its_source_is_a_key_away(spec, agent):
    async with showing(spec, agent, f"```mermaid\n{FLOW}\n```\n\n{COMMENT}") as driver:
        await driver.sees("│ Scan parcel │")
        await driver.sees("V source")
        assert "flowchart" not in driver.spec_words()
        await driver.press("V")
        assert "```mermaid flowchart TD" in driver.spec_words()
        assert "Say why now." in driver.spec_words()
        await driver.press("V")
        assert "flowchart" not in driver.spec_words()
        await driver.click("Describe the problem")
        assert "Say why now." in driver.spec_words()


@pytest.mark.parametrize(
    "source",
    [
        FLOW,
        "sequenceDiagram\n  participant H as Hub\n  H->>Store: Scan parcel",
        "stateDiagram-v2\n  [*] --> Queued\n  Queued --> Sent: Scan parcel",
    ],
)
def test_each_kind_of_diagram(source):
    shown = "\n".join(drawn(f"```mermaid\n{source}\n```\n"))
    assert "Scan parcel" in shown
    assert source.split()[0] not in shown


@pytest.mark.parametrize(
    "source",
    [
        "erDiagram\n  HUB ||--o{ PARCEL : holds",
        "flowchart TD\n" + "".join(f"  A{n} --> A{n + 1}\n" for n in range(80)),
        "flowchart LR\n  A --> C\n  A --> D\n  B --> D",
        "sequenceDiagram\n  A->>B: hello\n  this line means nothing",
    ],
)
def test_a_diagram_that_cannot_be_drawn_faithfully_is_shown_as_its_source(source):
    assert diagrams_of(source) == []
    assert drawn(f"```mermaid\n{source}\n```\n")[0] == f"│ {source.splitlines()[0]}"


@pytest.fixture
def opened(tmp_path):
    """Give the file in which a stand-in for the desktop's opener notes what it was given."""
    for name in ("open", "xdg-open"):
        script(tmp_path / "bin" / name, f'printf %s "$1" > {tmp_path}/opened')
    return tmp_path / "opened"


async def test_an_image_opens_with_a_key(spec, agent, opened):
    (spec.parent / "the hubs.png").write_bytes(b"picture")
    async with showing(spec, agent, "![The hubs](the%20hubs.png)\n") as driver:
        await driver.sees("I open image")
        await driver.press("I")
        await driver.sees("Opened")
    assert opened.read_text() == str((spec.parent / "the hubs.png").resolve())


async def test_an_embedded_image_is_chosen_from_several(spec, agent, opened, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(spec.parent))
    content = bytes(range(256)) * 4
    address = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    async with showing(spec, agent, f"![A](a.png) ![][b]\n\n[b]: <{address}>\n") as driver:
        await driver.press("I", "down", "enter")
        await driver.sees("Opened an embedded image")
    [saved] = spec.parent.glob("drafthouse-*.png")
    assert opened.read_text() == str(saved)
    assert saved.read_bytes() == content


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("gone.png", "There is no gone.png"),
        ("run.sh", "is not a picture"),
        ("link.png", "is not a picture"),
        ("data:text/html,hello", "is not a picture"),
    ],
)
async def test_what_is_no_picture_is_not_opened(spec, agent, opened, address, words):
    (spec.parent / "link.png").symlink_to(script(spec.parent / "run.sh", "true"))
    async with showing(spec, agent, f"![A]({address})\n") as driver:
        await driver.press("I")
        await driver.sees(words)
    assert not opened.exists()
