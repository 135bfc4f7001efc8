"""Seeded histories of a folder: fixes, drafts, renames, applies and undos in any order."""

import json
import os
import random

import pytest

from drafthouse_tui.spec.joined import parted
from tests.support.designs import write_files
from tests.support.reviews import APPROVE, answer, edit, point

HISTORIES = int(os.environ.get("DRAFTHOUSE_TEST_HISTORIES", "6"))
TOPICS = ("alpha", "bravo", "charlie", "delta", "echo", "foxtrot")
LONGEST_REVIEW = 12


def fault(topic):
    return f"The {topic} call waits for ever."


def section(topic):
    return f"## {topic.title()}\n\n{fault(topic)}\n\nIt is logged as {topic}.\n\n"


class History:
    """Takes random steps in one review, whose reviewer says that everything is resolved."""

    def __init__(self, seed, cli, agent, folder):
        self.chance = random.Random(seed)
        self.cli = cli
        self.agent = agent
        self.folder = folder
        texts = {f"{name}.md": f"# Part {name}\n\n" for name in "abc"}
        for index, topic in enumerate(TOPICS):
            texts[f"{'abc'[index % 3]}.md"] += section(topic)
        write_files(folder, texts)
        self.ids = {topic: f"R1-0{number}" for number, topic in enumerate(TOPICS, 1)}
        for number in range(2, LONGEST_REVIEW):
            verdicts = "".join(answer(id, "RESOLVED") for id in self.ids.values())
            agent.says(**{f"r{number}": verdicts + APPROVE, f"i{number}": self.fixes()})
        points = [point(f"{topic} hangs", "HIGH", topic, fault(topic)) for topic in TOPICS]
        agent.says(r1="".join(points), i1=self.fixes())
        implementer = self.chance.choice(["none", agent.name])
        cli(folder, "--reviewer", agent.name, "--implementer", implementer, "--rounds", 1)

    def fixes(self):
        fixed = self.chance.sample(TOPICS, 2)
        reply = ""
        for topic, id in self.ids.items():
            if topic in fixed:
                reply += answer(id, "FIXED") + edit(fault(topic), f"After 5 s, {topic} gives up.")
            else:
                reply += answer(id, "ESCALATED", "How long?")
        return reply

    def replace(self, old, new):
        for path in self.folder.glob("*.md"):
            path.write_text(path.read_text().replace(old, new))

    def step(self):
        topic = self.chance.choice(TOPICS)
        bounded = f"We stop {topic} at 9 s."
        action = self.chance.choice(["mend", "mend", "break", "rename", "add", "apply", "undo"])
        if action == "mend":
            self.replace(fault(topic), bounded)
        elif action == "break":
            self.replace(bounded, fault(topic))
            self.replace(f"After 5 s, {topic} gives up.", fault(topic))
        elif action == "rename":
            path = self.chance.choice(sorted(self.folder.glob("*.md")))
            path.rename(path.with_name(self.chance.choice("az") + "-" + path.name))
        elif action == "add":
            write_files(self.folder, {f"notes-{topic}.txt": f"A note on {topic}.\n"})
        else:
            self.cli("apply", "last", *(["--undo"] if action == "undo" else []))
        return self.cli("recheck", "last", "--json")


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_no_point_is_resolved_while_its_fault_stands(seed, cli, agent, tmp_path):
    history = History(seed, cli, agent, tmp_path / "design")
    for _ in range(7):
        result = history.step()
        assert result.outcome != "incomplete"
        working_copy = result.file("documents.txt")
        for topic, id in history.ids.items():
            assert result.statuses[id] != "resolved" or fault(topic) not in working_copy
        assert set(parted(working_copy)) == {path.name for path in history.folder.iterdir()}
    assert cli("verify", "last").code == 0
    assert json.loads(cli("export", "last", "--format", "sarif").out)["runs"]
