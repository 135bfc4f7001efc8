"""Holds a repository for the tests that read a design from a commit."""

import pytest

from tests.support.designs import DOCUMENTS, write_files
from tests.support.reviews import commit_all, git


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Enter a repository on `main`, in which only the branch `draft` has `docs/sending`."""
    top = write_files(tmp_path / "project", {"docs/index.md": "# Index\n"})
    git(top, "init", "-q", "-b", "main")
    commit_all(top, "Start")
    git(top, "switch", "-qc", "draft")
    write_files(top / "docs/sending", DOCUMENTS)
    commit_all(top, "Draft")
    git(top, "switch", "-q", "main")
    monkeypatch.chdir(top)
    return top
