"""The JSON and the exports say which document each point is in, and on which of its lines."""

import json

import pytest

from tests.support.designs import DOCUMENTS, POINT, REPLIES, write_files
from tests.support.reviews import SPEC, git, point

LIMITS = point("Too small", "MEDIUM", "Limits", "at most 1 MB")


def places(result):
    return [(point["file"], point["line"]) for point in result.json["points"]]


@pytest.mark.parametrize(
    ("location", "quote", "place"),
    [
        ("spec.md > Retries", "retried forever", ("specs/send/spec.md", 5)),
        ("design.md > Storage", "not there", ("design.md", 7)),
        ("tasks.md", "not there", ("tasks.md", 1)),
        ("tasks.md > Nowhere", "not there", ("tasks.md", None)),
        ("Nowhere", "not there", (None, None)),
    ],
)
def test_a_point_has_its_file_and_line(review_folder, location, quote, place):
    result = review_folder("--rounds", "0", r1=point(location=location, quote=quote))
    assert result.json["documents"] == list(DOCUMENTS)
    assert places(result) == [place]


def test_a_lone_file_is_one_document(review, cli, spec):
    result = review("--rounds", "0", r1=point() + point(location="Nowhere", quote="not there"))
    assert result.json["documents"] == ["design.md"]
    assert places(result) == [("design.md", 5), ("design.md", None)]
    spec.write_text("A line.\n\n" + SPEC)
    assert places(cli("show", "last", "--json"))[0] == ("design.md", 7)


def test_lines_are_those_of_the_persons_file_and_not_of_the_fixed_copy(review_folder, cli, folder):
    longer = REPLIES["i1"].replace("five times", "five times.\n\nThen it stops")
    result = review_folder("--rounds", "1", **REPLIES | {"r1": POINT + LIMITS, "i1": longer})
    assert places(result) == [("design.md", 5), ("specs/send/spec.md", 9)]
    write_files(folder, {"design.md": "One.\n" + DOCUMENTS["design.md"]})
    assert places(cli("show", "last", "--json")) == [("design.md", 6), ("specs/send/spec.md", 9)]


def test_sarif_names_each_file_from_the_top_of_the_repository(review_folder, cli, tmp_path):
    git(tmp_path, "init", "-q")
    review_folder("--rounds", "0", r1=POINT + LIMITS)
    log = json.loads(cli("export", "last", "--format", "sarif").out)
    found = [result["locations"][0]["physicalLocation"] for result in log["runs"][0]["results"]]
    assert [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in found] == [
        ("sending/design.md", 5),
        ("sending/specs/send/spec.md", 9),
    ]


@pytest.mark.parametrize("form", ["md", "html"])
def test_an_export_names_the_documents_of_a_fix(review_folder, cli, form):
    review_folder(**REPLIES)
    text = cli("export", "last", "--format", form).out
    assert "Documents: design.md, specs/send/spec.md, tasks.md." in text
    threads = text.partition("<details>")[2] if form == "md" else text.replace("&gt;", ">")
    assert threads.count("specs/send/spec.md > Retries") == 2
    assert "document: " not in text
