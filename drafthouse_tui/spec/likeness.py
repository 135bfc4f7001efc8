"""Guesses whether a text is another draft of a design, or a different design.

Designs from one template can share most of their text, so the share alone says little. What tells
them apart is that the sentences which differ are about other things, and often the title.
"""

import re
import zlib
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Annotated

from pydantic import StringConstraints

from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.joined import parted

# A template's guidance is usually in comments, and its headings are every sibling's too.
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"^[#=]{1,6}[ \t](.*)|^(\w.*)\n[-=~^]{3,}$", re.MULTILINE)
_TITLE_FIELD = re.compile(r"^[- *:]{0,4}(?:title|feature name)\**:(.*)", re.MULTILINE)
_TITLE_REACH = 1000
_SENTENCE_BREAK = re.compile(r"[.?!]\s|[。？！]|\n[ \t]*(?:\n|[-*+|]|\d+[.)])")
# A word of three letters or more, or one character of a script with no spaces between its words.
_WORD = re.compile(r"[^\W_\u2e80-\ua4cf]{3,}|[\u3040-\ua4cf]")
_COMMON_WORD = re.compile(
    "the|and|for|are|not|but|its|can|has|was|any|all|one|per|use|add|new|that|this|with|from|have"
    "|when|will|[wc]ould|should|shall|must|which|there|their|they|what|does|th[ea]n|into|each|every"
)
_WORD_OF_ANY_TITLE = re.compile(
    "(?:plan|design|spec|specification|implementation|technical|engineering|feature|project"
    "|proposal|document|doc|draft|requirement|task|change|rfc|kep|pep|adr|prd|summary|overview"
    "|introduction|abstract|context|background|motivation|goal|problem|why|template)s?"
)
_STEM_LENGTH = 5
_CODE_LENGTH = 4

_OPENING_SENTENCES = 2
_SENTENCES_SAMPLED = 60
_WORDS_SAMPLED = 6
# Shares of the shorter text's sentences that the two have in common.
_LITTLE = 0.2
_HALF = 0.5
_NEARLY_ALL = 0.85
_ALL_BUT_A_TRACE = 0.95
# The share of the words of the lost sentences that are nowhere in the later text.
_OTHER_SUBJECT = 0.55
_FEW_SENTENCES = 3
_MANY_SENTENCES = 25


class Kinship(IntEnum):
    """Says whether two texts are drafts of one design. Higher is more alike."""

    DIFFERENT = auto()
    DOUBTFUL = auto()
    SAME = auto()


class Fingerprint(Frozen):
    """Holds enough of a design's text to know a later draft by, in a few lines."""

    subject: str
    """The words of its title, without those that any design's title may have."""
    sentences: int
    sample: tuple[Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{4})+$")], ...]
    """Some sentences, with the opening ones first. Each is a code for each of its first words."""


class Prose:
    """Holds the words of a design's text, to compare with fingerprints."""

    def __init__(self, text: str) -> None:
        self._source = text

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """Return what to keep of this text. A small edit changes little of it."""
        codes = ["".join(sentence[:_WORDS_SAMPLED]) for sentence in self._sentences]
        others = sorted(codes[_OPENING_SENTENCES:], key=lambda code: zlib.crc32(code.encode()))
        sample = [*codes[:_OPENING_SENTENCES], *others][:_SENTENCES_SAMPLED]
        return Fingerprint(subject=self._subject, sentences=len(codes), sample=tuple(sample))

    def kinship(self, earlier: Fingerprint) -> Kinship:
        """Return whether this text is a draft of the design that has this fingerprint."""
        if not earlier.sample or not self._sentences:
            return Kinship.SAME if earlier == self.fingerprint else Kinship.DIFFERENT
        change = _Change(earlier, self)
        old_subject = set(_codes(earlier.subject))
        new_subject = set(_codes(self._subject))
        if not old_subject or not new_subject:
            return change.kinship_with_no_title()
        if old_subject <= new_subject or new_subject <= old_subject:
            return change.kinship_under_one_title()
        return change.kinship_under_a_new_title(old_subject - new_subject)

    def shares_lines_with(self, other: "Prose") -> bool:
        """Say whether two texts have enough lines in common to be worth comparing. It is quick."""
        fewest = min(len(self._lines), len(other._lines))
        return len(self._lines & other._lines) >= _LITTLE * fewest

    @cached_property
    def words(self) -> set[str]:
        """Return the code of each distinctive word outside the headings."""
        return {word for sentence in self._sentences for word in sentence}

    @property
    def size(self) -> int:
        """Return the number of different sentences."""
        return len(self._sentences)

    def has_sentence(self, sentence: list[str]) -> bool:
        """Say whether a sentence is still here, perhaps edited."""
        if len(sentence) == 1:
            return sentence[0] in self.words
        pairs = list(pairwise(sentence))
        return len(self._pairs.intersection(pairs)) >= _HALF * len(set(pairs))

    @cached_property
    def _lines(self) -> set[str]:
        return set(self._source.split("\n"))

    @cached_property
    def _text(self) -> str:
        text = "\n\n".join(parted(self._source).values())
        # What follows the last end of a comment is in none, whatever it mentions.
        commented, end, rest = text.rpartition("-->")
        return (_COMMENT.sub("", commented + end) + rest).casefold()

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return {pair for sentence in self._sentences for pair in pairwise(sentence)}

    @cached_property
    def _sentences(self) -> list[tuple[str, ...]]:
        sentences = map(_codes, _SENTENCE_BREAK.split(_HEADING.sub("\n", self._text)))
        return list(dict.fromkeys(sentence for sentence in sentences if sentence))

    @cached_property
    def _subject(self) -> str:
        start = self._text[:_TITLE_REACH]
        matches = [_TITLE_FIELD.search(start), _HEADING.search(start)]
        first = min(filter(None, matches), key=re.Match.start, default=None)
        title = "".join(first.groups("")) if first else ""
        words = [word for word in _WORD.findall(title) if _code(word)]
        return " ".join(word for word in words if not _WORD_OF_ANY_TITLE.fullmatch(word))


