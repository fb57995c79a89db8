"""Random lifecycles, reports and warnings for a pattern."""

from collections.abc import Callable, Iterable

from interpreter.syntax import Term

from .expressions import Expressions


def random_methods(make: Expressions, pattern: Term, names: Iterable[str]) -> str:
    def some(*options: Callable[[], str]) -> str:
        return "".join(option() for option in options if make.chance(0.35))

    def step(types: str) -> str:
        name = f"{make.random.choice(types)}{next(make.numbers)}"
        return f"{name}.where({name}[v] {make.relation()} {make.setting('K')})"

    text = "rule"
    if make.chance(0.75):
        text += some(
            lambda: f".start_on({step('abd')})",
            lambda: f".end_on({step('abde')})",
            lambda: f".end_after({make.setting('N')})",
            lambda: f".end_after({make.clock_span()})",
            lambda: f".end_at(ticks({make.setting('D')}))",
            lambda: f".end_when_empty({make.viewed_events()}.{make.random.choice(('last', 'batch'))}({make.clock_span()}))",
            lambda: f".during({make.period()})",
            lambda: f".max_instances({make.setting('N')})",
            lambda: ".on_end()",
        )
    if make.chance(0.6):
        text += ".report()" + some(
            lambda: f".report_every({make.setting('N')})",
            lambda: f".report_every({make.clock_span()})",
            lambda: f".report_at_most({make.setting('N')})",
            lambda: ".report_at_end()",
        )
    text += some(lambda: f".cooldown({make.clock_span()})")

    while pattern.op in (".within", ".unless"):
        pattern = pattern.args[0]
    later = [name for name in names if pattern.op == "sequence" and not pattern.args[0].uses(name)]
    return text + (f".warn_at({make.random.choice(later)})" if later and make.chance(0.5) else "")
