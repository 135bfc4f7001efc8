"""The invariants of docs/how-a-review-runs.md, over seeded random histories of replies, repairs, rulings and edits.

Each history runs through the real engine, a real agent process and real git. DRAFTHOUSE_TEST_HISTORIES sets how many.
"""

import os
import re
from random import Random

import pytest

from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.audit.verify import verify
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.debate.vocabulary import Decision, Priority, Role
from drafthouse_tui.engine.actions import person, revisions
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Mode, Runner
from drafthouse_tui.engine.start.inheritance import inheritance
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.store.record import Record
from tests.support.generated_replies import SPEC, Writer, sections_of

HISTORIES = int(os.environ.get("DRAFTHOUSE_TEST_HISTORIES", "20"))
STEPS = 24


class History:
    """One file's reviews, beside a model of what was said in them that owes nothing to the product's own rules."""

    def __init__(self, seed, spec, agent):
        self.random = Random(seed)
        self.writer = Writer(self.random)
        self.spec = spec
        self.agent = agent
        self.last_rulings = {}
        """By the words of a point: the decision, the point's priority, and its section's text at the time."""
        spec.write_text(SPEC)
        self.begin()

    def begin(self):
        setup = Setup(reviewers=tuple(AgentCatalog().resolve([self.agent.name])), rounds=6)
        self.record = Record.create(self.spec, setup, inherited=inheritance(self.spec))
        self.review = Review(self.record)
        self.rulings = {}
        self.words_confirmed = {}
        self.choices = {}

    @property
    def state(self):
        return self.record.state

    @property
    def text(self):
        return self.record.spec_at(self.record.steps[-1])

    async def step(self):
        chance = self.random.random()
        if next_turn(self.state) and (chance < 0.6 or not self.state.points):
            await self.take_turn()
        elif not self.state.points or chance > 0.95:
            self.review_again()
        else:
            self.random.choice(
                [self.rule, self.rule, self.rule, self.edit, self.revert, self.reopen]
            )()
        self.check()

    async def take_turn(self):
        turn = next_turn(self.state)
        if turn.role is Role.REVIEWER:
            replies = self.writer.reviewer(self.text, turn.owed, is_first=turn.is_first_review)
        else:
            replies = self.writer.implementer(self.text, turn.owed)
        for prompt in self.agent.folder.glob("*.prompt"):
            prompt.unlink()
        self.agent.says(**{f"{turn.role[0]}{turn.round}": [reply.text for reply in replies]})
        runner = Runner(self.review, lambda notice: None, Mode.PAUSED)
        runner.step()
        await runner.run()
        step = self.record.steps[-1]
        if step.kind is StepKind.TURN:
            self.check_turn([entry.event for entry in step.entries if not entry.warning], replies)

    def check_turn(self, events, replies):
        raised = [event for event in events if isinstance(event, ev.Raised)]
        for reply in replies[: len(self.agent.calls)]:
            for finding in reply.findings:
                ranks = [event.priority.rank for event in raised if finding.body in event.body]
                # With no title, under a verdict that keeps a point open, it is a part of that verdict.
                ranks += [
                    self.state.points[event.id].priority.rank
                    for event in events
                    if isinstance(event, ev.Confirmation | ev.Escalated | ev.QuestionAdded)
                    and finding.body in event.model_dump_json()
                    and not self.state.points[event.id].status.finished
                ]
                assert ranks, "a finding was lost"
                assert max(ranks) >= Priority(finding.priority).rank, "a finding was lowered"
            for question in reply.questions:
                waiting = [
                    entry.event for point in self.state.needing_person for entry in point.thread
                ]
                assert any(question in event.model_dump_json() for event in waiting), (
                    "a question was dropped"
                )
        for event in events:
            if isinstance(event, ev.Raised):
                self.check_against_rulings(self.state.points[event.id])
            elif isinstance(event, ev.FixAttempt) and event.proven:
                self.choices.setdefault(event.id, []).extend(event.decides)
            elif isinstance(event, ev.Confirmation):
                self.words_confirmed[event.id] = self.words_of_fixes(event.id)

    def check_against_rulings(self, point):
        decision, priority, section = self.last_rulings.get(words_of(point), (None, None, None))
        is_true_repeat = (
            decision and point.priority.rank <= priority.rank and section == self.section_of(point)
        )
        if point.status.finished:
            assert is_true_repeat, "a ruling closed a point that is no true repeat"
            assert decision is not Decision.FIX, "an older ruling won"
        elif is_true_repeat and point.raised.grounded and not self.has_been_fixed(point):
            assert point.ruled_fix or point.resembles, "a ruling was forgotten"

    def has_been_fixed(self, point):
        return any(
            words_of(p) == words_of(point) and p.status == "resolved"
            for p in self.state.points.values()
        )

    def words_of_fixes(self, point_id):
        """The invented words in the text that this point's fixes wrote, or that its fix relies on."""
        last = self.state.points[point_id].last_fix
        owners = {point_id, *(last.relies_on if last else ())}
        ours = set()
        for change in self.state.changes.values():
            for edit in change.edits:
                written = invented(edit.new) - invented(edit.old)
                is_ours = change in self.state.kept_fixes and change.id in owners
                ours = ours | written if is_ours else ours - written
        return ours & invented(self.text)

    def section_of(self, point):
        return sections_of(self.text).get(point.raised.location[1:], self.text).strip()

    def any_point(self):
        return self.random.choice(self.state.needing_person or list(self.state.points.values()))

    def rule(self):
        point = self.any_point()
        decision = self.random.choice(list(Decision))
        person.rule(self.record, [point.id], decision)
        self.rulings[point.id] = decision
        self.choices.pop(point.id, None)
        self.last_rulings[words_of(point)] = (decision, point.priority, self.section_of(point))

    def reopen(self):
        point = self.any_point()
        if point.status.finished:
            person.reopen(self.record, point.id)
            if self.rulings.get(point.id) is not Decision.FIX and point.status in (
                "dismissed",
                "deferred",
            ):
                self.rulings.pop(point.id, None)
                self.last_rulings.pop(words_of(point), None)

    def edit(self):
        _, old, new = self.writer.change(self.text)
        revisions.edit(self.record, self.text, self.text.replace(old, new, 1))
        # An author may amend a fix, so long as they leave some of it.
        for point_id, words in self.words_confirmed.items():
            self.words_confirmed[point_id] = (words & invented(self.text)) or words

    def revert(self):
        point = self.random.choice(list(self.state.points.values()))
        try:
            revisions.overrule(self.record, point.id)
        except InputError:
            return
        self.rulings.pop(point.id, None)
        self.choices.pop(point.id, None)
        self.last_rulings.pop(words_of(point), None)

    def review_again(self):
        if self.random.random() < 0.5:
            self.spec.write_text(self.text)
        self.finish()
        self.begin()

    def check(self):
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
        self.review.close()
        assert Record.open(self.record.folder, write=False).state.points == self.state.points


def words_of(point):
    return point.title, point.raised.body, point.raised.location, point.raised.quotes


def invented(text):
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
