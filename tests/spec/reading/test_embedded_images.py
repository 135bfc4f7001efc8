"""An embedded image is left out of every prompt, and kept in the file."""

import base64
import random
import re

import pytest

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.editing.edits import Edit, EditError, apply_edits
from drafthouse_tui.spec.embedded import STAND_IN, with_images, without_images
from tests.support.reading import drawn
from tests.support.reviews import APPROVE, answer, fix, point

DATA = base64.b64encode(random.Random(1).randbytes(450_000)).decode()
ADDRESS = f"data:image/png;base64,{DATA}"
SPEC = f"# Relay\n\n## 1 Sending\n\nIt waits for ever. ![The hubs]({ADDRESS}) So it goes.\n"


def test_a_review_pays_for_no_image_and_loses_none(spec, review, agent, cli):
    spec.write_text(SPEC)
    stand_in = STAND_IN.search(without_images(SPEC))[0]
    image = f"![The hubs](data:image/png;base64,{stand_in})"
    result = review(
        r1=point(quote=f"waits for ever. {image}"),
        i1=fix(find=f"for ever. {image} So", replace=f"5 s.\n\n{image}\n\nSo"),
        r2=answer("R1-01", "RESOLVED"),
    )
    assert result.outcome == "clean"
    assert result.json["points"][0]["grounded"]
    for turn in ("r1", "i1", "r2"):
        [prompt] = agent.prompts(turn)
        assert stand_in in prompt
        assert DATA[:100] not in prompt
        assert len(prompt) < 30_000
    assert cli("apply", "last").code == 0
    assert spec.read_text().endswith(f"It waits 5 s.\n\n![The hubs]({ADDRESS})\n\nSo it goes.\n")


@pytest.mark.parametrize(
    "text",
    [
        f"![][image1]\n\n[image1]: <{ADDRESS}>\n",
        f'<img src="{ADDRESS}" alt="Hubs">\n',
        f".. image:: {ADDRESS}\n",
        "![](data:image/png;base64," + "\n".join([DATA[:76]] * 20) + ")\n",
        "![](data:image/svg+xml,%3Csvg" + "%20a" * 200 + ")\n",
        f".. image:: data:image/png;base64,\n   {DATA}\n",
        f"![](data:;base64,{DATA.replace('+', '%2B')})\n",
        f"<img src='data:image/svg+xml;utf8,<svg>{'<path d=1/>' * 50}</svg>'>\n",
    ],
    ids=range(8),
)
def test_every_way_to_embed_one(text):
    assert len(without_images(text)) < 90
    assert with_images(without_images(text), text) == text


@pytest.mark.parametrize("word", ["LEFT-OUT-586KB-00000000", "LEFT-OUT"])
def test_a_stand_in_that_was_copied_wrongly_never_reaches_the_file(word):
    edit = Edit("So it goes.", f"![Again](data:image/png;base64,{word})")
    with pytest.raises(EditError, match="stands for no image"):
        apply_edits(Document(SPEC, Syntax.MARKDOWN), [edit])


def test_it_is_drawn_as_its_size():
    text = f"![][image1]\n\n[image1]: <{ADDRESS}>\n"
    first, *rest = drawn(text, width=80)
    assert first == "[image: embedded, 586 KB]"
    assert len(rest) == 2


def test_the_estimate_leaves_it_out(spec, agent, cli):
    spec.write_text(SPEC)
    agent.says(r1=APPROVE)
    result = cli("review", spec, "--reviewer", agent.name)
    assert re.search(r"about \d(\.\d)?k tokens a call", result.out + result.err)


@pytest.mark.parametrize(
    "words", ["The picture {} shows it.", "![](data:image/png;base64, LEFT-OUT-3KB-deadbeef)"]
)
def test_neither_data_nor_a_stand_in_ends_up_among_the_words(words):
    edit = Edit("So it goes.", words.format(STAND_IN.search(without_images(SPEC))[0]))
    with pytest.raises(EditError, match="stands for no image"):
        apply_edits(Document(SPEC, Syntax.MARKDOWN), [edit])
