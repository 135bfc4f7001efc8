"""Reads the cases: folders that each hold a document and a key of its known flaws."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from benchmarks.quality.errors import problems_in
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import read_original

BUNDLED_CASES = Path(__file__).parent / "cases"


class Flaw(BaseModel):
    """Describes a known flaw, and what a finding must say to count for it."""

    id: str = Field(min_length=1)
    what: str = Field(min_length=1)
    find: str | None = None
    """The authors' own text, where the flaw was planted in its place."""


class Key(BaseModel):
    """Holds the contents of a case's `key.json`."""

    flaws: list[Flaw]


@dataclass(frozen=True)
class Case:
    """Holds one document to review, and its known flaws."""

    name: str
    spec: Path
    text: str
    flaws: list[Flaw]


def load_cases(folder: Path, names: Sequence[str]) -> list[Case]:
    """Read the named cases, or all of them if none is named."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name one that holds a folder for each case.")
    available = sorted(path.name for path in folder.iterdir() if _is_case(path))
    if not available:
        raise InputError(
            f"There are no cases in {folder}. Each is a folder with spec.* and key.json."
        )
    for name in names:
        if name not in available:
            raise InputError(
                f"There is no case called '{name}'. These are: {', '.join(available)}."
            )
    return [_load_case(folder / name) for name in available if not names or name in names]


def _is_case(path: Path) -> bool:
    """Return whether a folder holds a case. Half of one counts, so that it is reported."""
    return path.is_dir() and ((path / "key.json").exists() or any(path.glob("spec.*")))


def _load_case(folder: Path) -> Case:
    specs = list(folder.glob("spec.*"))
    if len(specs) != 1:
        raise InputError(f"{folder} must hold exactly one spec.* file, and has {len(specs)}.")
    text, _ = read_original(specs[0])
    return Case(folder.name, specs[0], text, _load_flaws(folder / "key.json"))


def _load_flaws(path: Path) -> list[Flaw]:
    try:
        flaws = Key.model_validate_json(path.read_bytes()).flaws
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise InputError(f"{path} is not a key: {problems_in(error)}.") from None
    if len({flaw.id for flaw in flaws}) < len(flaws):
        raise InputError(f"{path} gives two flaws the same id. Give each its own.")
    return flaws
