"""Finds the stored reviews of a design, wherever it was when they were made.

This reads the files in each review's folder, and not those of its last commit, which would take a
git process for every stored review. So a copy that is missing, stale or edited affects which
reviews are found. What they pass on comes from their commits.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from drafthouse_tui.config.manifest import Manifest, load_manifest
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.files.original import Design, Origin, OriginalFolder
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.review_files import EVENTS_FILE, MANIFEST_FILE
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.spec.likeness import Fingerprint, Kinship, Prose
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.projects import Checkout, real_place, repository_of

_BY_THE_PERSON = b'"role":"person"'


@dataclass(eq=False)
class StoredDesign:
    """Holds what a stored review says of its design, as far as that can be had without git."""

    folder: Path
    manifest: Manifest

    @cached_property
    def place(self) -> Path:
        """Return where its design was read from."""
        return real_place(self.manifest.original)

    @cached_property
    def drafts(self) -> list[Prose]:
        """Return the text that the review last took in, and its working copy."""
        texts = []
        for name in filter(None, (self.manifest.original.copy_file, self.manifest.spec_file)):
            with suppress(OSError, ValueError):
                texts.append((self.folder / name).read_bytes().decode())
        return [Prose(text) for text in dict.fromkeys(texts)]

    def has_a_persons_word(self) -> bool:
        """Tell whether the person has done anything in the review."""
        with suppress(OSError):
            return _BY_THE_PERSON in (self.folder / EVENTS_FILE).read_bytes()
        return False

    def kinship_with(self, prose: Prose, *, quickly: bool = False) -> Kinship:
        """Return how like a text its likest draft is. `quickly` skips any with few of its lines."""
        first_draft = self.manifest.first_draft
        best = prose.kinship(first_draft) if first_draft else Kinship.DIFFERENT
        for draft in self.drafts:
            if best is not Kinship.SAME and (not quickly or prose.shares_lines_with(draft)):
                best = max(best, prose.kinship(draft.fingerprint))
        return best


@dataclass(frozen=True)
class History:
    """Holds the stored reviews that bear on a design, the last written to coming last."""

    reviews: list[StoredDesign]
    """Those that are of this design."""
    passed_over: dict[StoredDesign, Kinship]
    """Those at its path that are of another design, or that may be."""
    of_documents: dict[str, list[StoredDesign]]
    """For a folder, the reviews that each of its documents had on its own."""

    @property
    def drafts(self) -> list[Prose]:
        """Return the design's texts that its reviews hold."""
        return [draft for review in self.reviews for draft in review.drafts]


def reviews_of(design: Design) -> dict[Path, Manifest]:
    """Map the folder of each review of a design to its manifest, the last written to last."""
    return {review.folder: review.manifest for review in history_of(design).reviews}


def history_of(design: Design) -> History:
    """Return the reviews of a design, in this or another clone and under this or a former name."""
    if not design.original.path:
        return History([], {}, {})
    search = _Search(design)
    reviews = search.of_the_design()
    return History(reviews, search.passed_over(reviews), search.of_documents())


def still_holds(files: list[Path], earlier: Fingerprint, commit: str) -> bool:
    """Tell whether a design is still in its files, on disk or in a commit.

    If it is, then a look-alike at another path is a copy or a sibling, and not the design renamed.
    """
    texts = []
    for path in files:
        with suppress(DraftHouseError):
            texts.append(decode_spec(_content(path, commit), path.name).text)
    return bool(texts) and Prose("\n\n".join(texts)).kinship(earlier) is Kinship.SAME


