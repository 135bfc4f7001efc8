"""The HTML export shows the spec as it reads, and none of the spec's text becomes markup."""

from html.parser import HTMLParser

import pytest

from drafthouse_tui.interop.export.spec_html import spec_html
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from tests.support.reviews import APPROVE

OUR_TAGS = {
    *("div", "span", "p", "h3", "h4", "h5", "h6", "pre", "code", "strong", "em", "s", "u", "hr"),
    *("blockquote", "table", "tr", "td", "details", "summary"),
}
HOSTILE = """\
# <script>alert(1)</script>

<img src=x onerror=alert(2)> [a](javascript:alert(3) "x") [b](<"><script>alert(4)</script>>)

<table onclick="alert(5)"><tr><td><iframe src="https://x.example"></iframe></td></tr></table>

```"><script>
</pre><script>alert(6)</script>
```

.. raw:: html

   <script>alert(7)</script>

++++
<script>alert(8)</script>
++++
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.attributes = set()
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_the_export_renders_the_spec(spec, review, cli):
    spec.write_text(
        "# Relay\n\nA **hub** &amp; [its caps](#caps).\n\n| Step |\n|---|\n| Scan |\n\n"
        "```mermaid\ngraph TD\n  A[Pack] --> B[Send]\n```\n"
    )
    review(r1=APPROVE)
    html = cli("export", "last", "--format", "html").out
    assert "<h3>Relay</h3>" in html
    assert '<strong>hub</strong> &amp; <u title="#caps">its caps</u>' in html
    assert "<td><p>Scan</p></td>" in html
    assert "│ Pack " in Page(html).text
    assert "A **hub** &amp;" in Page(html).text


@pytest.mark.parametrize("syntax", Syntax)
def test_text_stays_text(syntax):
    page = Page(spec_html(Document(HOSTILE, syntax)))
    assert page.tags <= OUR_TAGS
    assert page.attributes <= {"class", "title"}
    assert "<script>alert(1)</script>" in page.text
