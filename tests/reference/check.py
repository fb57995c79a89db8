"""The tests: check.py cases|fast_paths|random_streams DRIVER SHARE"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from harness import suite
from harness.runners import execute, interpret
from harness.subject import Subject
from harness.trial import Compiled, Tally


def cases(driver: Path, numbers: dict[Subject, int]) -> Iterator[str]:
    """The engine and the interpreter both give each case's results, and agree on what is left pending."""
    all_cases = [case for case in suite.cases() if case.run.subject in numbers]
    for case in all_cases:
        compiled = Compiled(driver, numbers[case.run.subject])
        (actual,) = execute(driver, compiled.number, [case.run])
        for who, transcript in (("interpreter", interpret(case.run)), ("engine", actual)):
            if transcript.endings() != case.endings:
                yield f"{case.name}: expected {case.endings}, but the {who} gives {transcript.endings()}"
        if fault := compiled.fault_in(case.run):
            yield f"{case.name}: {fault}"
    print(f"{len(all_cases)} cases")


def fast_paths(driver: Path, numbers: dict[Subject, int]) -> Iterator[str]:
    """Each fast path is reached, and agrees with the interpreter."""
    for path, reaching in suite.FAST_PATHS.items():
        for subject in reaching:
            compiled, tally = Compiled(driver, numbers[subject]), Tally()
            if run := compiled.find_failure(subject, Random(suite.SEED), 150, tally):
                yield compiled.report(path, run)
            elif tally.paths[path] < 50:
                yield f"{subject.pattern} gave only {tally.paths[path]} results through {path}"
            print(f"{path}: {tally.paths[path]} results")


def random_streams(driver: Path, numbers: dict[Subject, int]) -> Iterator[str]:
    """Every rule, those of the cases included, agrees with the interpreter on random runs."""
    tally = Tally()
    for subject, number in numbers.items():
        compiled = Compiled(driver, number)
        if run := compiled.find_failure(subject, Random(suite.SEED + number), 30, tally):
            yield compiled.report(f"rule_{number}", run)
    print(tally)


if __name__ == "__main__":
    check = {each.__name__: each for each in (cases, fast_paths, random_streams)}[sys.argv[1]]
    sys.exit("\n".join(check(Path(sys.argv[2]).resolve(), suite.share(sys.argv[3]))) or 0)