class _Change:
    """Measures what became of a fingerprint's sentences in a later text."""

    def __init__(self, earlier: Fingerprint, later: Prose) -> None:
        sample = [_split(codes) for codes in earlier.sample]
        lost = [sentence for sentence in sample if not later.has_sentence(sentence)]
        common = earlier.sentences * (1 - len(lost) / len(sample))
        shorter = max(1, min(earlier.sentences, later.size))
        lost_words = [word for sentence in lost for word in sentence]
        words_gone = [word for word in lost_words if word not in later.words]

        self.overlap = common / shorter
        # What was only added, or only cut, says nothing against its being the same design.
        self.replaced = round(shorter - common)
        self.words_gone = {word for sentence in sample for word in sentence} - later.words
        self.is_on_another_subject = len(words_gone) > _OTHER_SUBJECT * len(lost_words)
        self.keeps_opening = not any(each in lost for each in sample[:_OPENING_SENTENCES])

    def kinship_under_one_title(self) -> Kinship:
        """Judge a text whose title names the same subject, which allows much to be rewritten."""
        if self.replaced <= 1:
            return Kinship.SAME
        if self.overlap < _LITTLE:
            return Kinship.DIFFERENT if self.is_on_another_subject else Kinship.DOUBTFUL
        is_slight = self.replaced < _FEW_SENTENCES or self._is_slight
        return Kinship.SAME if is_slight or not self.is_on_another_subject else Kinship.DOUBTFUL

    def kinship_with_no_title(self) -> Kinship:
        """Judge a text where a title such as "Plan" says nothing either way."""
        if self.replaced <= 1 and (self.overlap > 0 or not self.is_on_another_subject):
            return Kinship.SAME
        if self.overlap < _HALF:
            is_unlike = self.overlap < _LITTLE or self.is_on_another_subject
            return Kinship.DIFFERENT if is_unlike else Kinship.DOUBTFUL
        # A long text has most words somewhere, so there they say nothing of its subject.
        is_reworded = self.replaced < _MANY_SENTENCES and not self.is_on_another_subject
        return Kinship.SAME if is_reworded or self._is_slight else Kinship.DOUBTFUL

    def kinship_under_a_new_title(self, dropped_from_title: set[str]) -> Kinship:
        """Judge a text whose title names another subject, which allows little else to change."""
        if self.overlap < _HALF:
            return Kinship.DIFFERENT
        if dropped_from_title & self.words_gone:
            return Kinship.DIFFERENT if self.is_on_another_subject else Kinship.DOUBTFUL
        is_reworded = self.replaced <= 1 and (self.keeps_opening or not self.is_on_another_subject)
        if self.replaced <= 0 or is_reworded or self.overlap >= _ALL_BUT_A_TRACE:
            return Kinship.SAME
        return Kinship.DOUBTFUL

    @property
    def _is_slight(self) -> bool:
        return self.overlap >= _NEARLY_ALL and self.keeps_opening


def _codes(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_code, _WORD.findall(text))))


@lru_cache(maxsize=16384)
def _code(word: str) -> str:
    """Return a short code for a word's stem, or nothing for a word that every text has."""
    if _COMMON_WORD.fullmatch(word):
        return ""
    stem = word.removesuffix("s")[:_STEM_LENGTH]
    return f"{zlib.crc32(stem.encode()):08x}"[:_CODE_LENGTH]


def _split(codes: str) -> list[str]:
    return [codes[start : start + _CODE_LENGTH] for start in range(0, len(codes), _CODE_LENGTH)]
