"""Turns the tokens of one Markdown paragraph into runs."""

import re
from collections import defaultdict
from collections.abc import Sequence

from markdown_it.token import Token

from drafthouse_tui.spec.reading.markdown.tags import tag_of
from drafthouse_tui.spec.reading.nodes import MARK, Link, Look, Run
from drafthouse_tui.spec.reading.placer import Placer
from drafthouse_tui.spec.reading.roles import read_role
from drafthouse_tui.spec.spans import Span

_LOOKS = {
    **dict.fromkeys(("strong", "b"), Look.STRONG),
    **dict.fromkeys(("em", "i", "u", "ins", "mark", "var", "cite"), Look.EMPHASIS),
    **dict.fromkeys(("s", "del", "strike"), Look.STRUCK),
    **dict.fromkeys(("code", "kbd", "tt", "samp"), Look.CODE),
    **dict.fromkeys(("span", "font", "small", "big", "abbr", "nobr", "sub", "sup"), Look.PLAIN),
    "a": Look.LINK,
}
# With nothing in their place, 2<sup>10</sup> would read as 210.
_SIGNS = {"sup": "^", "sub": "_"}
_ENDS_AN_OPERAND = re.compile(r"[A-Za-z0-9)]")
_STARTS_AN_OPERAND = re.compile(r"[A-Za-z0-9(]")
_SUFFIX = re.compile(r"\.\w")
# A lone "s" or the like may end a word, as in "*hub*s".
_STARTS_A_FACTOR = re.compile(r"\d|[A-Za-z]\w*\*|[a-rt-zA-Z]\b|\.[a-z]{1,4}\b")
# What follows the label of an inline link, up to the end of its address.
_INLINE_TAIL = re.compile(r"\]\(\s*+(?:<(?P<enclosed>[^<>\n]*)>|(?P<bare>\S+?)(?=\s|\)\Z))")


