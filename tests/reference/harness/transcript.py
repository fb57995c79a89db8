"""What happened in a run, as lines that read like those of cases.txt."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from interpreter.syntax import SECOND, Term, is_step


def seconds(time: int) -> str:
    return f"{Decimal(time) / SECOND:f}"


def ending_line(outcome: str, time: int, key: str, bound: Iterable[tuple[str, int]]) -> str:
    numbers: dict[str, list[str]] = {}
    for name, number in sorted(bound, key=lambda pair: pair[0]):
        numbers.setdefault(name, []).append(str(number))
    names = [f"{name}={','.join(each)}" for name, each in numbers.items()]
    # The events say whose it is, unless there are none.
    whose = [] if any(is_step(Term(name)) for name in numbers) else [f"/{key}"]
    return " ".join([outcome, f"@{seconds(time)}", *whose, *names])


@dataclass
class Response:
    """To one input."""

    endings: list[tuple[str, str]] = field(default_factory=list)  # key and line
    error: bool = False
    pending: int = 0
    keys: int = 0


@dataclass
class Transcript:
    responses: list[Response]
    paths: frozenset[str] = frozenset()
    crash: str = ""

    def endings(self) -> list[str]:
        return [line for response in self.responses for _, line in response.endings]
