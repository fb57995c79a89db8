"""Random conditions, durations and views, as text."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from itertools import count
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Arity(Enum):
    ONE = auto()
    OPTIONAL = auto()
    MANY = auto()


Names = Mapping[str, Arity]


class Expressions:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.numbers = count(1)
        self.has_views = random.random() < 0.3

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one_of(self, *options: tuple[float, Callable[[], T]]) -> T:
        """Takes the weight of each option, which is 0 where it would not be legal."""
        weights, makers = zip(*options)
        made: T = self.random.choices(makers, weights)[0]()
        return made

    def setting(self, letter: str) -> str:
        return f"{letter}{next(self.numbers)}"

    def relation(self) -> str:
        return self.random.choice(("==", "==", "!=", "<", "<=", ">", ">="))

    def clock_span(self) -> str:
        return f"ticks({self.setting('D')})" if self.chance(0.15) else self.setting("D")

    def period(self) -> str:
        return f"odd({self.setting('D')})"

    def duration(self, names: Names, in_round: bool) -> str:
        def seconds(value: str) -> str:
            # A span of nothing is 1 ns, and a second of such rounds would be a billion of them.
            return f"({value} * {value} + 1) * 1s" if in_round else f"{value} * 1s"

        return self.one_of(
            (5, self.clock_span),
            (0.2, lambda: f"if_else({self.period()}, {self.setting('D')}, {self.setting('D')})"),
            (bool(names), lambda: seconds(f"value_or({self.read(names)}, 2)")),
            (0.4 * (Arity.ONE in names.values()), lambda: f"callable({seconds(self.certain_read(names))})"),
        )

    def certain_read(self, names: Names) -> str:
        return f"{self.random.choice([name for name, arity in names.items() if arity is Arity.ONE])}[v]"

    def read(self, names: Names) -> str:
        name = self.random.choice(list(names))
        if names[name] is not Arity.MANY and self.chance(0.85):
            return f"{name}[v]"
        fold = self.random.choice(("count", "sum", "min", "max", "first", "last"))
        return f"count({name})" if fold == "count" else f"{fold}({name}[v])"

    def condition(self, own: str, names: Names, has_previous: bool) -> str:
        def comparison() -> str:
            sides = [f"{own}[v]", operand()]
            self.random.shuffle(sides)
            return f" {self.relation()} ".join(sides)

        def operand() -> str:
            return self.one_of(
                (3, lambda: self.setting("K")),
                (5 * bool(names), lambda: self.read(names)),
                (3 * has_previous, lambda: "previous[v]"),
                (4 * self.has_views, lambda: self.aggregate(self.view(tests_event=True))),
                (bool(names), lambda: f"({self.read(names)} {self.random.choice('+-*/')} {self.setting('K')})"),
                (0.5 * bool(names), lambda: f"value_or({self.read(names)}, {self.setting('K')})"),
            )

        def compound() -> str:
            return self.one_of(
                (8, comparison),
                (2, lambda: f"({compound()}) {self.random.choice(('&&', '||'))} ({compound()})"),
                (1, lambda: f"!({compound()})"),
                (0.7, lambda: f"{self.period()} {self.random.choice(('&&', '||'))} ({compound()})"),
                (0.5 * bool(names), lambda: f"exists({self.random.choice(list(names))})"),
                (0.5 * bool(names), lambda: f"{self.read(names)} {self.relation()} {self.setting('K')}"),
            )

        return self.one_of(
            (12, compound),
            (0.5, lambda: f"callable({own}[v] {self.relation()} {self.setting('K')})"),
            (Arity.ONE in names.values(), lambda: f"callable({own}[v] {self.relation()} {self.certain_read(names)})"),
        )

    def viewed_events(self) -> str:
        steps = self.random.sample("abc", self.random.choice((1, 1, 2)))
        filtered = (f"{s}.where({s}[v] >= {self.setting('K')})" if self.chance(0.3) else s for s in steps)
        return f"view({', '.join(filtered)})"

    def view(self, tests_event: bool) -> str:
        window = self.one_of(
            (4, lambda: f".last({self.clock_span()})"),
            (2, lambda: f".last({self.setting('N')})"),
            (1, lambda: ".latest()"),
            (2, lambda: f".batch({self.clock_span()})"),
        )
        if tests_event:
            window += self.random.choice(("", "", "", ".by()", ".by(v)", ".by(key, v)"))
            window += self.random.choice(("", ".earlier()"))
        return self.viewed_events() + window

    def aggregate(self, view: str) -> str:
        name = self.random.choice(("count", "count", "sum", "min", "max", "first", "last", "mean", "distinct_count"))
        return f"{view}.count()" if name == "count" else f"{view}.{name}(v)"

    def state(self) -> str:
        def aggregate() -> str:
            return self.aggregate(self.view(tests_event=False))

        return f"{aggregate()} {self.relation()} {aggregate() if self.chance(0.2) else self.setting('K')}"