class _Search:
    """Sorts all stored reviews by where their designs would be, as seen from one design."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._place = real_place(design.original)
        self._prose = Prose(design.text)
        self._stored = _stored_designs()
        root = repository_of(design.original)
        manifests = [review.manifest for review in self._stored]
        self._checkout = Checkout(root, manifests) if root else None
        self._places_here: dict[StoredDesign, Path | None] = {}
        self._holds: dict[tuple[Path, ...], bool] = {}

    def of_the_design(self) -> list[StoredDesign]:
        """Return the reviews of the design itself."""
        found = []
        for review in self._stored:
            if self._is_at(review, self._place):
                is_ours = _has_same_bytes(review.manifest.original, self._design.original)
                is_ours = is_ours or review.kinship_with(self._prose) is Kinship.SAME
            else:
                is_alike = review.kinship_with(self._prose, quickly=True) is Kinship.SAME
                is_ours = is_alike and self._has_come_here(review)
            if is_ours and review.manifest.original.is_folder == self._design.original.is_folder:
                found.append(review)
        return self._with_other_drafts(found)

    def passed_over(self, ours: list[StoredDesign]) -> dict[StoredDesign, Kinship]:
        """Return the other reviews that were asked for by the same names."""
        selected = _selected(self._design.original)
        in_clones = [review.place for review in ours if self._place_here(review) == self._place]
        kinships = {}
        for review in self._stored:
            is_here = review.place in in_clones or self._is_at(review, self._place)
            if is_here and review not in ours and _selected(review.manifest.original) == selected:
                kinships[review] = review.kinship_with(self._prose)
        return kinships

    def of_documents(self) -> dict[str, list[StoredDesign]]:
        """Return the reviews of single files that are now documents of the design."""
        if not self._design.original.is_folder:
            return {}
        texts = {name: Prose(text) for name, text in parted(self._design.text).items()}
        names_by_last_part: dict[str, list[str]] = {}
        for name in texts:
            names_by_last_part.setdefault(Path(name).name, []).append(name)
        found: dict[str, list[StoredDesign]] = {}
        for review in self._stored:
            for name in names_by_last_part.get(review.manifest.original.name, []):
                is_alike = review.kinship_with(texts[name], quickly=True) is Kinship.SAME
                if is_alike and self._place / name in (review.place, self._place_here(review)):
                    found.setdefault(name, []).append(review)
        return found

    def _with_other_drafts(self, found: list[StoredDesign]) -> list[StoredDesign]:
        """Add the reviews that a chain of drafts at one path leads to, however far it has come."""
        ours = set(found)
        to_follow = list(found)
        while to_follow:
            review = to_follow.pop()
            places = {review.place, self._place_here(review) or review.place}
            for other in self._stored:
                is_new_there = other not in ours and any(self._is_at(other, at) for at in places)
                if is_new_there and _are_drafts_of_one(other, review):
                    ours.add(other)
                    to_follow.append(other)
        return [review for review in self._stored if review in ours]

    def _is_at(self, review: StoredDesign, place: Path) -> bool:
        """Tell whether a review is of a path, as far as is known without asking about another."""
        if review.place == place:
            return True
        return review.manifest.project is not None and self._place_here(review) == place

    def _has_come_here(self, review: StoredDesign) -> bool:
        """Tell whether a look-alike is of this path in another clone, or has left its own path."""
        manifest = review.manifest
        place = self._place_here(review)
        commit = self._design.original.commit
        if place == self._place:
            return True
        if place is None:
            if manifest.project or repository_of(manifest.original):
                return False
            place = review.place
            commit = ""
        files = tuple(place / name for name in manifest.original.files)
        if files not in self._holds:
            self._holds[files] = still_holds(list(files), self._prose.fingerprint, commit)
        return not self._holds[files]

    def _place_here(self, review: StoredDesign) -> Path | None:
        if self._checkout and review not in self._places_here:
            self._places_here[review] = self._checkout.place_of(review.manifest)
        return self._places_here.get(review)


def _stored_designs() -> list[StoredDesign]:
    designs = []
    for folder in reversed(all_reviews()):
        with suppress(OSError, ValueError, DraftHouseError):
            manifest = load_manifest((folder / MANIFEST_FILE).read_text(), folder.name)
            if manifest.original.path:
                designs.append(StoredDesign(folder, manifest))
    return designs


def _are_drafts_of_one(one: StoredDesign, other: StoredDesign) -> bool:
    return any(one.kinship_with(draft) is Kinship.SAME for draft in other.drafts)


def _has_same_bytes(one: Origin, other: Origin) -> bool:
    hashes = [file.sha256 for file in one.files.values()]
    return hashes == [file.sha256 for file in other.files.values()]


def _selected(original: Origin) -> set[str]:
    return set(original.selected) if isinstance(original, OriginalFolder) else set()


def _content(path: Path, commit: str) -> bytes:
    tracked = TrackedFile.at(path) if commit else None
    if tracked is None:
        return read_bytes(path)
    return tracked.content_at(commit) or b""
