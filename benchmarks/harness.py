"""Runs the real command on generated specs in a temporary home, and prints ratios."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.generated import generated_documents, generated_rst, generated_spec

ROOT = Path(__file__).resolve().parents[1]
APP = ("-m", "drafthouse_tui")

_scratch = tempfile.TemporaryDirectory()
HOME = Path(_scratch.name)


@dataclass(frozen=True)
class Run:
    """Holds what one command printed and what it used, its child processes included."""

    output: str
    cpu_seconds: float
    megabytes: float

    @property
    def report(self) -> dict:
        """Return the object that a command with `--json` printed."""
        return json.loads(self.output)


def environment(home: Path) -> dict[str, str]:
    """Return variables that keep the developer's own keys and settings out of a run."""
    return {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(ROOT),
        "LANG": "C.UTF-8",
    }


def agent(*arguments: object) -> str:
    """Return the name of the generated agent, with these arguments."""
    script = ROOT / "benchmarks" / "generated.py"
    return "command:" + shlex.join([sys.executable, "-S", str(script), *map(str, arguments)])


def spec_file(lines: int) -> Path:
    """Write a generated spec of this many lines, and return its path."""
    path = HOME / f"spec-{lines}.md"
    path.write_text(generated_spec(lines))
    return path


def rst_file(lines: int) -> Path:
    """Write a generated spec in reStructuredText, and return its path."""
    path = HOME / f"spec-{lines}.rst"
    path.write_text(generated_rst(lines))
    return path


def design_folder(files: int, characters: int) -> Path:
    """Write a generated design of several documents, and return its folder."""
    folder = HOME / f"design-{files}"
    for name, text in generated_documents(files, characters).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def drafthouse(*arguments: object, home: Path = HOME) -> Run:
    """Run one command with no terminal, and measure it."""
    command = [sys.executable, *APP, *map(str, arguments)]
    with subprocess.Popen(
        command,
        env=environment(home),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    return Run(
        output,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        megabytes=usage.ru_maxrss * bytes_a_unit / 1e6,
    )


def whole_review(
    *, lines: int, points_a_round: int, rounds: int, spacing: int = 1, home: Path = HOME
) -> Run:
    """Run `review_to_the_end` on a generated spec of this many lines."""
    return review_to_the_end(spec_file(lines), points_a_round, rounds, spacing, home)


def review_to_the_end(
    design: Path, points_a_round: int, rounds: int, spacing: int, home: Path = HOME
) -> Run:
    """Run a review in which every point is fixed, and make sure that it ended so."""
    reviewer = agent(points_a_round, rounds, spacing)
    flags = ("--reviewer", reviewer, "--rounds", rounds, "--fresh", "--json")
    run = drafthouse(design, *flags, home=home)
    statuses = [point["status"] for point in run.report["points"]]
    assert statuses == ["resolved"] * points_a_round * rounds, run.report["reason"]
    return run


def home_with_reviews(count: int) -> Path:
    """Return a new home that holds one small review, and copies of it to make up this many."""
    home = Path(tempfile.mkdtemp(dir=HOME))
    run = whole_review(lines=500, points_a_round=5, rounds=1, home=home)
    folder = Path(run.report["path"])
    for number in range(1, count):
        # Each copy is newer than the original, and has no cached row until it is first listed.
        shutil.copytree(
            folder,
            folder.with_name(f"copy-{number:06}"),
            copy_function=shutil.copy,
            ignore=shutil.ignore_patterns("drafthouse-overview"),
        )
    return home


def print_ratio(what: str, ours: float, against: str, baseline: float, target: str = "") -> None:
    """Print a time in seconds beside its baseline."""
    line = f"{what:52}{ours * 1000:9.2f} ms  {against:22}{baseline * 1000:9.2f} ms"
    wanted = f"target {target}" if target else ""
    print(f"{line}  {ours / baseline:7.3f}x  {wanted}", flush=True)


def run_measures(*measures: Callable[[], None]) -> None:
    """Run the measures that the command line names, or else all of them."""
    by_name = {measure.__name__: measure for measure in measures}
    for name in sys.argv[1:] or by_name:
        if name not in by_name:
            sys.exit(f"There is no measure called {name}. Choose from: {', '.join(by_name)}")
        by_name[name]()
