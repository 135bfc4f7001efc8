"""Points, edits and evidence know their document, and one fix can change several."""

import json

import pytest

from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.editing.edits import edits_between
from drafthouse_tui.spec.joined import joined, parted
from tests.support.designs import DOCUMENTS, FIX, POINT, REPLIES, write_files
from tests.support.reviews import APPROVE, answer, edit, fix, point

RESOLVE = answer("R1-01", "RESOLVED")


def documents_of(result):
    return parted(result.file("documents.txt"))


def fixed(*edits, evidence=()):
    claims = "".join(f"EVIDENCE: {claim}\n" for claim in evidence)
    return f"### R1-01: FIXED\n{claims}It is bounded.\n{''.join(edits)}"


def test_one_fix_changes_two_documents_and_is_proven_in_each(review_folder, cli, agent, folder):
    result = review_folder(**REPLIES)
    assert result.outcome == "clean"
    assert result.json["points"][0]["evidence"] == [
        {"location": "design.md > Retries", "verdict": "changed"},
        {"location": "specs/send/spec.md > Retries", "verdict": "changed"},
    ]
    wanted = {name: text.replace("forever", "five times") for name, text in DOCUMENTS.items()}
    assert documents_of(result) == wanted
    assert (folder / "design.md").read_text() == DOCUMENTS["design.md"]
    assert "@@ -4,3 +4,3 @@ design.md > Retries\n" in agent.prompts("r2")[0]
    assert "@@ -4,3 +4,3 @@ specs/send/spec.md > Retries\n" in agent.prompts("r2")[0]
    assert json.loads(result.file("review.json"))["format_version"] == 2
    assert cli("verify", "last").code == 0


def test_agents_get_each_document_by_name_and_are_told_to_keep_them_in_step(review_folder, agent):
    review_folder(**REPLIES)
    for turn, instruction in (
        ("r1", "# Look between the documents"),
        ("i1", '<find file="NAME">'),
        ("r2", "# Look between the documents"),
    ):
        prompt = agent.prompts(turn)[0]
        assert instruction in prompt
        assert f"## Document: tasks.md\n\n```\n{DOCUMENTS['tasks.md']}```" in prompt
        assert "\x1c" not in prompt


@pytest.mark.parametrize(
    ("written", "quote", "stored"),
    [
        ("design.md > Retries", "retried forever", "design.md > Retries"),
        ("spec.md > Retries", "retried forever", "specs/send/spec.md > Retries"),
        ("sending/specs/send/spec.md > Retries", "forever", "specs/send/spec.md > Retries"),
        ("`./Design.md`: Retries", "retried forever", "design.md > Retries"),
        ("Retries", "the sender is told nothing", "specs/send/spec.md > Retries"),
        ("Storage", "not there", "design.md > Storage"),
        ("tasks.md", "30 days", "tasks.md"),
        ("Nowhere", "Build the queue", "tasks.md > Nowhere"),
        ("Retries", "not there", "Retries"),
        ("main/specs/send/spec.md > Limits", "1 MB", "main/specs/send/spec.md > Limits"),
    ],
)
def test_a_point_is_stored_with_its_documents_name(review_folder, written, quote, stored):
    result = review_folder("--rounds", "0", r1=point(location=written, quote=quote))
    assert result.json["points"][0]["location"] == stored


@pytest.mark.parametrize(
    ("second_edit", "says"),
    [
        (edit("30 days", "7 days"), "occurs in design.md and in tasks.md"),
        (edit("Build the queue", "x", file="design.md"), "is not in design.md"),
        (edit("Build", "x", file="plan.md"), '"plan.md" is not a document of the spec'),
        (edit("1 MB", "2 MB", file="main/specs/send/spec.md"), "is not a document of the spec"),
        (edit("document: tasks.md", "document: b.md"), "is not in the spec"),
        (edit("1 MB.\n# Tasks", "2 MB."), "is not in the spec"),
        (edit("Build", "\x1cdocument: b.md\nBuild"), "control character"),
        (edit(DOCUMENTS["tasks.md"], "", file="tasks.md"), "would leave tasks.md empty"),
        (edit("Build the queue", "Build  the queue"), '"tasks.md > Tasks" did not change'),
    ],
)
def test_a_fix_changes_all_of_its_documents_or_none(review_folder, agent, second_edit, says):
    first_edit = edit("retried forever", "retried five times", file="design.md")
    reply = fixed(first_edit, second_edit, evidence=["design.md > Retries"])
    result = review_folder("--rounds", "1", r1=POINT, i1=reply)
    assert result.statuses == {"R1-01": "open"}
    assert documents_of(result) == DOCUMENTS
    assert says in agent.prompts("i1")[1]


