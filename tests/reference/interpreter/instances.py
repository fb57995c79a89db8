"""A rule whose instances start and end."""

from dataclasses import dataclass

from .calendar import is_on, next_after, next_multiple
from .conditions import fits, just_before, view_contents
from .moment import BROADCAST_TYPE, Event, Moment
from .reports import ReportingRule
from .rule import Ending
from .running import Result
from .settings import Settings
from .syntax import SECOND, Term, is_step
from .views import departures


@dataclass
class Instance:
    started: int
    matches: int = 0


def own_types(term: Term) -> set[str]:
    """The event types that a rule takes under its key, which leaves out those that only tables take."""
    if term.op == ".by":
        return set()
    return {term.op[0]} if is_step(term) else {kind for part in term.args for kind in own_types(part)}


class LivingRule(ReportingRule):
    def __init__(self, pattern: Term, policy: str, limit: int, settings: Settings) -> None:
        super().__init__(pattern, policy, limit, settings)
        self.instances: dict[str, Instance] = {}  # oldest first
        self.starting_types = own_types(Term("", (pattern, *settings.terms("end_when_empty"))))

    def live_keys(self) -> set[str]:
        settings = self.settings
        enrols = settings.has("start_on", "max_instances", "on_end") or settings.span("end_after")
        counts = settings.count("end_after")
        return super().live_keys() | {key for key, each in self.instances.items() if enrols or counts and each.matches}

    def _event(self, event: Event) -> None:
        self._set_alarms(event)
        ends = self._fits("end_on", event)
        if not self._is_on():
            self.world.outside_instances.add(event.number)
        elif event.type == BROADCAST_TYPE:
            super()._event(event)
            self._end_marked({}, "end_event" if ends else None)
        else:
            is_chosen = self._fits("start_on", event)
            if is_chosen and ends and event.key in self.instances:
                self._end([event.key], "end_event")
                self.world.outside_instances.remove(event.number)
            starts = is_chosen if self.settings.has("start_on") else event.type in self.starting_types
            if starts and event.key not in self.instances and len(self.instances) != self.settings.count("max_instances"):
                self.instances[event.key] = Instance(event.time)
            if event.key not in self.instances:
                self.world.outside_instances.add(event.number)
                return
            super()._event(event)
            self._end_marked({event.key: "end_event"} if ends and not is_chosen else {})

    def _instant(self) -> None:
        super()._instant()
        now, lifespan = self.world.now, self.settings.span("end_after")
        marks = {key: "time_up" for key, each in self.instances.items() if lifespan and now >= next_after(lifespan, each.started)}
        marks |= {key: "view_emptied" for key in self.instances if self._has_emptied(Moment(self.world, key))}
        is_cut = any(next_after(cut, now - 1) == now for cut in self.settings.terms("end_at"))
        self._end_marked(marks, "time_up" if is_cut else None if self._is_on() else "period_over")

    def _matched(self, match: Ending) -> None:
        self.instances[match.key].matches += 1
        if self.instances[match.key].matches == self.settings.count("end_after"):
            self.spent.add(match.key)
        super()._matched(match)

    def _set_alarms(self, event: Event) -> None:
        for method, term in self.settings.calls:
            self.world.alarms |= departures(term, event)
            if method == "during":
                self.world.alarms.add(next_multiple(term.args[0], event.time))
            elif method in ("end_at", "end_after") and not term.op.isdigit():
                self.world.alarms.add(next_after(term, event.time))

    def _is_on(self) -> bool:
        return all(is_on(period, self.world.now) for period in self.settings.terms("during"))

    def _fits(self, method: str, event: Event) -> bool:
        return any(fits(step, event, [], Moment(self.world, event.key)) for step in self.settings.terms(method))

    def _has_emptied(self, moment: Moment) -> bool:
        views = self.settings.terms("end_when_empty")
        return any(view_contents(view, just_before(moment)) and not view_contents(view, moment) for view in views)

    def _end_marked(self, marks: dict[str, str], of_all: str | None = None) -> None:
        marks |= dict.fromkeys(self.spent, "enough_matches")
        self.spent = set()
        for key in [key for key in self.instances if key in marks]:
            self._end([key], marks[key])
        if of_all:
            self._end(list(self.instances), of_all)

    def _end(self, keys: list[str], cause: str) -> None:
        for attempt in self._oldest_first():
            if attempt.key in keys:
                self._settle(attempt, Result(failure="ended"))
        for key in [key for key in self.files if key in keys]:
            self._close(key)
        for key in keys:
            instance, file = self.instances.pop(key), self.files.pop(key, None)
            figures = (("started", instance.started // SECOND), ("matches", instance.matches), ("unreported", len(file.held) if file else 0))
            if self.settings.has("on_end"):
                self.endings.append(Ending(cause, self.world.now, key, [], figures))
            self.cooled.pop(key, None)
            self.world.outside_instances |= {event.number for event in self.world.history if event.key == key}
