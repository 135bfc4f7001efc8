"""Serves the stub as the HTTP proxy through which gh reaches `github.localhost`."""

import json
import os
import re
import subprocess
import threading
from base64 import encodebytes
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from tests.support.github import graph
from tests.support.github.model import (
    AUTHOR,
    NUMBER,
    PAGE_URL,
    REVIEWER,
    RefusedError,
    Repository,
)
from tests.support.reviews import git

NOT_FOUND = (404, {"message": "Not Found"})
REVIEW_FIELDS = {"commit_id", "body", "event", "comments"}
COMMENT_FIELDS = {"path", "body", "line", "side", "start_line", "start_side"}


@dataclass
class Fault:
    """Fails the next request whose path or body has some words."""

    words: str
    status: int = 502
    message: str = "Server Error"
    after_doing_it: bool = False
    skip: int = 0
    """How many such requests to let through first."""


class GitHub:
    """Runs the stub for the length of a `with` block."""

    url = PAGE_URL

    def __init__(self, folder):
        self.repository = Repository(folder)
        self.requests = []
        """The method, path and body of each."""
        self.faults = []
        self.page_size = graph.LARGEST_PAGE
        """The most nodes on a page of GraphQL, which may be fewer than were asked for."""
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self):
        """Return the variables that send gh here, and nowhere else."""
        proxy = f"http://127.0.0.1:{self._server.server_port}"
        return {
            "GH_HOST": "github.localhost",
            "GH_TOKEN": "dummy-token",
            "GH_TELEMETRY": "0",
            "GH_NO_UPDATE_NOTIFIER": "1",
            "HTTP_PROXY": proxy,
            "HTTPS_PROXY": proxy,
        }

    @property
    def writes(self):
        """Return the requests that would change something."""
        posts = [(path, body) for method, path, body in self.requests if method == "POST"]
        return [each for each in posts if each[0] != "/graphql" or "mutation" in each[1]["query"]]

    def fail(self, words, **how):
        """Have a coming request fail, as `Fault` describes."""
        self.faults.append(Fault(words, **how))

    def clone(self, folder):
        """Make a clone of `main` whose remote is the stub's address, and return its folder."""
        source = self.repository.folder
        git(folder.parent, "clone", "-q", "--no-local", "--single-branch", "-bmain", source, folder)
        git(folder, "remote", "set-url", "origin", "http://github.localhost/acme/shop.git")
        return folder

    def answer(self, method, url, body):
        """Return the status and the JSON for a request."""
        with self._lock:
            self.requests.append((method, url.path, body))
            fault = self._fault_for(f"{method} {url.path} {json.dumps(body)}")
            if fault is None or fault.after_doing_it:
                answer = self._route(method, url, body)
            return (fault.status, {"message": fault.message}) if fault else answer

    def _fault_for(self, request):
        for fault in self.faults:
            if fault.words in request:
                fault.skip -= 1
                if fault.skip < 0:
                    self.faults.remove(fault)
                    return fault
        return None

    def _route(self, method, url, body):
        if url.netloc != "api.github.localhost":
            return NOT_FOUND
        if url.path == "/graphql":
            return 200, graph.answer(self.repository, body, self.page_size)
        routes = {
            f"GET pulls/{NUMBER}": self._pull_request,
            f"GET pulls/{NUMBER}/files": lambda: self._files(parse_qs(url.query)),
            f"POST pulls/{NUMBER}/reviews": lambda: self._create_review(body),
            "GET git/ref/heads/(.+)": self._branch,
            "GET git/trees/(.+)": self._tree,
            "GET git/blobs/(.+)": self._blob,
        }
        wanted = re.sub("/repos/acme/shop/", "", f"{method} {unquote(url.path)}", flags=re.I)
        for pattern, respond in routes.items():
            if found := re.fullmatch(pattern, wanted):
                try:
                    return 200, respond(*found.groups())
                except RefusedError as error:
                    return 422, {"message": "Unprocessable Entity", "errors": [str(error)]}
                except subprocess.CalledProcessError:
                    return NOT_FOUND
        return NOT_FOUND

    def _pull_request(self):
        repository = self.repository
        # As on GitHub, this lags behind the base branch.
        base = git(repository.folder, "merge-base", "main", "change").strip()
        return {
            "state": repository.state,
            "user": {"login": AUTHOR},
            "head": {"sha": repository.head},
            "base": {
                "ref": "main",
                "sha": base,
                "repo": {"name": "shop", "owner": {"login": "acme"}},
            },
            "changed_files": len(repository.changed_files()),
        }

    def _files(self, query):
        size = min(int(query.get("per_page", [30])[0]), 100)
        start = (int(query.get("page", [1])[0]) - 1) * size
        return self.repository.changed_files()[:3000][start : start + size]

    def _create_review(self, body):
        comments = body.get("comments", [])
        is_known = set(body) <= REVIEW_FIELDS and all(set(c) <= COMMENT_FIELDS for c in comments)
        if not is_known:
            raise RefusedError("A field is not defined")
        commit = body.get("commit_id", self.repository.head)
        review = self.repository.begin_review(REVIEWER, commit, body.get("body", ""), comments)
        if "event" in body:
            review.state = "COMMENTED"
        return {"node_id": f"review-{review.number}", "html_url": review.url}

    def _branch(self, name):
        commit = git(self.repository.folder, "rev-parse", "--verify", f"refs/heads/{name}")
        return {"object": {"sha": commit.strip()}}

    def _tree(self, name):
        rows = []
        for row in filter(None, git(self.repository.folder, "ls-tree", "-zl", name).split("\0")):
            facts, path = row.split("\t", 1)
            mode, kind, sha, size = facts.split()
            sized = {"size": int(size)} if kind == "blob" else {}
            rows.append({"path": path, "mode": mode, "type": kind, "sha": sha, **sized})
        return {"tree": rows, "truncated": False}

    def _blob(self, name):
        data = self.repository.bytes_from("cat-file", "blob", name)
        return {"content": encodebytes(data).decode(), "encoding": "base64"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        data = self._read_body()
        body = json.loads(data) if data else None
        status, answer = self.server.github.answer(self.command, urlsplit(self.path), body)
        sent = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(sent)))
        self.end_headers()
        self.wfile.write(sent)

    do_POST = do_GET

    def _read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        data = b""
        while size := int(self.rfile.readline(), 16):
            data += self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()
        return data

    def log_message(self, *_):
        pass


@pytest.fixture
def github(tmp_path, monkeypatch, home):
    """Run the stub, with the real gh on the PATH and pointed at it, or skip the test."""
    if "DRAFTHOUSE_TEST_GH" not in os.environ:
        pytest.skip("the real gh is not installed: run this through .ci/github-cli")
    (tmp_path / "bin" / "gh").symlink_to(os.environ["DRAFTHOUSE_TEST_GH"])
    with GitHub(tmp_path / "forge") as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running