def test_a_document_that_a_fix_edits_and_does_not_cite_is_checked_too(review_folder):
    edits = [edit("30 days", "7 days", file=name) for name in ("design.md", "tasks.md")]
    result = review_folder(r1=POINT, i1=fixed(*edits, evidence=["Storage"]), r2=RESOLVE)
    locations = [claim["location"] for claim in result.json["points"][0]["evidence"]]
    assert locations == ["Storage", "tasks.md > Tasks"]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("design.md", "changed"),
        ("design.md > Sending > Retries", "changed"),
        ("design.md > Preamble", "unchanged"),
        ("spec.md > Retries", "unchanged"),
        ("tasks.md", "unchanged"),
        ("tasks.md > Retries", "not_found"),
        ("Retries", "ambiguous"),
    ],
)
def test_evidence_is_judged_in_its_own_document(review_folder, claim, verdict):
    reply = fixed(edit("keeps its order", "skips it"), evidence=[claim])
    result = review_folder("--rounds", "1", r1=POINT, i1=reply, r2=RESOLVE)
    assert result.json["points"][0]["evidence"] == [{"location": claim, "verdict": verdict}]


def test_an_edit_in_json_names_its_document(review_folder):
    edits = [{"file": "tasks.md", "find": "30 days", "replace": "7 days"}]
    reply = {"answers": [{"id": "R1-01", "verdict": "FIXED", "reason": "Less.", "edits": edits}]}
    result = review_folder(r1=POINT, i1=json.dumps(reply), r2=RESOLVE)
    assert "after 7 days" in documents_of(result)["tasks.md"]
    assert documents_of(result)["design.md"] == DOCUMENTS["design.md"]


def test_each_document_is_read_in_its_own_markup(review_folder, folder):
    others = {"kep.yaml": "# a comment\nstage: alpha", "notes.rst": "Risks\n=====\n\nFew.\n"}
    write_files(folder, others)
    reply = fixed(edit("alpha\n", "beta"), edit("Few.", "Many."))
    result = review_folder(r1=POINT, i1=reply, r2=RESOLVE)
    locations = [claim["location"] for claim in result.json["points"][0]["evidence"]]
    assert locations == ["kep.yaml", "notes.rst > Risks"]
    assert documents_of(result)["kep.yaml"] == "# a comment\nstage: beta\n"


def test_an_open_fence_ends_with_its_document(review_folder, folder):
    write_files(folder, {"design.md": DOCUMENTS["design.md"] + "\n```\nnever closed\n"})
    assert review_folder(r1=POINT, i1=FIX, r2=RESOLVE).outcome == "clean"


def test_a_lone_document_may_be_named_or_not(review):
    reply = fix(find="", evidence="design.md > §1") + edit(
        "waits until", "never waits until", "design.md"
    )
    result = review(r1=point(location="design.md > 1 Flow"), i1=reply, r2=RESOLVE)
    assert result.outcome == "clean"
    assert result.json["points"][0]["location"] == "1 Flow"
    assert json.loads(result.file("review.json"))["format_version"] == 1


def test_an_edit_of_another_file_does_not_land_in_a_lone_document(review, agent):
    reply = fix(find="") + edit("waits until", "never waits until", "plan.md")
    assert review("--rounds", "1", r1=point(), i1=reply).statuses == {"R1-01": "open"}
    assert '"plan.md" is not a document' in agent.prompts("i1")[1]


def test_a_reviews_own_joined_copy_is_refused_as_a_spec(review_folder, cli):
    refused = cli(review_folder(r1=APPROVE).folder / "documents.txt")
    assert refused.code == 2
    assert "Name the documents themselves" in refused.err


def test_indentation_is_a_change_in_code_and_data(review_folder, folder):
    write_files(folder, {"api.yaml": "limits:\nother: 1\n"})
    result = review_folder(
        r1=POINT, i1=fixed(edit("limits:\nother", "limits:\n  other")), r2=RESOLVE
    )
    assert result.outcome == "clean"
    assert documents_of(result)["api.yaml"] == "limits:\n  other: 1\n"


def test_a_named_encoding_spares_the_documents_that_are_in_unicode(review_folder, folder):
    (folder / "old.md").write_bytes("Größe\n".encode("cp1252"))
    (folder / "new.md").write_text("Das “Maß”\n")
    documents = documents_of(review_folder("--encoding", "cp1252", r1=APPROVE))
    assert documents["old.md"] == "Größe\n"
    assert documents["new.md"] == "Das “Maß”\n"


def test_an_editors_backup_is_no_document(review_folder, folder):
    write_files(folder, {"design.md~": "Old.", "design.md.orig": "Older."})
    assert documents_of(review_folder(r1=APPROVE)) == DOCUMENTS


def test_a_line_added_after_a_documents_last_is_that_documents():
    before = read_document(joined(DOCUMENTS))
    after = joined(DOCUMENTS | {"design.md": DOCUMENTS["design.md"] + "More.\n"})
    assert [each.section for each in edits_between(before, after)] == ["design.md > Storage"]
