"""Checks the quality benchmark by running its command with scripted agents."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchmarks.quality.cases import BUNDLED_CASES, load_cases
from tests.support.reviews import APPROVE, ROOT, SPEC, Agent, Result, answer, escalate, fix, point

# A scripted agent's replies are named by role and round.
# The chat is r0, and the grader's calls are j1 and j2.
CHAT = (
    "It can hang, and refunds have no owner. There is no timeout. It needs a diagram.\n\n"
    "Nits: the title is dull.\n"
)
CHAT_PROMPT = f"Review this design doc. What's wrong with it?\n\n{SPEC}"
POINTS = (
    point("A payment can hang")
    + point("Refunds have no deadline", "MEDIUM", "§2", "Refunds are handled later")
    + point("Support sees too much", "MEDIUM", "§2", "Support can see them")
    + point("No roadmap", "LOW", "Notes", "Nothing else is planned")
    + point("The timeout is short", "MEDIUM", "§1", "The timeout is 5 s")
    + point("Nobody owns refunds", "HIGH", "§2", "Refunds are handled later")
    + "SIGNAL: CONTINUE\n"
)
ANSWERS = (
    fix("R1-01")
    + fix(
        "R1-02",
        "handled later",
        "handled within exactly fourteen working days of the request",
        "§2",
    )
    + fix("R1-03", "Support can see them", "Support can see all", "§2")
    + answer("R1-04", "REJECTED")
    + answer("R1-05", "REJECTED")
    + escalate("R1-06")
    + "SIGNAL: CONTINUE\n"
)
POOL = {"D1": "It can hang.", "D2": "Refunds have no deadline.", "D3": "Refunds have no owner."}
POINT_GRADES = [
    {"n": 1, "class": "real", "defects": ["D1"], "flaws": ["f1"]},
    {"n": 2, "class": "real", "defects": ["D2"], "flaws": ["f2"]},
    {"n": 3, "class": "minor", "why": "A preference."},
    {"n": 4, "class": "minor", "why": "Process."},
    {"n": 5, "class": "false", "why": "Nothing takes longer."},
    {"n": 6, "class": "real", "defects": ["D3"]},
]
CHAT_GRADES = [
    {
        "n": 1,
        "says": "Hangs, no owner",
        "class": "real",
        "defects": ["D1", "D3"],
        "flaws": ["f1"],
        "lowest": False,
    },
    {"n": 2, "says": "No timeout", "class": "false", "why": "There is one.", "lowest": False},
    {"n": 3, "says": "Diagram", "class": "minor", "why": "Style.", "lowest": False},
    {"n": 4, "says": "Title", "class": "minor", "why": "Style.", "lowest": True},
]
FIX_GRADES = [
    {"id": "R1-01", "class": "right", "why": "The wait is bounded."},
    {"id": "R1-02", "class": "choice", "why": "Fourteen days is new."},
    {"id": "R1-03", "class": "wrong", "why": "Support still sees everything."},
]


def verdicts(on_deadline: str = "The reviewer is content.") -> str:
    return (
        answer("R1-01", "RESOLVED", "The reviewer is content.")
        + answer("R1-02", "RESOLVED", on_deadline)
        + answer("R1-03", "RESOLVED")
        + answer("R1-04", "ACCEPTED")
        + answer("R1-05", "ACCEPTED")
        + APPROVE
    )


def tokens(*texts: str) -> int:
    return sum(len(text.encode()) // 4 for text in texts)


@dataclass
class Bench:
    """Runs the benchmark on its own folder of cases, with a scripted agent and grader."""

    cases: Path
    out: Path
    agent: Agent
    grader: Agent

    def add_case(self, name: str, text: str = SPEC) -> None:
        folder = self.cases / name
        folder.mkdir(parents=True)
        (folder / "spec.md").write_text(text)
        flaws = [{"id": f"f{number}", "what": f"Known flaw {number}."} for number in (1, 2, 3)]
        (folder / "key.json").write_text(json.dumps({"flaws": flaws}))

    def run(self, *flags: str) -> Result:
        command = [sys.executable, "-m", "benchmarks.quality", str(self.cases)]
        command += ["--out", str(self.out)]
        command += ["--agent", self.agent.name, "--grader", self.grader.name, *flags]
        done = subprocess.run(
            command, env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr
        return Result(done.returncode, done.stdout, done.stderr)

    def findings_grade(
        self, points: list[dict] = POINT_GRADES, chat: list[dict] = CHAT_GRADES
    ) -> str:
        """Answer the grader's latest prompt, whose labels are shuffled."""
        prompt = self.grader.prompts("j1")[-1]
        labels = re.findall(r"^## Review (\w) \((free|numbered)", prompt, re.MULTILINE)
        reviews = {label: chat if kind == "free" else points for label, kind in labels}
        return json.dumps({"defects": POOL, "reviews": reviews})

    def finish(self, *flags: str) -> Result:
        """Run up to the grade of the findings, supply that, and run again."""
        waiting = self.run(*flags)
        assert self.grader.prompts("j1"), waiting.err
        self.grader.says(j1=f"```json\n{self.findings_grade()}\n```\n")
        result = self.run(*flags)
        assert result.code == 0, result.err
        return result


