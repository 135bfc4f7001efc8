"""A folder or several files are one design, and the person is told what it leaves out."""

import os
from pathlib import Path

import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.gathering import gather, walking
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, OriginalFolder
from drafthouse_tui.interop.mcp.limits import check_documents, design_request
from drafthouse_tui.spec.joined import parted
from tests.engine.gathering.support import gathered, names, refusal, write_named
from tests.support.designs import DOCUMENTS, write_files
from tests.support.reviews import APPROVE, commit_all, git
from tests.support.saved_forms import SAVED_AS

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def test_one_file_is_a_lone_document_even_if_it_is_named_twice(spec):
    assert gathered(spec) == Design.of_file(spec)
    assert gathered(spec, "design.md") == Design.of_file(spec)


def test_a_folder_with_one_document_is_still_a_folder():
    design = gathered(write_named("plan", "only.md"))
    assert isinstance(design.original, OriginalFolder)
    assert parted(design.text) == {"only.md": "# only.md\n"}


@pytest.mark.parametrize(("inside", "argument"), [("", "."), ("specs", ".."), ("", "specs/..")])
def test_the_root_is_the_folder_by_its_real_name(folder, monkeypatch, inside, argument):
    monkeypatch.chdir(folder / inside)
    design = gathered(argument)
    assert design.original.path == str(folder)
    assert design.original.name == "sending/"
    assert design.original.files["tasks.md"].path == str(folder / "tasks.md")
    assert parted(design.text) == DOCUMENTS


def test_a_readme_comes_first_and_numbers_count_as_numbers():
    folder = write_named("plan", "10-end.md", "b.md", "2-start.md", "README.md", "A/x.md")
    assert names(gathered(folder)) == ["README.md", "2-start.md", "10-end.md", "A/x.md", "b.md"]


def test_named_files_keep_their_order_and_count_once(folder):
    design = gathered("sending/tasks.md", "sending/specs", folder / "tasks.md", "sending/design.md")
    assert names(design) == ["tasks.md", "specs/send/spec.md", "design.md"]
    assert design.original.selected == ("tasks.md", "specs", "design.md")
    assert design.original.path == str(folder)


def test_a_named_file_is_taken_though_its_folder_would_leave_it_out():
    design = gathered(write_named("plan", "a.md", ".notes.md"), "plan/.notes.md")
    assert names(design) == ["a.md", ".notes.md"]
    assert len(design.notes) == 1


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("-", None, "stdin cannot be one of several"),
        ("absent.md", None, "There is no file called absent.md"),
        ("empty.md", b"\n", "is empty"),
        ("flow.png", PNG, "is binary"),
        ("paper.pdf", b"%PDF-1.7", "pdftotext"),
        ("a > b.md", b"# A\n", "Rename it"),
    ],
)
def test_a_named_file_is_never_left_out(spec, name, data, words):
    if data:
        Path(name).write_bytes(data)
    assert words in refusal(spec, name)


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        (".notes.md", b"x", ".notes.md (hidden)"),
        (".cache/a.md", b"x", ".cache/ (hidden)"),
        (".env", b"KEY=1", ".env (may hold secrets)"),
        ("deploy/Server.PEM", b"x", "deploy/Server.PEM (may hold secrets)"),
        ("secrets.yaml", b"key: 1", "secrets.yaml (may hold secrets)"),
        ("flow.png", PNG, "flow.png (not text)"),
        ("flow.svg", b"<svg/>", "flow.svg (not text)"),
        ("tool", b"\x7fELF\x02\x01\0\0\0", "tool (not text)"),
        ("dump.db", b"\0\x01" * 3_000_000, "dump.db (not text)"),
        ("uv.lock", b"x", "uv.lock (dependencies)"),
        ("node_modules/a/README.md", b"x", "node_modules/ (dependencies)"),
        ("todo.md", "\r\n".encode("utf-16"), "todo.md (empty)"),
        ("design.rulings.toml", b"x", "design.rulings.toml (DraftHouse's own)"),
        (".drafthouse.toml", b"x", ".drafthouse.toml (DraftHouse's own)"),
        ("other/.git/HEAD", b"x", "other/ (another repository)"),
        ("a > b.md", b"x", "a > b.md (unusable name)"),
        ("a\nb.md", b"x", "a b.md (unusable name)"),
        ("\x1b[31m.md", b"x", "␛[31m.md (unusable name)"),
        (os.fsdecode(b"caf\xe9.md"), b"x", "caf\ufffd.md (unusable name)"),
    ],
    ids=lambda value: ascii(value) if isinstance(value, str) else "",
)
def test_what_is_no_part_of_a_design_is_left_out_with_its_reason(folder, name, data, said):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)
    design = gathered(folder)
    assert parted(design.text) == DOCUMENTS
    assert design.notes[1:] == [f"Left out: {said}."]


def test_no_link_is_followed_and_no_pipe_is_opened(folder, spec):
    (folder / "outside.md").symlink_to(spec)
    (folder / "up").symlink_to(folder.parent)
    (folder / "broken.md").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.md")
    design = gathered(folder)
    assert parted(design.text) == DOCUMENTS
    assert (
        design.notes[1] == "Left out: broken.md, outside.md, up (link); pipe.md (pipe or device)."
    )


