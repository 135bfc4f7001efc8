"""The result is honest about each way in which a review can end, and about what is left."""

from dataclasses import replace

from drafthouse_tui.engine.hooks import ending_alert
from drafthouse_tui.store.source import open_source
from drafthouse_tui.views.result import Topic, result_of
from tests.support.debates import CONFIRMED_FIX, RESOLVE
from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import REFUNDS, TIMEOUT

ONE_FLAGGED = {"r1": point() + REFUNDS, "i1": fix() + escalate("R1-02"), "r2": RESOLVE}


def state_in(folder):
    with open_source(folder) as source:
        return source.state


def result_in(folder):
    return result_of(state_in(folder), has_stopped=True, has_own_file=True)


def items_on(topic, result):
    return next(part.items for part in result.parts if part.topic is topic)


def test_none_remains_is_said_when_none_does(review):
    assert review(**CONFIRMED_FIX).json["reason"] == "1 point raised, and none remains."


def test_every_client_names_a_deferred_point(review, cli):
    folder = review(**ONE_FLAGGED).folder
    cli("decide", "last", "R1-02", "--defer")
    resumed = cli("resume", "last", "--json")
    assert (resumed.code, resumed.outcome) == (0, "clean")
    texts = [
        resumed.json["reason"],
        resumed.file("summary.md"),
        resumed.events("review_stopped")[-1]["reason"],
        ending_alert(state_in(folder)).message,
        cli("show", "last").out,
        cli("export", "last", "--format", "sarif").out,
    ]
    for text in texts:
        assert "Nothing blocks. Deferred: R1-02." in text.replace("\\", "")
        assert "none remains" not in text
    for form in ("md", "html"):
        record = cli("export", "last", "--format", form).out
        assert "Nothing blocks, but 1 point is deferred." in record
        assert "R1-02" in record.partition("Deferred")[2]
    assert cli("verify", "last").code == 0


def test_a_deferral_from_an_earlier_review_is_still_a_deferral(review, cli):
    review(r1=point(), i1=escalate())
    cli("decide", "last", "R1-01", "--defer")
    again = review()
    assert again.json["reason"] == "Nothing blocks. Deferred: R1-01."
    (item,) = items_on(Topic.DEFERRED, result_in(again.folder))
    assert item.detail.startswith("Deferred, as R1-01 of review ")


def test_a_low_point_that_is_still_open_is_named(review):
    ran = review(r1=TIMEOUT, i1=escalate())
    assert ran.json["reason"] == "Nothing blocks. Unfinished, but below MEDIUM: R1-01."
    result = result_in(ran.folder)
    assert result.reason == "Nothing blocks, but 1 point is still open."
    assert [(part.topic, part.note) for part in result.parts] == [(Topic.OPEN, "not blocking")]


def test_a_cap_is_named_and_its_fix_is_not_passed_off_as_confirmed(review):
    ran = review("--rounds", "1", r1=point(), i1=fix(), r2=answer("R1-01", "CONTESTED"))
    result = result_in(ran.folder)
    assert result.headline == "Unresolved"
    assert result.reason.endswith("It stopped at its cap of 1 round.")
    assert [(share.word, share.number) for share in result.shares] == [("open", 1)]
    assert [item.caveat for item in items_on(Topic.CHANGED, result)] == ["not confirmed"]


def test_a_confirmed_fix_stays_confirmed_when_its_point_is_dismissed(review, cli):
    folder = review(**CONFIRMED_FIX).folder
    cli("decide", "last", "R1-01", "--dismiss")
    assert [item.caveat for item in items_on(Topic.CHANGED, result_in(folder))] == [""]
    assert "Not confirmed" not in cli("apply", "last", "--patch").err


def test_a_contested_fix_is_not_confirmed_by_a_dismissal(review, cli):
    folder = review("--rounds", 1, r1=point(), i1=fix(), r2=answer("R1-01", "CONTESTED")).folder
    cli("decide", "last", "R1-01", "--dismiss")
    [item] = items_on(Topic.CHANGED, result_in(folder))
    assert item.caveat == "not confirmed"


def test_a_fix_names_every_section_that_it_changed(review):
    second_edit = "<find>handled later</find>\n<replace>made at once</replace>\n"
    folder = review(r1=point(), i1=fix() + second_edit, r2=RESOLVE).folder
    [item] = items_on(Topic.CHANGED, result_in(folder))
    assert item.section == "1 Flow"
    assert item.detail == "Also changes: 2 Refunds"


def test_a_spent_budget_is_named(review):
    state = state_in(review(r1=point(), i1="").folder)
    state = replace(state, settings=replace(state.settings, budget_usd=0))
    result = result_of(state, has_stopped=True, has_own_file=True)
    assert result.headline == "Incomplete"
    assert "Resume with a higher --budget." in result.reason


def test_the_rules_say_that_no_model_read_the_spec(cli, spec):
    result = result_in(cli("review", spec, "--reviewer", "rules", "--json").folder)
    assert result.cautions[0].startswith("No model read this spec")


def test_a_withdrawn_point_is_only_counted(review):
    ran = review(r1=point(), i1=answer("R1-01", "REJECTED"), r2=answer("R1-01", "ACCEPTED"))
    result = result_in(ran.folder)
    assert [(share.word, share.number) for share in result.shares] == [("withdrawn", 1)]
    assert result.parts == ()


def test_a_ruling_is_given_in_its_own_words(review, cli):
    folder = review(**ONE_FLAGGED).folder
    cli("decide", "last", "R1-02", "--option", "2")
    (item,) = items_on(Topic.DECIDED_BY_YOU, result_in(folder))
    assert item.detail == "Fix it: Hold for review"
