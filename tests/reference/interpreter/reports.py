"""A rule with a cooldown and reports."""

from dataclasses import dataclass, field

from .calendar import next_after
from .rule import Ending, Rule
from .settings import Settings
from .syntax import Term


@dataclass
class File:
    held: list[Ending] = field(default_factory=list)
    made: int = 0


class ReportingRule(Rule):
    def __init__(self, pattern: Term, policy: str, limit: int, settings: Settings) -> None:
        super().__init__(pattern, policy, limit)
        self.settings = settings
        self.warn_at = next((step.op for step in settings.terms("warn_at")), "")
        self.cooled: dict[str, int] = {}
        self.files: dict[str, File] = {}  # in the order of the first match that each holds

    def live_keys(self) -> set[str]:
        remembers = self.settings.has("report_at_most")
        return super().live_keys() | {key for key, file in self.files.items() if file.held or remembers}

    def _matched(self, match: Ending) -> None:
        key, now = match.key, self.world.now
        acted_on = now >= self.cooled.get(key, now)
        if acted_on:
            super()._matched(match)
        if acted_on and (cooldown := self.settings.span("cooldown")):
            self.cooled[key] = next_after(cooldown, now)
            self.world.alarms.add(self.cooled[key])
        if not self.settings.has("report"):
            return
        if not self.files.setdefault(key, File()).held:
            self.files[key] = self.files.pop(key)
        self.files[key].held.append(match)
        if delay := self.settings.span("report_every"):
            self.world.alarms.add(next_after(delay, now))
        if acted_on and self._is_due(self.files[key]):
            self._report(key, final=False)

    def _instant(self) -> None:
        super()._instant()
        for key, file in self.files.items():
            if self.world.now >= self.cooled.get(key, self.world.now) and self._is_due(file):
                self._report(key, final=False)

    def _is_due(self, file: File) -> bool:
        settings = self.settings
        if not file.held or file.made == settings.count("report_at_most"):
            return False
        if not settings.has("report_every"):
            return not settings.has("report_at_end") or settings.has("report_at_most", "cooldown")
        count, delay = settings.count("report_every"), settings.span("report_every")
        return bool(count and len(file.held) >= count or delay and self.world.now >= next_after(delay, file.held[0].time))

    def _close(self, key: str) -> None:
        file = self.files[key]
        if file.held and (self.settings.has("report_at_end") or file.made != self.settings.count("report_at_most")):
            self._report(key, final=True)

    def _report(self, key: str, final: bool) -> None:
        file = self.files[key]
        figures = (("count", len(file.held)), ("final", int(final)))
        self.endings.append(Ending("report", self.world.now, key, [], figures))
        self.endings += [file.held[0]._replace(outcome="first"), file.held[-1]._replace(outcome="last")]
        file.held, file.made = [], file.made + 1
