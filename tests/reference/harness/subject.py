"""A rule to test, and one run of it."""

from dataclasses import dataclass, field

from interpreter.moment import Event
from interpreter.syntax import SECOND, Term

NO_LIMIT = 2**24
PLAIN = Term("rule")

# A pattern names a run-time value by one of these letters and a number, such as D3. Each run draws it from its range.
SETTINGS = {
    "D": range(1, 7),  # a duration, in seconds
    "K": range(0, 4),  # a threshold
    "N": range(1, 4),  # a count
    "Z": range(0, 3),  # a minimum that may be zero
    "M": range(3, 6),  # a maximum
    "L": range(56, 68),  # a maximum near the most positions that a shared run has
}


@dataclass(frozen=True)
class Subject:
    """All that is fixed when the rule is compiled."""

    pattern: Term
    policy: str = "default"
    hears_failures: bool = True
    in_any_engine: bool = False
    methods: Term = PLAIN  # such as rule.end_after(N1).report_every(D2)

    def whole(self) -> Term:
        return Term("", (self.pattern, self.methods))

    def setting_names(self) -> list[str]:
        return sorted({term.op for term in self.whole().walk() if term.op[:1] in SETTINGS})


@dataclass(frozen=True)
class Run:
    subject: Subject
    stream: tuple[Event | int, ...]  # a number is a time that the clock advances to
    settings: dict[str, int] = field(default_factory=dict)
    limit: int = NO_LIMIT
    end: int = 1000 * SECOND  # the clock advances to this after the stream

    def pattern(self) -> Term:
        return self._with_values(self.subject.pattern)

    def methods(self) -> Term:
        return self._with_values(self.subject.methods)

    def _with_values(self, term: Term) -> Term:
        return term.substitute({name: f"{value}s" if name[0] == "D" else str(value) for name, value in self.settings.items()})

    def inputs(self) -> tuple[Event | int, ...]:
        return (*self.stream, self.end)


def time_of(item: Event | int) -> int:
    return item if isinstance(item, int) else item.time
