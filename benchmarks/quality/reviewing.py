"""Runs the real `drafthouse` command on a copy of a case, or resumes an earlier run's review."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from benchmarks.quality.cases import Case
from benchmarks.quality.errors import Missing, problems_in
from benchmarks.quality.home import prepare_home
from benchmarks.quality.review import Report, Review, read_review
from drafthouse_tui.config.files import Config
from drafthouse_tui.debate.vocabulary import Outcome


def run_review(
    case: Case, folder: Path, flags: Sequence[str], rounds: int | None, config: Config
) -> Review:
    """Return the finished review of a case, which is kept in `folder`.

    With `rounds` None, the product chooses.
    """
    home = folder.absolute() / "home"
    spec = folder.absolute() / case.spec.name
    prepare_home(home, config)
    if not any(home.glob("reviews/[!.]*")):
        print(f"{case.name}: review ({folder})", file=sys.stderr)
        shutil.copyfile(case.spec, spec)
        limit = [] if rounds is None else ["--rounds", str(rounds)]
        report = _drafthouse(
            home, "review", str(spec), "--fresh", "--source", "none", *flags, *limit
        )
    else:
        if not spec.exists() or spec.read_bytes() != case.spec.read_bytes():
            raise Missing(f"The document has changed since its review began. Delete {folder}.")
        report = _drafthouse(home, "show", "last")
        if rounds not in (None, read_review(report, spec.name).rounds):
            raise Missing(
                f"Its review began with another --rounds. Give the same, or delete {folder}."
            )
        if report.outcome is Outcome.INCOMPLETE:
            print(f"{case.name}: resume ({folder})", file=sys.stderr)
            report = _drafthouse(home, "resume", "last")
    if report.outcome is Outcome.INCOMPLETE:
        raise Missing(f"The review is incomplete: {report.reason}")
    return read_review(report, spec.name)


def _drafthouse(home: Path, *arguments: str) -> Report:
    """Run a `drafthouse` command in this home, and return the JSON that it prints."""
    process = subprocess.Popen(
        [sys.executable, "-m", "drafthouse_tui", *arguments, "--json"],
        env={**os.environ, "DRAFTHOUSE_HOME": str(home)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    try:
        output, progress = process.communicate()
    except KeyboardInterrupt:
        # Unlike a kill, this lets the review stop its agent and record the call.
        process.terminate()
        process.communicate()
        raise
    if not output.strip():
        last_line = progress.strip().rpartition("\n")[2]
        raise Missing(f"'drafthouse {arguments[0]}' exited with {process.returncode}: {last_line}")
    try:
        return Report.model_validate_json(output)
    except ValidationError as error:
        raise Missing(
            f"The JSON of 'drafthouse {arguments[0]}' cannot be used ({problems_in(error)})."
        ) from None