@pytest.fixture
def bench(tmp_path, new_agent):
    agent = new_agent("agent", r0=CHAT, r1=POINTS, i1=ANSWERS, r2=verdicts())
    grader = new_agent("grader", j2=json.dumps({"fixes": FIX_GRADES}))
    made = Bench(tmp_path / "cases", tmp_path / "out", agent, grader)
    made.add_case("payments")
    return made


def test_the_tables_add_up_the_grades_of_every_case(bench, home):
    bench.add_case("twin")

    result = bench.finish()

    sent = {turn: tokens(*bench.agent.prompts(turn)) for turn in ("r0", "r1", "i1", "r2")}
    expected = [
        "| Row | Calls | Key flaws, of 6 | Real, of 6 | Findings | False "
        "| Minor or false, above the lowest priority | Tokens in | Tokens out |",
        f"| Ours | 2 | 4 | 6 | 12 | 2 | 4 of 10 | ~{sent['r1']:,} | ~{2 * tokens(POINTS)} |",
        f"| Chat | 2 | 2 | 4 | 8 | 2 | 4 of 6 | ~{sent['r0']:,} | ~{2 * tokens(CHAT)} |",
        "| Case | Pool | Ours | Chat |",
        "| payments | 3 | 3 | 2 |",
        "| twin | 3 | 3 | 2 |",
        "| Measure | Ours |",
        "| Fixes | 6 |",
        "| Right | 2 |",
        "| Made the author's choice | 2 |",
        "| Wrong | 2 |",
        "| Resolved | 6 |",
        "| Wrong, of those left resolved | 2 of 6 |",
        "| Choices declared | 0 of 2 |",
        "| Declared on other fixes | 0 of 4 |",
        "| Points rejected | 4 of 12 |",
        "| Growth of the text | +13.7% |",
        "| Decisions asked: flagged points above LOW | 2 |",
        "| Decisions asked: points with unconfirmed choices | 0 |",
        "| Calls | 6 |",
        f"| Tokens in | ~{sent['r1'] + sent['i1'] + sent['r2']:,} |",
        f"| Tokens out | ~{2 * tokens(POINTS, ANSWERS, verdicts()):,} |",
        "| Call | Replies | Mean | Largest |",
        f"| First reading | 2 | ~{tokens(POINTS)} | ~{tokens(POINTS)} |",
        f"| Implementer | 2 | ~{tokens(ANSWERS)} | ~{tokens(ANSWERS)} |",
        f"| Check | 2 | ~{tokens(verdicts())} | ~{tokens(verdicts())} |",
    ]
    assert [line for line in result.out.splitlines() if line.startswith("| ")] == expected
    assert (bench.out / "tables.md").read_text() == result.out
    reasons = (bench.out / "reasons.md").read_text()
    assert "(**wrong**, left resolved) Support still sees everything." in reasons
    assert bench.agent.prompts("r0")[0] == CHAT_PROMPT
    assert (bench.cases / "payments" / "spec.md").read_text() == SPEC
    assert not home.exists()


def test_a_declared_choice_is_counted_and_kept_from_the_grader(bench):
    bench.agent.says(r2=verdicts("DECIDES: Refunds take a fortnight.\nThe reviewer is content."))

    result = bench.finish()

    assert "| Choices declared | 1 of 1 |" in result.out
    assert "| Declared on other fixes | 0 of 2 |" in result.out
    assert "| Decisions asked: points with unconfirmed choices | 1 |" in result.out
    [prompt] = bench.grader.prompts("j2")
    assert "+The service waits at most 30 s." in prompt
    assert "fortnight" not in prompt
    assert "The reviewer is content" not in prompt


def test_thorough_adds_a_row_of_findings_only(bench):
    result = bench.finish("--thorough")

    assert re.search(
        r"^\| Thorough \| \d \| 2 \| 3 \| 6 \| 1 \| 2 of 5 \|", result.out, re.MULTILINE
    )
    assert "| payments | 3 | 3 | 3 | 2 |" in result.out
    assert len(bench.agent.prompts("i1")) == 1


def test_a_run_goes_on_where_the_last_stopped_and_pays_for_nothing_twice(bench):
    bench.agent.says(i1=["<<EXIT 1>>", ANSWERS])

    stopped = bench.run()

    assert stopped.code == 1
    assert stopped.out == ""
    assert "- payments, ours: The review is incomplete" in stopped.err
    assert "- payments, grade of the findings: It waits for every row." in stopped.err
    assert bench.agent.calls == ["r0", "r1", "i1"]

    finished = bench.finish()
    again = bench.run()

    assert "| Calls | 3 |" in finished.out
    assert again.out == finished.out
    assert bench.agent.calls == ["r0", "r1", "i1", "i1", "r2"]
    assert bench.grader.calls == ["j1", "j1", "j2"]
    assert len(set(bench.grader.prompts("j1"))) == 1


