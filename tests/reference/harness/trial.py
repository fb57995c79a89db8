"""Tries a compiled subject on random runs, and says what went wrong."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from .cases import write_case
from .compare import difference
from .runners import execute, interpret
from .shrink import shrink, smaller_inputs
from .streams import random_run
from .subject import Run, Subject


@dataclass
class Tally:
    rules: int = 0
    runs: int = 0
    endings: int = 0
    paths: Counter[str] = field(default_factory=Counter)  # the endings that agreed, by the mechanisms behind them

    def __str__(self) -> str:
        return f"{self.rules} rules, {self.runs} runs, {self.endings} matches and failures"


@dataclass(frozen=True)
class Compiled:
    program: Path
    number: int

    def fault_in(self, run: Run) -> str | None:
        return difference(run, execute(self.program, self.number, [run])[0])

    def find_failure(self, subject: Subject, random: Random, count: int, tally: Tally) -> Run | None:
        runs = [random_run(subject, random) for _ in range(count)]
        tally.rules += 1
        for run, transcript in zip(runs, execute(self.program, self.number, runs)):
            if difference(run, transcript):
                return self.shrunk(run)
            tally.runs += 1
            tally.endings += len(transcript.endings())
            tally.paths.update(dict.fromkeys(transcript.paths, len(transcript.endings())))
        return None

    def shrunk(self, run: Run) -> Run:
        return shrink(run, smaller_inputs, lambda smaller: self.fault_in(smaller) is not None)

    def report(self, name: str, run: Run) -> str:
        """A case, with the interpreter's results, that can be pasted into regressions.txt."""
        return f"{write_case(name, run, interpret(run).endings())}\n  # {self.fault_in(run)}\n"
