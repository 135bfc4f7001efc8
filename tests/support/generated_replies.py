"""Writes random replies, well and badly formed, each with a list of what its writer meant.

Every word that a reply invents is unique, so a test can see what became of it without asking
the product.
"""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import count

from tests.support.reviews import edit


def _section(number):
    tags = [f"{number}{letter}" for letter in "abc"]
    body = " ".join(f"Step{tag} does{tag} task{tag} well{tag}." for tag in tags)
    return f"\n## {number} Part\n\n{body}\n"


SPEC = "# Design\n" + "".join(_section(number) for number in (1, 2, 3))
PRIORITIES = ["LOW", "MEDIUM", "HIGH"]


def sections_of(text):
    """Return the body of each section of a version of `SPEC`, by its number."""
    return dict(re.findall(r"## (\d) Part\n([^#]*)", text))


def sentences_of(text):
    """Return every sentence of a version of `SPEC`, after the number of its section."""
    sentences = []
    for number, body in sections_of(text).items():
        sentences += [(number, sentence) for sentence in re.findall(r"\w[^.]*\.", body)]
    return sentences


@dataclass(frozen=True)
class Finding:
    """Holds a point that a reviewer means to raise."""

    title: str
    section: str
    quote: str
    body: str
    priority: str

    def as_markdown(self, priority=None):
        """Return the point in the Markdown form, with other words for its priority if given."""
        priority = priority or self.priority
        fields = f"LOCATION: §{self.section}\nPRIORITY: {priority}\nQUOTE: {self.quote}"
        return f"### {self.title}\n{fields}\n\n{self.body}\n\n"

    def as_json(self):
        """Return the point as an item of `points` in the JSON form."""
        said = {"title": self.title, "body": self.body, "priority": self.priority}
        return {**said, "location": f"§{self.section}", "quotes": [self.quote]}


@dataclass
class Reply:
    """Holds a reply's text, and the findings and questions that must not be lost from it."""

    text: str = ""
    findings: list = field(default_factory=list)
    questions: list = field(default_factory=list)


