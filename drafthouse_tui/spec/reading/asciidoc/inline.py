"""Reads the marks within a paragraph of AsciiDoc. Any that it does not know stay as typed."""

import html
import re

from drafthouse_tui.spec.reading.nodes import MARK, Look, Run
from drafthouse_tui.spec.reading.placer import Placer

# Every repeat has an upper bound, so that a text full of unclosed marks takes linear time.
_MARKUP = re.compile(
    r"""
    (?=[\\"'`+*_\#\[<&a-z ]) (?:
      \\ (?P<escaped> [*_`\#+\[<{|^~] )
    | (?P<line_break> [ ]\+\n )
    | (?P<quote> ["']) ` (?P<quoted> \S.{0,500}? ) ` (?P=quote)
    | `` (?P<code_anywhere> .{1,500}? ) ``
    | (?<![\w`]) ` (?P<code> [^\s`] (?:[^`]{0,500}?[^\s`])? ) ` (?!\w)
    | (?<![\w+]) (?P<pluses> \+{1,3} ) (?P<literal> [^\s+] (?:.{0,500}?[^\s+])?? )
      (?P=pluses) (?![\w+])
    | (?P<role> \[[.\w-]{1,60}\] )?
      (?: (?P<doubled> \*\*|__|\#\# ) (?P<anywhere> \S.{0,500}? ) (?P=doubled)
        | (?<![\w;:}*\#]) (?P<single> [*_\#] )
          (?P<words> [^\s*\#] (?:.{0,500}?\S)?? ) (?P=single) (?![\w*\#])
      )
    | (?P<anchor> \[\[ [\w:.-]{1,200} (?:,[^\]]{0,200})? \]\] (?!\]) )
    | << (?P<reference> [\w\#/.:-][^,<>]{0,200} ) (?: ,\s* (?P<reference_text> [^>]{1,500} ) )? >>
    | \b (?P<macro> image|link|xref|mailto|https?|ftp|footnote|kbd|btn|pass|stem|latexmath ) :{1,2}
      (?P<target> [^\s\[\]]{0,2000}+ ) \[ (?P<content> (?:\\\]|[^\]]){0,2000}+ ) \]
    | \b (?P<address> https?://[^\s\[\]<>`*]{1,2000}+ )
    | (?P<entity> & (?: \#\d{1,6} | \#x[0-9a-fA-F]{1,5} | [a-z]{2,8} ) ; )
    )
    """,
    re.VERBOSE | re.DOTALL,
)
_LOOKS = {"*": Look.STRONG, "_": Look.EMPHASIS, "#": Look.EMPHASIS}
_NAMED_ATTRIBUTES = re.compile(r"(?:^|,\s*)\w+=.*|\^$", re.DOTALL)
_ALT = re.compile(r'\balt="?(?P<named>[^",]*)|^"?(?P<first>[^",=]*)(?:[",]|$)')
_LITERAL_CODE = re.compile(r"\+(?P<code>.+)\+", re.DOTALL)


def runs_of(placer: Placer, text: str, look: Look) -> list[Run]:
    """Return what is seen of one paragraph or title."""
    runs = []
    done = 0
    for match in _MARKUP.finditer(text):
        runs += placer.prose(text[done : match.start()], look)
        runs += _marked(placer, match, look)
        done = match.end()
    return runs + placer.prose(text[done:], look)


def _marked(placer: Placer, match: re.Match[str], look: Look) -> list[Run]:
    if words := match["anywhere"] or match["words"]:
        mark = match["doubled"] or match["single"]
        placer.skip(match["role"] or "")
        is_struck = "line-through" in (match["role"] or "")
        return runs_of(placer, words, look | (Look.STRUCK if is_struck else _LOOKS[mark[0]]))
    if code := match["code_anywhere"] or match["code"]:
        literal = _LITERAL_CODE.fullmatch(code)
        return placer.prose(literal["code"] if literal else code, look | Look.CODE)
    if match["quoted"]:
        opening = placer.text(match["quote"], look)
        return opening + runs_of(placer, match["quoted"], look) + placer.text(match["quote"], look)
    if match["macro"]:
        return _macro(placer, match, look)
    if match["reference_text"]:
        placer.skip(match["reference"])
        return runs_of(placer, match["reference_text"], look | Look.LINK)
    if address := match["reference"] or match["address"]:
        return placer.prose(address, look | Look.LINK)
    if match["anchor"]:
        placer.skip(match[0])
        return []
    if match["line_break"]:
        return [placer.added("\n", look)]
    if match["entity"]:
        return [placer.standing_for(match[0], html.unescape(match[0]), look)]
    return placer.prose(match["escaped"] or match["literal"], look)


def _macro(placer: Placer, match: re.Match[str], look: Look) -> list[Run]:
    name = match["macro"]
    content = match["content"]
    opening = match.string[match.start() : match.start("content")]
    if name == "image":
        alt = _ALT.search(content)
        description = (alt["named"] or alt["first"] or "") if alt else ""
        return [placer.image(match[0], description, match["target"])]
    if name == "footnote":
        bracket = placer.standing_for(opening, " [", MARK)
        return [bracket, *runs_of(placer, content, look | Look.ASIDE), *placer.text("]", MARK)]
    if name in ("kbd", "btn", "pass", "stem", "latexmath"):
        placer.skip(opening)
        return placer.prose(content, look | Look.CODE)
    label = _NAMED_ATTRIBUTES.sub("", content)
    if label.strip():
        placer.skip(opening)
        runs = runs_of(placer, label, look | Look.LINK)
    else:
        address = opening.removesuffix("[").removeprefix("link:").removeprefix("xref:")
        runs = [placer.standing_for(opening, address, look | Look.LINK)]
    placer.skip(content.removeprefix(label))
    return runs
