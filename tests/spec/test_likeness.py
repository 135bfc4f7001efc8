"""A new draft of a design is told from another design, even one from the same template."""

import json
import textwrap
from itertools import permutations

import pytest

from drafthouse_tui.spec.likeness import Kinship, Prose
from tests.support.plans import PREAMBLE, SUBJECTS, plan
from tests.support.reviews import ROOT, SPEC

TITLES = ["Plan: {}", "Implementation Plan", "Acme billing team plan"]
CHINESE = "# 支付\n\n服务等待网关的回答。每次调用的超时为五秒。退款以后再处理。\n"


def kinship(earlier, later):
    return Prose(later).kinship(Prose(earlier).fingerprint)


@pytest.mark.parametrize("preamble", ["", PREAMBLE])
@pytest.mark.parametrize("title", TITLES)
def test_no_two_plans_from_one_template_are_the_same_design(title, preamble):
    for one, other in permutations(SUBJECTS, 2):
        found = kinship(plan(one, title, preamble), plan(other, title, preamble))
        assert found is (Kinship.DIFFERENT if "{}" in title else Kinship.DOUBTFUL)


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_plan_that_is_edited_stays_the_same_design(subject, title):
    text = plan(subject, title)
    goal, approach, _ = SUBJECTS[subject]
    drafts = [
        text.replace(goal, "Something quite unlike what stood here."),
        text.replace(approach, approach + " Nothing is logged. Alerts go to whoever is on call."),
        text.partition("## Testing")[0],
        text + "\n## Risks\n\n" + "".join(f"Risk number{n} is accepted.\n" for n in range(40)),
        "\n".join(textwrap.fill(line, 45) for line in text.split("\n")),
    ]
    assert [kinship(text, draft) for draft in drafts] == [Kinship.SAME] * len(drafts)


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        (SPEC, SPEC.replace("Refunds are handled later", "Money returns in a day"), Kinship.SAME),
        (SPEC, SPEC.replace("# Payments", "# Checkout"), Kinship.SAME),
        ("Calls time out after 5 s.\n", "Calls time out after 30 s.\n", Kinship.SAME),
        ("# Plan\n\nCache the prices.\n", "# Plan\n\nDelete stale users.\n", Kinship.DIFFERENT),
        (SPEC, "# Payments\n\nAnimals graze. Birds migrate. Fish swim.\n", Kinship.DIFFERENT),
        ("# Only a heading\n", "# Only a heading\n", Kinship.SAME),
        (CHINESE, CHINESE.replace("五秒", "三十秒"), Kinship.SAME),
        (CHINESE, "# 搜索\n\n索引每晚重建。查询失败时改用数据库。\n", Kinship.DIFFERENT),
    ],
)
def test_short_specs(earlier, later, expected):
    assert kinship(earlier, later) is expected


def test_the_example_drafts_are_one_design():
    drafts = [path.read_text() for path in (ROOT / "examples/drafts").glob("export-*.md")]
    assert [kinship(*pair) for pair in permutations(drafts, 2)] == [Kinship.SAME] * 6


def test_every_real_edit_is_the_same_design(shared):
    found = []
    for case in (shared / "corpus/evidence").iterdir():
        before = (case / "before.md").read_text()
        after = (case / "after.md").read_text()
        found += [kinship(before, after), kinship(after, before)]
    assert found == [Kinship.SAME] * 80


def test_no_two_real_designs_are_the_same(shared):
    corpus = shared / "corpus"
    paths = {path: path for path in [*corpus.glob("specs/*"), *corpus.glob("quality/*/spec.*")]}
    for case in sorted((corpus / "evidence").iterdir()):
        paths[json.loads((case / "expected.json").read_text())["path"]] = case / "before.md"
    designs = [Prose(path.read_text()) for path in paths.values()]
    found = [later.kinship(earlier.fingerprint) for earlier, later in permutations(designs, 2)]
    assert Kinship.SAME not in found
    assert found.count(Kinship.DOUBTFUL) < len(found) / 100
