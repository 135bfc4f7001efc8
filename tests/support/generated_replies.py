"""Random replies, well and badly formed, each with a list of what its writer meant.

Every word that a reply invents is unique, so a test can see what became of it without asking the product.
"""

import json
import re
from dataclasses import dataclass, field
from itertools import count

from tests.support.reviews import edit

SPEC = "# Design\n" + "".join(
    f"\n## {n} Part\n\n"
    + " ".join(f"Step{n}{s} does{n}{s} task{n}{s} well{n}{s}." for s in "abc")
    + "\n"
    for n in (1, 2, 3)
)
PRIORITIES = ["LOW", "MEDIUM", "HIGH"]


def sections_of(text):
    return dict(re.findall(r"## (\d) Part\n([^#]*)", text))


def sentences_of(text):
    """Each with the number of its section."""
    return [
        (n, sentence)
        for n, body in sections_of(text).items()
        for sentence in re.findall(r"\w[^.]*\.", body)
    ]


@dataclass(frozen=True)
class Finding:
    title: str
    section: str
    quote: str
    body: str
    priority: str

    def as_markdown(self, priority=None):
        fields = (
            f"LOCATION: §{self.section}\nPRIORITY: {priority or self.priority}\nQUOTE: {self.quote}"
        )
        return f"### {self.title}\n{fields}\n\n{self.body}\n\n"

    def as_json(self):
        said = {"title": self.title, "body": self.body, "priority": self.priority}
        return {**said, "location": f"§{self.section}", "quotes": [self.quote]}


@dataclass
class Reply:
    text: str = ""
    findings: list = field(default_factory=list)
    questions: list = field(default_factory=list)


class Writer:
    def __init__(self, random):
        self.random = random
        self.numbers = count(100)
        self.findings = []
        self.earlier_texts = [SPEC]

    def word(self, stem):
        return f"{stem}{next(self.numbers)}"

    def finding(self, text):
        """A new one, or an old one again: as it was, or with one thing changed."""
        random = self.random
        if self.findings and random.random() < 0.5:
            changes = [
                {},
                {},
                {"priority": "HIGH"},
                {"body": self.word("Harm")},
                {"title": self.word("Fault")},
            ]
            found = Finding(**vars(random.choice(self.findings)) | random.choice(changes))
        else:
            section, quote = random.choice(sentences_of(text))
            found = Finding(
                self.word("Fault"), section, quote, self.word("Harm"), random.choice(PRIORITIES)
            )
        self.findings.append(found)
        return found

    def change(self, text):
        """The section, old words and new words of an edit, which often falls on what an earlier one wrote."""
        random = self.random
        sentences = sentences_of(text)
        edited = [pair for pair in sentences if "wrote" in pair[1]]
        section, old = random.choice(edited if edited and random.random() < 0.6 else sentences)
        fresh = " ".join(self.word("wrote") for _ in range(random.randint(1, 4)))
        first, *rest = old.removesuffix(".").split()
        was = [
            sentence
            for _, sentence in sentences_of(random.choice(self.earlier_texts))
            if sentence not in text
        ]
        options = [
            f"{first} {fresh}.",
            f"{old} {fresh}.",
            f"{fresh}.",
            " ".join([first, fresh, *rest[1:]]) + ".",
        ]
        options += [" ".join([first, *rest[:-1]]) + ".", *was[:1]]
        if len(sentences) > 6:
            options.append("")
        self.earlier_texts.append(text)
        return section, old, random.choice(options)

    def reviewer(self, text, owed, *, is_first):
        """A reply, and the answer to its repair call."""
        random = self.random
        verdicts = {
            name: random.choice(["RESOLVED"] * 4 + ["CONTESTED", "ESCALATED"]) for name in owed
        }
        findings = self._distinct(
            text, random.randint(2, 5) if is_first else random.choice([0, 1, 1, 2])
        )
        questions = [f"{self.word('Which')}?"] if random.random() < 0.2 else []
        write = self._json if random.random() < 0.3 else self._markdown
        first = Reply(write(verdicts, findings, questions), findings, questions)
        again = [finding for finding in findings if random.random() < 0.7]
        added = [
            new
            for new in self._distinct(text, random.choice([0, 0, 1]))
            if not _clashes(new, findings)
        ]
        whole = Reply(self._markdown(verdicts, again + added, [], faultless=True), again + added)
        refusal = Reply("I could not read it.\nSIGNAL: CONTINUE")
        return first, random.choice(
            [whole, whole, whole, refusal, Reply("SIGNAL: APPROVED"), first]
        )

    def implementer(self, text, owed):
        random = self.random
        reply = Reply()
        for name in owed:
            stance = random.choice(["FIXED"] * 5 + ["REJECTED", "ESCALATED"])
            reply.text += f"### {name}: {stance}\nBecause.\n"
            if stance == "FIXED":
                section, old, new = self.change(text)
                reply.text += f"EVIDENCE: §{section}\nDECIDES: {self.word('Choice')}\n"
                if random.random() < 0.9:
                    reply.text += edit(old, new)
                    text = text.replace(old, new, 1)
        if random.random() < 0.15:
            reply.questions.append(f"{self.word('Which')}?")
            reply.text += f"\nSIGNAL: DECISION_NEEDED: {reply.questions[0]}\n"
        return reply, reply

    def _distinct(self, text, number):
        findings = []
        for _ in range(number):
            if not _clashes(new := self.finding(text), findings):
                findings.append(new)
        return findings

    def _markdown(self, verdicts, findings, questions, *, faultless=False):
        random = self.random
        text = "## Notes\n- A doubt.\n## Points\n" if random.random() < 0.3 else ""
        for name, verdict in verdicts.items():
            hedged = not faultless and random.random() < 0.1
            text += f"### {name}: {'Resolved, mostly' if hedged else verdict}\nBecause.\n\n"
        for finding in findings:
            block = finding.as_markdown()
            damaged = [
                block.partition("\n")[2],
                f"```\n{block}```\n",
                f"{block}```\ncode\n",
                finding.as_markdown(f"Low chance, {finding.priority} impact"),
                "**" + block.removeprefix("### ").replace("\n", "**\n", 1),
            ]
            text += block if faultless or random.random() < 0.8 else random.choice(damaged)
        return text + (
            f"SIGNAL: DECISION_NEEDED: {questions[0]}" if questions else "SIGNAL: APPROVED"
        )

    def _json(self, verdicts, findings, questions):
        answers = [
            {"id": name, "verdict": verdict, "reason": "Because."}
            for name, verdict in verdicts.items()
        ]
        points = [finding.as_json() for finding in findings]
        ending = {"signal": "APPROVED", "question": "".join(questions)}
        whole = json.dumps({"answers": answers, "points": points, **ending})
        in_two = json.dumps({"answers": answers, "points": points[:1], **ending}) + json.dumps(
            {"points": points[1:]}
        )
        return self.random.choice(
            [whole, whole, in_two, whole[:-1], f"Here:\n{whole}\nSIGNAL: APPROVED"]
        )


def _clashes(finding, others):
    """Whether, within one turn, it would pass for one of the others given again."""
    return any(
        finding.title == other.title
        or finding.body == other.body
        or finding.quote == other.quote
        or (finding.section, finding.priority) == (other.section, other.priority)
        for other in others
    )
