"""The invariants of docs/how-a-review-runs.md hold over seeded random histories.

A history is made of replies, repairs, rulings and edits. Each one runs through the real engine, a
real agent process and real git. DRAFTHOUSE_TEST_HISTORIES sets how many there are.
"""

import os
import re
from dataclasses import replace
from random import Random
from typing import NamedTuple

import pytest

from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.audit.verify import verify
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.rulings import rulings_to_take_back
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.debate.vocabulary import Decision, Priority, Role
from drafthouse_tui.engine.actions import person, revisions
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Mode, Runner
from drafthouse_tui.engine.start.inheritance import inheritance
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.store.record import Record
from tests.support.generated_replies import SPEC, Writer, sections_of

HISTORIES = int(os.environ.get("DRAFTHOUSE_TEST_HISTORIES", "20"))
STEPS = 24


class LastRuling(NamedTuple):
    """Holds a decision, with the point's priority and its section's text at the time."""

    decision: Decision
    priority: Priority
    section: str


class BeforeRuling(NamedTuple):
    """Holds a point and the model's parts, as they were just before a ruling on that point."""

    point: Point
    rulings: dict
    choices: dict
    last_rulings: dict


class History:
    """Runs one file's reviews, and keeps its own model of what was said in them.

    The model owes nothing to the product's rules, so that it can be checked against them.
    """

    def __init__(self, seed, spec, agent):
        self.random = Random(seed)
        self.writer = Writer(self.random)
        self.spec = spec
        self.agent = agent
        # These outlast a review, so their key is `words_of` the point and not its id.
        self.last_rulings = {}
        self.words_taken_back = []
        spec.write_text(SPEC)
        self.begin()

    def begin(self):
        """Start a new review of the file, which inherits from the earlier ones."""
        setup = Setup(reviewers=tuple(AgentCatalog().resolve([self.agent.name])), rounds=6)
        self.record = Record.create(
            Design.of_file(self.spec),
            setup,
            inherited=inheritance(Design.of_file(self.spec)).events,
        )
        self.review = Review(self.record)
        self.rulings = {}
        self.words_confirmed = {}
        self.choices = {}
        # The model as it was before each ruling that nothing but rulings has followed.
        self.before_rulings = []

    @property
    def state(self):
        """Return the product's state of the current review."""
        return self.record.state

    @property
    def text(self):
        """Return the working copy as of the latest step."""
        return self.record.spec_at(self.record.steps[-1])

    async def step(self):
        """Take a turn, act as the person or start another review, by chance. Then check."""
        chance = self.random.random()
        if next_turn(self.state) and (chance < 0.6 or not self.state.points):
            await self.take_turn()
            self.before_rulings = []
        elif not self.state.points or chance > 0.95:
            self.review_again()
        elif self.before_rulings and self.random.random() < 0.4:
            self.take_back()
        else:
            actions = [self.rule, self.rule, self.rule, self.edit, self.revert, self.reopen]
            act = self.random.choice(actions)
            act()
            if act != self.rule:
                self.before_rulings = []
        self.check()

    async def take_turn(self):
        """Script the turn that is due with generated replies, run it, and check what it did."""
        turn = next_turn(self.state)
        if turn.role is Role.REVIEWER:
            replies = self.writer.reviewer(self.text, turn.owed, is_first=turn.is_first_review)
        else:
            replies = self.writer.implementer(self.text, turn.owed)
        for prompt in self.agent.folder.glob("*.prompt"):
            prompt.unlink()
        turn_name = f"{turn.role[0]}{turn.round}"
        self.agent.says(**{turn_name: [reply.text for reply in replies]})
        runner = Runner(self.review, lambda notice: None, Mode.PAUSED)
        runner.step()
        await runner.run()
        step = self.record.steps[-1]
        prompts = self.agent.prompts(turn_name)
        assert not any(words in prompt for prompt in prompts for words in self.words_taken_back), (
            "a ruling that was taken back reached a prompt"
        )
        if step.kind is StepKind.TURN:
            assert not rulings_to_take_back(self.state), "a turn's rulings can be taken back"
            self.check_turn([entry.event for entry in step.entries if not entry.warning], replies)

    def check_turn(self, events, replies):
        """Check that the turn kept all that its replies said, and add its events to the model."""
        for reply in replies[: len(self.agent.calls)]:
            for finding in reply.findings:
                self.check_finding(finding, events)
            for question in reply.questions:
                self.check_question(question)
        for event in events:
            if isinstance(event, ev.Raised):
                self.check_against_rulings(self.state.points[event.id])
            elif isinstance(event, ev.FixAttempt) and event.proven:
                self.choices.setdefault(event.id, []).extend(event.decides)
            elif isinstance(event, ev.Confirmation):
                self.words_confirmed[event.id] = self.words_of_fixes(event.id)

    def check_finding(self, finding, events):
        """Check that some point holds a finding, at its priority or higher."""
        ranks = []
        for event in events:
            if isinstance(event, ev.Raised) and finding.body in event.body:
                ranks.append(event.priority.rank)
            elif isinstance(event, ev.Confirmation | ev.Escalated | ev.QuestionAdded):
                # With no title, under a verdict that keeps a point open, it is a part of
                # that verdict.
                point = self.state.points[event.id]
                if finding.body in event.model_dump_json() and not point.status.finished:
                    ranks.append(point.priority.rank)
        assert ranks, "a finding was lost"
        assert max(ranks) >= Priority(finding.priority).rank, "a finding was lowered"

    def check_question(self, question):
        """Check that a question is in the thread of a point that waits for the person."""
        waiting = []
        for point in self.state.needing_person:
            waiting += [entry.event.model_dump_json() for entry in point.thread]
        assert any(question in event for event in waiting), "a question was dropped"

    def check_against_rulings(self, point):
        """Check that an earlier ruling closes a new point only if that is a true repeat."""
        ruling = self.last_rulings.get(words_of(point))
        is_true_repeat = (
            ruling is not None
            and point.priority.rank <= ruling.priority.rank
            and ruling.section == self.section_of(point)
        )
        if point.status.finished:
            assert is_true_repeat, "a ruling closed a point that is no true repeat"
            assert ruling.decision is not Decision.FIX, "an older ruling won"
        elif is_true_repeat and point.raised.grounded and not self.has_been_fixed(point):
            assert point.ruled_fix or point.resembles, "a ruling was forgotten"

    def has_been_fixed(self, point):
        """Say whether this review has resolved a point with the same words."""
        resolved = [other for other in self.state.points.values() if other.status == "resolved"]
        return any(words_of(other) == words_of(point) for other in resolved)

    def words_of_fixes(self, point_id):
        """Return the invented words in the text that a point's fixes wrote or rely on."""
        last = self.state.points[point_id].last_fix
        owners = {point_id}
        if last:
            owners.update(last.relies_on)
        ours = set()
        for change in self.state.changes.values():
            for edit in change.edits:
                written = invented(edit.new) - invented(edit.old)
                if change in self.state.kept_fixes and change.id in owners:
                    ours |= written
                else:
                    ours -= written
        return ours & invented(self.text)

    def section_of(self, point):
        """Return the text of the section that a point names, or the whole text if it has gone."""
        return sections_of(self.text).get(point.raised.location[1:], self.text).strip()

    def any_point(self):
        """Pick a point that needs the person, or any point if none does."""
        return self.random.choice(self.state.needing_person or list(self.state.points.values()))

    def rule(self):
        """Make a random ruling on some point."""
        point = self.any_point()
        decision = self.random.choice(list(Decision))
        self.before_rulings.append(
            BeforeRuling(point, dict(self.rulings), dict(self.choices), dict(self.last_rulings))
        )
        person.rule(self.record, [point.id], decision, f"{self.writer.word('Reason')}.")
        self.rulings[point.id] = decision
        self.choices.pop(point.id, None)
        self.last_rulings[words_of(point)] = LastRuling(
            decision, point.priority, self.section_of(point)
        )

    def take_back(self):
        """Take back the last ruling, and check that its point is as it was."""
        before = self.before_rulings.pop()
        self.words_taken_back.append(self.state.points[before.point.id].ruling.text)
        person.take_back(self.record)
        self.rulings = before.rulings
        self.choices = before.choices
        self.last_rulings = before.last_rulings
        now = self.state.points[before.point.id]
        assert now.standing_thread == before.point.standing_thread
        assert replace(before.point, thread=now.thread, taken_back=now.taken_back) == now

    def reopen(self):
        """Reopen some point if it is finished, which withdraws a dismissal or a deferral."""
        point = self.any_point()
        if point.status.finished:
            person.reopen(self.record, point.id)
            was_ruled_out = point.status in ("dismissed", "deferred")
            if was_ruled_out and self.rulings.get(point.id) is not Decision.FIX:
                self.rulings.pop(point.id, None)
                self.last_rulings.pop(words_of(point), None)

    def edit(self):
        """Change some words of the text, as the person."""
        _, old, new = self.writer.change(self.text)
        revisions.edit(self.record, self.text, self.text.replace(old, new, 1))
        # An author may amend a fix, so long as they leave some of it.
        for point_id, words in self.words_confirmed.items():
            remaining = words & invented(self.text)
            if remaining:
                self.words_confirmed[point_id] = remaining

    def revert(self):
        """Overrule what was done about some point, if the product allows it."""
        point = self.random.choice(list(self.state.points.values()))
        try:
            revisions.overrule(self.record, point.id)
        except InputError:
            return
        self.rulings.pop(point.id, None)
        self.choices.pop(point.id, None)
        self.last_rulings.pop(words_of(point), None)

    def review_again(self):
        """End this review and start another, half of the time on the revised text."""
        if self.random.random() < 0.5:
            self.spec.write_text(self.text)
        self.finish()
        self.begin()

    def check(self):
        """Check what must hold of every point after every step."""
        is_clean = standing(self.state).outcome == "clean"
        for point in self.state.points.values():
            ruling = self.rulings.get(point.id)
            if point.status == "resolved":
                assert point.last_fix.proven, "a point is resolved with no change to the text"
                assert self.words_confirmed[point.id] <= invented(self.text), (
                    "a point is resolved, and its fix has gone"
                )
                declared = {choice.text for choice in point.choices}
                assert declared >= set(self.choices.get(point.id, [])), "a choice went unlisted"
            elif point.flag_cause in ("fix_gone", "fix_taken_back"):
                self.choices.pop(point.id, None)
            if ruling is Decision.FIX:
                assert point.status == "resolved" or not (is_clean or point.status.finished), (
                    "a fix ruling gave way"
                )
            elif ruling:
                assert point.status in ("dismissed", "deferred"), "a ruling was overturned"
            if is_clean:
                assert point.status.finished or point.priority is Priority.LOW

    def finish(self):
        """Close the review, and check that its record reopens with the same points."""
        self.review.close()
        assert Record.open(self.record.folder, write=False).state.points == self.state.points


def words_of(point):
    """Return what makes two points the same, whatever their ids."""
    return point.title, point.raised.body, point.raised.location, point.raised.quotes


def invented(text):
    """Return the unique words that generated edits have put into a text."""
    return set(re.findall(r"wrote\d+", text))


@pytest.mark.parametrize("seed", range(HISTORIES))
async def test_the_invariants_hold_after_every_step(spec, agent, seed):
    history = History(seed, spec, agent)
    try:
        for _ in range(STEPS):
            await history.step()
    finally:
        history.finish()
    if seed % 5 == 0:
        assert verify(history.record.folder).problems == ()