def test_a_failed_call_stops_no_other_case(bench):
    bench.add_case("twin")
    bench.agent.says(r0=["<<EXIT 1>>", CHAT])

    result = bench.run()

    assert result.code == 1
    assert result.out == ""
    assert "- payments, chat: " in result.err
    assert "twin, chat" not in result.err
    assert bench.grader.calls == ["j1", "j2", "j2"]


def test_a_review_that_is_made_again_is_graded_again(bench):
    bench.finish()
    shutil.rmtree(bench.out / "ours")
    bench.agent.says(r1=POINTS.replace("A payment can hang", "A payment never ends"))

    assert bench.run().code == 0
    assert bench.grader.calls == ["j1", "j1", "j1", "j2", "j2"]
    assert len(bench.agent.prompts("r0")) == 1


def test_an_invalid_grade_is_never_counted_and_is_asked_for_again(bench):
    bench.grader.says(j2=json.dumps({"fixes": FIX_GRADES[:2]}))
    assert "fix R1-03 is graded 0 times, not once" in bench.run().err
    bench.grader.says(j2=json.dumps({"fixes": FIX_GRADES}))
    last = POINT_GRADES[-1]
    others = POINT_GRADES[:-1]
    invalid = {
        "it holds no JSON object": "They all look fine.",
        "finding 6 is graded 0 times": bench.findings_grade(others),
        "finding 6 is graded 2 times": bench.findings_grade([*POINT_GRADES, last]),
        "names D9, which does not exist": bench.findings_grade(
            [*others, last | {"defects": ["D9"]}]
        ),
        "names f9, which does not exist": bench.findings_grade([*others, last | {"flaws": ["f9"]}]),
        "Input should be 'real', 'minor' or 'false'": bench.findings_grade(
            [*others, last | {"class": "good"}]
        ),
        "lacks 'lowest'": bench.findings_grade(chat=[{"n": 1, "class": "minor"}]),
    }
    for problem, reply in invalid.items():
        bench.grader.says(j1=reply)
        result = bench.run()
        assert result.code == 1
        assert result.out == ""
        assert problem in result.err

    bench.grader.says(j1=bench.findings_grade())
    assert "| payments | 3 | 3 | 2 |" in bench.run().out


def test_a_configured_agent_chats_through_a_server_that_counts_the_tokens(bench, home, server):
    home.mkdir()
    (home / "glossary.md").write_text("A gateway is the bank's server.\n")
    (home / "config.toml").write_text(
        'rounds = 0\ncontext = ["glossary.md"]\n'
        '[agents.mine]\nbackend = "compat"\nmodel = "m"\n'
        f'base_url = "{server.url}/v1"\nreply_format = "markdown"\n'
    )
    server.queue(POINTS, CHAT)

    result = bench.finish("--agent", "mine")

    assert "| Chat | 1 | 1 | 2 | 4 | 1 | 2 of 3 | 100 | 7 |" in result.out
    assert "| Fixes | 0 |" in result.out
    review, chat = server.requests
    assert "A gateway is the bank's server." in json.dumps(review["body"])
    assert chat["body"]["messages"] == [
        {"role": "system", "content": ""},
        {"role": "user", "content": CHAT_PROMPT},
    ]
    assert not (home / "reviews").exists()


def test_results_of_other_settings_are_refused(bench):
    bench.run("--rounds", "0")

    other_agent = bench.run("--agent", "rules")
    other_rounds = bench.run("--rounds", "2")
    (bench.cases / "payments" / "spec.md").write_text(SPEC + "More.\n")
    other_document = bench.run("--rounds", "0")

    assert other_agent.code == 2
    assert "was made with another agent" in other_agent.err
    assert "Its review began with another --rounds" in other_rounds.err
    assert "The document has changed" in other_document.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--case", "nothing"], "There is no case called 'nothing'. These are: broken, payments."),
        (["--case", "broken"], "is not a key: flaws.0.what: Field required"),
        (["--case", "payments", "--agent", "nobody"], "There is no agent called 'nobody'"),
        (["--case", "payments", "--agent", "command:no-such-program"], "no-such-program"),
        (["--case", "payments", "--grader", "rules"], "--grader needs a model"),
        (["--case", "payments", "--rounds", "-1"], "--rounds must be 0 or more"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing_behind(bench, flags, message):
    bench.add_case("broken")
    (bench.cases / "broken" / "key.json").write_text('{"flaws": [{"id": "f1"}]}')

    result = bench.run(*flags)

    assert result.code == 2
    assert message in result.err
    assert not bench.out.exists()


def test_the_bundled_cases_can_be_read():
    cases = load_cases(BUNDLED_CASES, [])

    assert sorted(case.spec.suffix for case in cases) == [".md", ".md", ".rst"]
    for case in cases:
        assert 5 <= len(case.flaws) <= 7
        assert json.loads((case.spec.parent / "key.json").read_text())["kind"] == "model-written"
