"""Calls the person back to a review that needs them or has ended."""

from collections.abc import Iterable
from dataclasses import dataclass

from drafthouse_tui.config.files import Config
from drafthouse_tui.engine.hooks import alert_for, run_hook
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.terminal import Terminal


@dataclass
class Alerts:
    """Notifies through the terminal and runs the hook, as far as the config asks for either."""

    review_id: str
    config: Config
    terminal: Terminal
    jobs: Jobs

    def announce(self, step: Step) -> None:
        """Alert the person to a step that this process made, if it calls for that."""
        alert = alert_for(step)
        if alert is None:
            return
        if self.config.notify:
            self.terminal.call_person(alert.message)
        if self.config.hook:
            self.jobs.start(run_hook(self.config.hook, alert, self.review_id, step.state), "hook")

    def announce_from_elsewhere(self, newest_first: Iterable[Step]) -> None:
        """Give the latest alert among another process's steps. The hook is left to that process."""
        if not self.config.notify:
            return
        for step in newest_first:
            if alert := alert_for(step):
                self.terminal.call_person(alert.message)
                return