class Writer:
    """Plays both agents of one review. The same seed gives the same replies."""

    def __init__(self, random):
        self.random = random
        self.numbers = count(100)
        self.findings = []
        self.earlier_texts = [SPEC]

    def word(self, stem):
        """Return a word that starts with `stem` and has not been used before."""
        return f"{stem}{next(self.numbers)}"

    def finding(self, text):
        """Return a new finding, or an old one again: as it was, or with one thing changed."""
        random = self.random
        if self.findings and random.random() < 0.5:
            changes = [
                {},
                {},
                {"priority": "HIGH"},
                {"body": self.word("Harm")},
                {"title": self.word("Fault")},
            ]
            found = replace(random.choice(self.findings), **random.choice(changes))
        else:
            section, quote = random.choice(sentences_of(text))
            found = Finding(
                title=self.word("Fault"),
                section=section,
                quote=quote,
                body=self.word("Harm"),
                priority=random.choice(PRIORITIES),
            )
        self.findings.append(found)
        return found

    def change(self, text):
        """Return the section, the old words and the new words of an edit.

        It often falls on what an earlier edit wrote.
        """
        random = self.random
        sentences = sentences_of(text)
        edited = [pair for pair in sentences if "wrote" in pair[1]]
        candidates = edited if edited and random.random() < 0.6 else sentences
        section, old = random.choice(candidates)
        fresh = " ".join(self.word("wrote") for _ in range(random.randint(1, 4)))
        first, *rest = old.removesuffix(".").split()
        earlier = sentences_of(random.choice(self.earlier_texts))
        removed = [sentence for _, sentence in earlier if sentence not in text]
        options = [
            f"{first} {fresh}.",
            f"{old} {fresh}.",
            f"{fresh}.",
            " ".join([first, fresh, *rest[1:]]) + ".",
        ]
        options += [" ".join([first, *rest[:-1]]) + ".", *removed[:1]]
        if len(sentences) > 6:
            options.append("")
        self.earlier_texts.append(text)
        return section, old, random.choice(options)

    def reviewer(self, text, owed, *, is_first):
        """Return a reviewer's reply on the points in `owed`, and the answer to its repair call."""
        random = self.random
        likely_verdicts = ["RESOLVED"] * 4 + ["CONTESTED", "ESCALATED"]
        verdicts = {name: random.choice(likely_verdicts) for name in owed}
        attempts = random.randint(2, 5) if is_first else random.choice([0, 1, 1, 2])
        findings = self._distinct(text, attempts)
        questions = [self._question()] if random.random() < 0.2 else []
        write = self._json if random.random() < 0.3 else self._markdown
        first = Reply(write(verdicts, findings, questions), findings, questions)
        again = [finding for finding in findings if random.random() < 0.7]
        extra = self._distinct(text, random.choice([0, 0, 1]))
        added = [new for new in extra if not _clashes(new, findings)]
        whole = Reply(self._markdown(verdicts, again + added, [], faultless=True), again + added)
        refusal = Reply("I could not read it.\nSIGNAL: CONTINUE")
        repairs = [whole, whole, whole, refusal, Reply("SIGNAL: APPROVED"), first]
        return first, random.choice(repairs)

    def implementer(self, text, owed):
        """Return an implementer's reply, and the same again as the answer to its repair call."""
        random = self.random
        reply = Reply()
        for name in owed:
            stance = random.choice(["FIXED"] * 5 + ["REJECTED", "ESCALATED"])
            reply.text += f"### {name}: {stance}\nBecause.\n"
            if stance == "FIXED":
                section, old, new = self.change(text)
                choice = self.word("Choice")
                reply.text += f"EVIDENCE: §{section}\nDECIDES: {choice}\n"
                if random.random() < 0.9:
                    reply.text += edit(old, new)
                    text = text.replace(old, new, 1)
        if random.random() < 0.15:
            reply.questions.append(self._question())
            reply.text += f"\nSIGNAL: DECISION_NEEDED: {reply.questions[0]}\n"
        return reply, reply

    def _question(self):
        return self.word("Which") + "?"

    def _distinct(self, text, number):
        """Return up to `number` findings, none of which would pass for another."""
        findings = []
        for _ in range(number):
            new = self.finding(text)
            if not _clashes(new, findings):
                findings.append(new)
        return findings

    def _markdown(self, verdicts, findings, questions, *, faultless=False):
        """Write a Markdown reply, with some parts hedged or damaged unless it is `faultless`."""
        random = self.random
        text = "## Notes\n- A doubt.\n## Points\n" if random.random() < 0.3 else ""
        for name, verdict in verdicts.items():
            hedged = not faultless and random.random() < 0.1
            wording = "Resolved, mostly" if hedged else verdict
            text += f"### {name}: {wording}\nBecause.\n\n"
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
        if questions:
            return f"{text}SIGNAL: DECISION_NEEDED: {questions[0]}"
        return f"{text}SIGNAL: APPROVED"

    def _json(self, verdicts, findings, questions):
        """Write a JSON reply, which may be split in two, cut short or wrapped in prose."""
        answers = [
            {"id": name, "verdict": verdict, "reason": "Because."}
            for name, verdict in verdicts.items()
        ]
        points = [finding.as_json() for finding in findings]
        ending = {"signal": "APPROVED", "question": "".join(questions)}
        whole = json.dumps({"answers": answers, "points": points, **ending})
        first_object = json.dumps({"answers": answers, "points": points[:1], **ending})
        in_two = first_object + json.dumps({"points": points[1:]})
        return self.random.choice(
            [whole, whole, in_two, whole[:-1], f"Here:\n{whole}\nSIGNAL: APPROVED"]
        )


def _clashes(finding, others):
    """Return whether, within one turn, a finding would pass for one of the others given again."""
    return any(
        finding.title == other.title
        or finding.body == other.body
        or finding.quote == other.quote
        or (finding.section, finding.priority) == (other.section, other.priority)
        for other in others
    )