class InlineReader:
    """Reads one paragraph. A mark counts only if it has a partner, and is otherwise kept."""

    def __init__(self, placer: Placer, tokens: Sequence[Token], *, is_speech: bool) -> None:
        self._placer = placer
        self._tokens = tokens
        self._is_speech = is_speech
        self._tags = {
            index: tag
            for index, token in enumerate(tokens)
            if token.type == "html_inline" and (tag := tag_of(token.content))
        }
        self._opener_of = self._pairs()
        self._openings: dict[int, Span] = {}

    def runs(self, look: Look) -> list[Run]:
        """Return the paragraph's runs, each with this look as well as its own."""
        runs: list[Run] = []
        openers = set(self._opener_of.values())
        # Tags need not nest properly, so this goes by the index of each opener.
        open_looks: dict[int, Look] = {}
        current = look
        for index in range(len(self._tokens)):
            if index in openers:
                runs += self._open(index, current)
                open_looks[index] = self._look_of(index)
                current |= open_looks[index]
            elif index in self._opener_of:
                self._close(index)
                del open_looks[self._opener_of[index]]
                current = look
                for open_look in set(open_looks.values()):
                    current |= open_look
            else:
                runs += self._leaf(index, current)
        return runs

    def _pairs(self) -> dict[int, int]:
        """Return, for each token that closes a mark or a tag, the one that opened it."""
        pairs = {}
        waiting: dict[str, list[int]] = defaultdict(list)
        for index, token in enumerate(self._tokens):
            tag = self._tags.get(index)
            if not token.nesting and not (tag and tag.name in _LOOKS):
                continue
            openers = waiting[f"<{tag.name}" if tag else token.tag]
            closes = tag.closes if tag else token.nesting < 0
            if not closes:
                openers.append(index)
            elif openers:
                opener = openers.pop()
                if tag or not self._is_meant_as_typed(opener, index):
                    pairs[index] = opener
        return pairs

    def _is_meant_as_typed(self, opener: int, closer: int) -> bool:
        """Say whether what parses as emphasis is likelier arithmetic, as in `b*2 + j*k`."""
        markup = self._tokens[opener].markup
        if self._is_speech and "_" in markup:
            # In speech `__init__` is far likelier a name than emphasis.
            return True
        if markup == "*" and self._is_pattern_or_product(opener, closer):
            return True
        if "*" not in markup or not _ENDS_AN_OPERAND.match(self._text_at(opener - 1)[-1:]):
            return False
        return markup == "*" or bool(_STARTS_AN_OPERAND.match(self._text_beyond(closer)))

    def _is_pattern_or_product(self, opener: int, closer: int) -> bool:
        """Say whether two stars are like those of `src/*.md, lib/*.txt` or `*args, w*h`."""
        starts_a_suffix = _SUFFIX.match(self._text_beyond(opener))
        return bool(starts_a_suffix or _STARTS_A_FACTOR.match(self._text_beyond(closer)))

    def _text_at(self, index: int) -> str:
        """Return the text that ends at a token. Two asterisks leave an empty text beside them."""
        texts = self._tokens[max(0, index - 1) : index + 1]
        return "".join(token.content if token.type == "text" else " " for token in texts)

    def _text_beyond(self, index: int) -> str:
        following = self._tokens[index + 1 : index + 2]
        return "".join(token.content for token in following if token.type == "text")

    def _look_of(self, index: int) -> Look:
        tag = self._tags.get(index)
        if tag and tag.name == "a" and "href" not in tag.attributes:
            return Look.PLAIN
        return _LOOKS[tag.name if tag else self._tokens[index].tag]

    def _open(self, index: int, look: Look) -> list[Run]:
        token = self._tokens[index]
        if tag := self._tags.get(index):
            self._placer.skip(token.content)
            sign = _SIGNS.get(tag.name)
            # Only before letters, as in 1<sup>st</sup>, may a quote leave it out.
            aside = Look.ASIDE if self._text_beyond(index)[:1].isalpha() else Look.PLAIN
            return [self._placer.added(sign, look | aside)] if sign else []
        if token.type == "link_open" and token.markup != "autolink":
            self._openings[index] = self._placer.skip("[")
        return []

    def _close(self, index: int) -> None:
        token = self._tokens[index]
        opener = self._opener_of[index]
        if index in self._tags:
            self._placer.skip(token.content)
        elif opener in self._openings:
            address = str(self._tokens[opener].attrs["href"])
            self._close_link(self._openings[opener], token.meta["typed"], address)

    def _close_link(self, bracket: Span, tail: str, address: str) -> None:
        placer = self._placer
        inline = _INLINE_TAIL.match(tail)
        label_end = placer.skip("]").start
        address_span = None
        if inline:
            start, end = inline.span("bare" if inline["bare"] else "enclosed")
            placer.skip(tail[1:start])
            address_span = placer.skip(tail[start:end])
            placer.skip(tail[end:])
        else:
            placer.skip(tail[1:])
        span = Span(bracket.start, placer.here)
        placer.links.append(Link(span, Span(bracket.end, label_end), address, address_span))

    def _leaf(self, index: int, look: Look) -> list[Run]:
        """Return what is seen of a token that neither opens nor closes anything."""
        placer = self._placer
        token = self._tokens[index]
        match token.type:
            case "text":
                return placer.text(token.content, look)
            case "text_special":
                return [placer.standing_for(token.markup, token.content, look)]
            case "softbreak" if not self._keeps_break(index):
                return [placer.added(" ", look | Look.WRAP)]
            case "softbreak" | "hardbreak":
                return [placer.added("\n", look)]
            case "code_inline":
                return placer.text(token.content, look | Look.CODE)
            case "math_inline" | "math_inline_double":
                return placer.prose(token.markup + token.content + token.markup, look | Look.CODE)
            case "html_inline":
                return self._lone_tag(index, look)
            case _:
                return self._other_leaf(token, look)

    def _other_leaf(self, token: Token, look: Look) -> list[Run]:
        placer = self._placer
        match token.type:
            case "footnote_ref":
                label = token.meta["label"]
                return [placer.standing_for(f"[^{label}]", f"[{label}]", MARK)]
            case "image":
                description = "".join(child.content or " " for child in token.children or ())
                return [placer.image(token.meta["typed"], description, str(token.attrs["src"]))]
            case "myst_role":
                return read_role(placer, token.meta["typed"], token.meta["name"], look)
            case _:
                return placer.text(token.markup, look)

    def _keeps_break(self, index: int) -> bool:
        """Say whether a line break is meant: in speech, around a lone tag, or before ": "."""
        if self._is_speech or self._text_beyond(index).startswith(": "):
            return True
        neighbours = [self._tags.get(index - 1), self._tags.get(index + 1)]
        return any(tag and tag.name not in (*_LOOKS, "br", "img") for tag in neighbours)

    def _lone_tag(self, index: int, look: Look) -> list[Run]:
        placer = self._placer
        typed = self._tokens[index].content
        tag = self._tags.get(index)
        if tag and tag.name.lower() == "br":
            return [placer.standing_for(typed, "\n", look)]
        if tag and tag.name == "img" and "src" in tag.attributes:
            return [placer.image(typed, tag.attributes.get("alt", ""), tag.attributes["src"])]
        if tag and tag.name == "a" and tag.attributes.keys() & {"id", "name"}:
            placer.skip(typed)
            return []
        # In `List<Row>` it is part of a name.
        follows_word = self._text_at(index - 1)[-1:].isalnum()
        is_of_a_name = tag and follows_word and not tag.closes
        return placer.text(typed, Look.QUIET if is_of_a_name else MARK)
