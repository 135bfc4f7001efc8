"""Checks that a fix lands under its own heading or the merge stops, even among look-alikes."""

import random
import subprocess
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from itertools import count

import pytest

from drafthouse_tui.spec.merging.merge import merge
from tests.support.reviews import answer, fix, point

BODIES = [
    ["- Auth: none", "- Timeout: 30 s", "- Retries: 3"],
    ["Calls are logged for a week.", "", "A failed call is tried again."],
    ["| Step | Limit |", "|---|---|", "| read | 5 s |", "| write | 5 s |", "| list | 5 s |"],
    ["- read", "  - limit: 5 s", "  - cached", "- write", "  - limit: 5 s", "  - cached"],
    ["Anyone may call it.", "", "### Errors", "", "- 404: not found", "- 500: try again"],
    ["```yaml", "retry:", "  max: 3", "cache:", "  max: 3", "```"],
]
HEADINGS = ["## {}", "## {}", "## {}", "{}\n-------", "**{}**"]


@dataclass
class Line:
    """Holds a line whose number follows it through every change, so the right result is known."""

    number: int
    text: str


class Story:
    """Generates a repetitive document, a review's fixes, and what its author did meanwhile."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = count()
        self.heading = self.random.choice(HEADINGS)
        self.bodies = self.random.sample(BODIES, self.random.randint(1, 2))
        base = [self.new_section() for _ in range(self.random.randint(2, 5))]
        lines = [line for section in base for line in section if is_editable(line)]
        self.fixes = {
            line.number: self.new_fix(line)
            for line in self.random.sample(lines, self.random.randint(1, 2))
        }
        self.sections = deepcopy(base)
        self.title = ""
        self.base = self.text(base)
        self.fixed = self.text(base, self.fixes)
        self.rewritten = set()
        changes = [self.add, self.delete, self.move, self.rename, self.duplicate, self.add_title]
        changes += [self.edit_line, self.add_line, self.delete_line, self.swap_lines]
        for change in self.random.choices(changes, k=self.random.randint(1, 4)):
            change(self.random.choice(self.sections))
        self.authors = self.text(self.sections)

    def right_result(self):
        """Return the right merge, or None if the author changed a line that a fix changes."""
        present = {line.number: line.text for section in self.sections for line in section}
        fixes = dict(self.fixes)
        for number, lines in self.fixes.items():
            is_deleted = number not in present
            is_rewritten = number in self.rewritten and not is_deleted
            only_adds_a_line = len(lines) == 2
            if is_rewritten and only_adds_a_line:
                fixes[number] = [present[number], lines[1]]
            elif is_rewritten or (is_deleted and lines):
                return None
        return self.text(self.sections, fixes)

    def text(self, sections, fixes=None):
        fixes = fixes or {}
        texts = []
        for section in sections:
            lines = [text for line in section for text in fixes.get(line.number, [line.text])]
            texts.append("\n".join(lines) + "\n")
        return self.title + "\n".join(texts)

    def line(self, text):
        return Line(next(self.numbers), text)

    def new_heading(self):
        return self.line(self.heading.format(f"Topic{next(self.numbers)}"))

    def new_section(self):
        section = [
            self.new_heading(),
            self.line(""),
            *map(self.line, self.random.choice(self.bodies)),
        ]
        if self.random.random() < 0.3:
            section[2:2] = [self.line(f"Team{next(self.numbers)} owns this."), self.line("")]
        return section

    def new_fix(self, line):
        reworded = [self.reworded(line.text, "fixed")]
        return self.random.choice(
            [reworded, reworded, reworded, [line.text, self.sibling(line, "new")], []]
        )

    def reworded(self, text, word):
        words = text.split(" ")
        words[-2 if text.startswith("|") else -1] = f"{word}{next(self.numbers)}"
        return " ".join(words)

    def sibling(self, line, word):
        name = f"{word}{next(self.numbers)}"
        if line.text.startswith("|"):
            return f"| {name} | 5 s |"
        words = line.text.lstrip(" -")
        return f"{line.text.removesuffix(words)}{name}: 5 s"

    def insert(self, section):
        self.sections.insert(self.random.randint(0, len(self.sections)), section)

    def add(self, _):
        self.insert(self.new_section())

    def delete(self, section):
        if len(self.sections) > 1:
            self.sections.remove(section)

    def move(self, section):
        self.sections.remove(section)
        self.insert(section)

    def rename(self, section):
        section[0] = self.new_heading()

    def duplicate(self, section):
        self.insert([self.new_heading(), *(self.line(line.text) for line in section[1:])])

    def add_title(self, _):
        self.title = "# API\n\n"

    def some_line(self, section):
        return self.random.choice([line for line in section if is_editable(line)] or [None])

    def edit_line(self, section):
        line = self.some_line(section)
        if line:
            line.text = self.reworded(line.text, "mine")
            self.rewritten.add(line.number)

    def add_line(self, section):
        line = self.some_line(section)
        if line:
            section.insert(section.index(line) + 1, self.line(self.sibling(line, "own")))

    def delete_line(self, section):
        line = self.some_line(section)
        if line:
            section.remove(line)

    def swap_lines(self, section):
        one = self.some_line(section)
        other = self.some_line(section)
        if one and one.text != other.text:
            first = section.index(one)
            second = section.index(other)
            section[first] = other
            section[second] = one


def is_editable(line):
    return " " in line.text.strip() and not line.text.startswith(("#", "| Step"))


def merged_by_git(story, folder):
    for name, text in (("authors", story.authors), ("base", story.base), ("fixed", story.fixed)):
        (folder / name).write_bytes(text.encode())
    done = subprocess.run(
        ["git", "merge-file", "-p", "authors", "base", "fixed"], cwd=folder, capture_output=True
    )
    assert not done.stderr
    return None if done.returncode else done.stdout.decode()


def merged_by_us(story):
    merged = merge(story.base, story.authors, story.fixed)
    return None if merged.conflicts else merged.favouring_ours


def grade(story, result):
    if result is None:
        return "conflict"
    return "right" if result == story.right_result() else "wrong"


def test_generated_merges_are_never_wrong_and_mostly_succeed_where_git_does(tmp_path):
    grades = Counter()
    for seed in range(300):
        story = Story(seed)
        ours = grade(story, merged_by_us(story))
        assert ours != "wrong", f"seed {seed}"
        grades[grade(story, merged_by_git(story, tmp_path)), ours] += 1
    assert grades["right", "right"] > 3 * grades["right", "conflict"]
    assert grades["wrong", "right"] + grades["wrong", "conflict"] > 0, (
        "the documents should be hard enough to fool git"
    )


def endpoint(name, auth="none"):
    return f"## {name}\n\n- Auth: {auth}\n- Timeout: 30 s\n- Retries: 3\n\n"


def test_apply_fixes_the_cited_section_after_a_title_and_a_twin_were_added(cli, agent, tmp_path):
    path = tmp_path / "api.md"
    path.write_text(endpoint("Health") + endpoint("Admin"))
    agent.says(
        r1=point(location="Admin", quote="Auth: none"),
        i1=fix(find="Auth: none", replace="Auth: admin token", evidence="Admin"),
        r2=answer("R1-01", "RESOLVED"),
    )
    assert cli(path, "--reviewer", agent.name, "--json").outcome == "clean"
    authors = "# API\n\n" + endpoint("Health") + endpoint("Admin") + endpoint("Status")
    path.write_text(authors)
    assert cli("apply", "last").code == 0
    assert path.read_text() == authors.replace(endpoint("Admin"), endpoint("Admin", "admin token"))
    assert cli("apply", "last", "--undo").code == 0
    assert path.read_text() == authors


@pytest.mark.parametrize(
    ("before", "after", "fixed"),
    [
        (["1. Health", "2. Admin"], ["1. Status", "2. Health", "3. Admin"], 2),
        (["Health", "Admin"], ["Health", "Admin API"], 1),
        (["Notes", "Notes"], ["Intro", "Notes", "Notes"], None),
        (["Health", "Admin"], ["Health", "Status"], None),
        (["Health", "Admin"], ["Health", "Admin", "Admin"], None),
    ],
)
def test_a_fix_follows_a_heading_only_where_that_is_certain(before, after, fixed):
    base = "".join(map(endpoint, before))
    authors = "".join(map(endpoint, after))
    merged = merge(base, authors, endpoint(before[0]) + endpoint(before[1], "token"))
    if fixed is None:
        assert len(merged.conflicts) == 1
    else:
        wanted = "".join(
            endpoint(name, "token" if index == fixed else "none")
            for index, name in enumerate(after)
        )
        assert merged.favouring_ours == wanted
        assert merged.conflicts == ()


def test_a_fix_does_not_follow_its_line_into_a_copy_of_its_section():
    base = endpoint("Admin")
    authors = base.replace("- Auth: none\n", "") + endpoint("Status")
    assert len(merge(base, authors, endpoint("Admin", "token")).conflicts) == 1


def test_a_deletion_is_not_lost_when_the_author_has_moved_the_line():
    base = "One stays.\nCards are logged.\nTwo stays.\nThree stays.\n"
    moved = "One stays.\nTwo stays.\nThree stays.\nCards are logged.\n"
    assert len(merge(base, moved, base.replace("Cards are logged.\n", "")).conflicts) == 1


BODY = "- Auth: none\n- Timeout: 30 s\n\n"


@pytest.mark.parametrize("title", ["**{}**\n\n", "{}:\n", "## {}\n\n### Limits\n\n"])
@pytest.mark.parametrize(
    "authors",
    [
        "# API\n\n{health}{body}{admin}{fixed}",
        "{health}{body}## Endpoints\n\n{admin}{fixed}",
        "{health}{body}{admin}{fixed}{status}{body}",
        "{status}{body}{health}{body}{admin}{fixed}",
        "{health}{body}{renamed}{fixed}",
        "{admin}{fixed}",
    ],
)
def test_a_fix_follows_the_line_that_names_its_block(title, authors):
    names = {"health": "Health", "admin": "Admin", "status": "Status", "renamed": "Admin API"}
    pieces = {key: title.format(name) for key, name in names.items()} | {"body": BODY}
    base = "{health}{body}{admin}{fixed}"
    fixed = BODY.replace("none", "token")
    merged = merge(
        base.format(**pieces, fixed=BODY),
        authors.format(**pieces, fixed=BODY),
        base.format(**pieces, fixed=fixed),
    )
    assert merged.favouring_ours == authors.format(**pieces, fixed=fixed)
    assert merged.conflicts == ()


def test_a_fix_does_not_follow_the_line_above_it_into_a_copy_of_its_section():
    base = f"## Admin\n\nOps owns this.\n\n{BODY}"
    authors = f"## Admin\n\n{BODY}## Status\n\nOps owns this.\n\n{BODY}"
    assert len(merge(base, authors, base.replace("none", "token")).conflicts) == 1