def test_the_stored_reviews_are_no_documents(folder, monkeypatch):
    monkeypatch.setenv("DRAFTHOUSE_HOME", str(write_named(folder / "kept", "reviews/1/spec.md")))
    assert parted(gathered(folder).text) == DOCUMENTS


def test_ignored_files_are_left_out_unless_they_are_tracked(folder, tmp_path):
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    write_files(tmp_path, {".gitignore": "build/\ntasks.md\n", "home/mine": "*.private.md\n"})
    git(tmp_path, "config", "--global", "core.excludesFile", "~/mine")
    write_named(folder, "build/out.md", "specs/pay.private.md", "new.md")
    design = gathered(folder)
    assert names(design) == ["design.md", "new.md", "specs/send/spec.md", "tasks.md"]
    assert design.notes[1] == "Left out: build/, specs/pay.private.md (ignored by git)."


def test_a_folder_that_is_itself_ignored_is_read(folder, tmp_path):
    git(tmp_path, "init", "-q")
    (tmp_path / ".gitignore").write_text("sending/\n")
    assert parted(gathered(folder).text) == DOCUMENTS
    assert names(gathered(folder / "specs")) == ["send/spec.md"]


def test_the_top_of_a_repository_keeps_to_what_it_ignores(folder):
    git(folder, "init", "-q")
    (folder / ".gitignore").write_text("*\n!design.md\n")
    assert names(gathered(folder)) == ["design.md"]


def test_nothing_is_guessed_when_git_cannot_say_what_is_ignored(folder):
    git(folder, "init", "-q")
    (folder / ".git/index").write_text("damaged")
    assert "git cannot say which files it ignores" in refusal(folder)


def test_prose_that_cannot_be_read_stops_the_review(folder):
    (folder / "notes.md").write_bytes(PNG)
    message = refusal(folder)
    assert "notes.md is binary" in message
    assert "move it out of the folder" in message


def test_a_folder_with_no_document_says_what_it_has():
    message = refusal(write_named("plan", "flow.svg"))
    assert "plan is a folder with no document to review. Left out: flow.svg (not text)." in message


def test_each_file_may_be_saved_in_its_own_way(tmp_path):
    text = "# Café\n\nThe naïve déjà-vu check costs 5 € — or so.\n"
    (tmp_path / "plan").mkdir()
    for form, save in SAVED_AS.items():
        (tmp_path / "plan" / f"{form}.md").write_bytes(save(text))
        (tmp_path / "plan" / f"{form}.yaml").write_bytes(save(text))
    assert list(parted(gathered("plan").text).values()) == [text] * 2 * len(SAVED_AS)


def test_a_named_encoding_holds_for_every_document(tmp_path):
    (tmp_path / "plan").mkdir()
    for name in ("a.md", "b.md"):
        (tmp_path / "plan" / name).write_bytes("# Да\n".encode("koi8-r"))
    design = gathered("plan", encoding="koi8-r")
    assert parted(design.text) == {"a.md": "# Да\n", "b.md": "# Да\n"}


def test_too_much_text_in_all_is_refused_with_the_largest_files():
    files = {"a.md": "word " * 400_000, "b.json": "1234 " * 700_000, "c.md": "x"}
    message = refusal(write_files(Path("plan"), files))
    assert "more than 5 MB" in message
    assert "b.json (3.3 MB), a.md (1.9 MB)" in message
    assert "Name a smaller folder" in message


def test_too_many_lines_in_all_are_refused():
    message = refusal(write_files(Path("plan"), {"a.md": "a\n" * 150_000, "b.md": "b\n" * 60_000}))
    assert "210,000 lines" in message
    assert "a.md (293 KB), b.md" in message


def test_a_huge_tree_is_refused_before_any_of_it_is_read(monkeypatch):
    folder = write_named("tree", *(f"{number}.md" for number in range(501)))
    (folder / "0.md").write_bytes(PNG)
    assert "more than 500 documents" in refusal(folder)
    monkeypatch.setattr(walking, "MOST_ENTRIES", 100)
    assert "more than 100 files and folders" in refusal(folder)


def test_the_notes_stay_short_for_a_large_folder():
    files = [f"{number}.{suffix}" for number in range(50) for suffix in ("md", "svg")]
    assert gathered(write_named("plan", *files)).notes == [
        "Took 50 documents (1 KB) from the folder plan/: "
        "0.md, 1.md, 2.md, 3.md, 4.md, 5.md, 6.md, 7.md and 42 more.",
        "Left out: 0.svg, 1.svg, 10.svg and 47 more (not text).",
    ]


def test_the_command_says_what_it_took_and_sends_nothing_else(review_folder, folder, agent):
    (folder / "prod.env").write_text("TOKEN=hunter2\n")
    result = review_folder(r1=APPROVE)
    assert "Took 3 documents (1 KB) from the folder sending/: design.md, specs/" in result.err
    assert "prod.env (may hold secrets)" in result.err
    assert "hunter2" not in agent.prompts("r1")[0]


@pytest.mark.parametrize("name", ["notes.md", "HEAD:notes.md"])
def test_an_mcp_client_cannot_reach_a_folder_that_is_named_like_a_spec(name):
    write_named("notes.md", "private.json")
    with pytest.raises(InputError):
        check_documents(gather(design_request(name, None, Flags())))
