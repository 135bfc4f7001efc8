"""Holds one repository with one pull request, and the rules for reviewing it."""

import itertools
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.reviews import commit_all, git

REVIEWER = "reviewer-login"
AUTHOR = "author-login"
NUMBER = 12
PAGE_URL = f"http://github.localhost/acme/shop/pull/{NUMBER}"
LONGEST_BODY = 65_536
STATUSES = {"A": "added", "M": "modified", "D": "removed", "R": "renamed", "T": "changed"}


class RefusedError(Exception):
    """Says why GitHub would refuse a request."""


@dataclass(eq=False)
class Review:
    """Holds a review's own words. Its comments point to it."""

    number: int
    login: str
    commit: str
    body: str
    state: str = "PENDING"

    @property
    def url(self):
        """Return the address of its page."""
        return f"{PAGE_URL}#pullrequestreview-{self.number}"


@dataclass(eq=False)
class Comment:
    """Holds a comment in a thread, or in the conversation if it has no review."""

    number: int
    login: str
    body: str
    review: Review | None = None


@dataclass(eq=False)
class Thread:
    """Holds the comments on some lines."""

    number: int
    path: str
    first: int
    last: int
    comments: list = field(default_factory=list)

    @property
    def place(self):
        """Return its path, and its first and last line."""
        return (self.path, self.first, self.last)


class Repository:
    """Holds acme/shop, whose branch `change` is pull request 12 into `main`."""

    def __init__(self, folder: Path):
        self.folder = folder
        folder.mkdir()
        git(folder, "init", "-q", "-b", "main")
        commit_all(folder, "Start")
        self.state = "open"
        self.reviews = []
        self.threads = []
        self.comments = []
        self.files_without_patch = set()
        self._numbers = itertools.count(1)

    # What people do.

    def commit_to_base(self, files):
        """Commit texts by path to `main`. None deletes a file."""
        git(self.folder, "checkout", "-q", "main")
        return self._commit(files)

    def push(self, files, *flags):
        """Commit texts by path to the pull request, which the first push opens."""
        is_open = git(self.folder, "branch", "--list", "change")
        git(self.folder, "checkout", "-q", *(["change"] if is_open else ["-b", "change"]))
        return self._commit(files, *flags)

    def reply(self, thread, body, login=AUTHOR):
        """Answer in a thread. GitHub makes a review of each lone reply."""
        review = Review(next(self._numbers), login, self.head, "", "COMMENTED")
        self.reviews.append(review)
        return self.add_reply(review, thread, body)

    def say(self, body, login=AUTHOR):
        """Comment in the pull request's conversation."""
        self.comments.append(Comment(next(self._numbers), login, body))

    def discard_pending(self):
        """Delete the reviewer's pending review, with its comments."""
        review = self.pending_of(REVIEWER)
        self.reviews.remove(review)
        for thread in self.threads:
            thread.comments = [each for each in thread.comments if each.review is not review]
        self.threads = [thread for thread in self.threads if thread.comments]

    def apply_suggestions(self):
        """Push every suggestion, as the author's button does."""
        texts = {}
        for thread in sorted(self.threads, key=lambda thread: -thread.first):
            found = re.search(
                r"^(`{3,})suggestion\n(.*?)^\1$", thread.comments[0].body, re.M | re.S
            )
            if found:
                lines = texts.get(thread.path, self.text_at_head(thread.path)).splitlines(True)
                lines[thread.first - 1 : thread.last] = found[2]
                texts[thread.path] = "".join(lines)
        return self.push(texts)

    # What the API does.

    def begin_review(self, login, commit, body, comments=()):
        """Make a pending review. One faulty comment refuses all of it, and is not named."""
        if self.pending_of(login):
            raise RefusedError("User can only have one pending review per pull request")
        if commit not in git(self.folder, "rev-list", "main..change").split():
            raise RefusedError("The commitOID is not part of the pull request")
        for text in (body, *(comment["body"] for comment in comments)):
            _check_body(text)
        for comment in comments:
            if not self.takes_comment(commit, comment):
                raise RefusedError("Line could not be resolved")
        review = Review(next(self._numbers), login, commit, body)
        self.reviews.append(review)
        for comment in comments:
            self.add_thread(review, comment)
        return review

    def takes_comment(self, commit, comment):
        """Tell whether a comment's lines are within one hunk of a commit's diff."""
        last = comment["line"]
        first = comment.get("start_line", last)
        if "start_line" in comment and first >= last:
            raise RefusedError("Start line must precede the end line")
        if {comment.get("side"), comment.get("start_side", "RIGHT")} != {"RIGHT"}:
            return False
        patches = {file["filename"]: file.get("patch", "") for file in self.changed_files(commit)}
        headers = re.findall(r"^@@ \S+ \+(\d+),?(\d*) @@", patches.get(comment["path"], ""), re.M)
        hunks = [range(int(start), int(start) + int(size or 1)) for start, size in headers]
        return any(first in hunk and last in hunk for hunk in hunks)

    def add_thread(self, review, comment):
        """Begin a thread in a review."""
        first = comment.get("start_line", comment["line"])
        thread = Thread(next(self._numbers), comment["path"], first, comment["line"])
        self.add_reply(review, thread, comment["body"])
        self.threads.append(thread)
        return thread

    def add_reply(self, review, thread, body):
        """Add a review's comment to a thread."""
        _check_body(body)
        thread.comments.append(Comment(next(self._numbers), review.login, body, review))
        return thread.comments[-1]

    def set_body(self, review, body):
        """Replace a review's body."""
        _check_body(body)
        review.body = body

    # What is there.

    @property
    def head(self):
        """Return the pull request's commit."""
        return git(self.folder, "rev-parse", "change").strip()

    def text_at_head(self, path):
        """Return a file as the pull request has it."""
        return git(self.folder, "show", f"change:{path}")

    def pending_of(self, login):
        """Return someone's pending review, if they have one."""
        pending = [each for each in self.reviews if each.login == login and each.state == "PENDING"]
        return pending[0] if pending else None

    def thread_about(self, words):
        """Return the first thread whose opening comment has these words."""
        return next(thread for thread in self.threads if words in thread.comments[0].body)

    def changed_files(self, commit="change"):
        """Return the entries of the API's list of files."""
        fields = iter(
            git(self.folder, "diff", "-z", "--name-status", f"main...{commit}").split("\0")
        )
        rows = []
        for status in itertools.takewhile(bool, fields):
            paths = [next(fields) for _ in range(2 if status[0] == "R" else 1)]
            rows.append({"filename": paths[-1], "status": STATUSES[status[0]]})
        whole = self.bytes_from("diff", f"main...{commit}").decode(errors="replace")
        for row, diff in zip(rows, re.split("^diff --git ", whole, flags=re.M)[1:], strict=True):
            _, mark, patch = diff.partition("\n@@ ")
            if mark and row["filename"] not in self.files_without_patch:
                row["patch"] = f"@@ {patch}".removesuffix("\n")
        return rows

    def bytes_from(self, *arguments):
        """Return what a git command prints. A failure raises."""
        command = ["git", "-C", str(self.folder), *arguments]
        return subprocess.run(command, check=True, capture_output=True).stdout

    def _commit(self, files, *flags):
        for name, content in files.items():
            path = self.folder / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return commit_all(self.folder, "Change", *flags)


def _check_body(body):
    if len(body) > LONGEST_BODY:
        raise RefusedError("Body is too long (maximum is 65536 characters)")
