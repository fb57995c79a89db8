"""Compiles fresh patterns and compares the engine with the interpreter, until time is up or they disagree."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from random import Random, randrange

from harness.patterns import random_subject
from harness.shrink import shrink, smaller_rules
from harness.source import source_of
from harness.subject import Run, Subject
from harness.trial import Compiled, Tally

HERE = Path(__file__).resolve().parent
RULES_PER_BATCH = 6
RUNS_PER_RULE = 100


class Compiler:
    """Unoptimised, with a precompiled header: compiling is what a soak spends its time on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.command = [os.environ.get("CXX", "g++"), "-std=c++20", "-O0", "-w", "-D_GLIBCXX_ASSERTIONS"]
        self.command += [*shlex.split(os.environ.get("CXXFLAGS", "")), f"-I{HERE}", "-Iinclude"]
        shutil.copytree(HERE.parents[1] / "include", folder / "include")  # so that work can go on during a soak
        (folder / "prelude.hpp").write_text('#include "driver/subject.hpp"\n')
        subprocess.run([*self.command, "-xc++-header", "prelude.hpp", "-oprelude.hpp.gch"], cwd=folder, check=True)
        subprocess.run([*self.command, "-c", HERE / "driver/main.cpp"], cwd=folder, check=True)

    def build(self, subjects: list[Subject], name: str) -> Path:
        (self.folder / f"{name}.cpp").write_text(source_of(enumerate(subjects)))
        command = [*self.command, "-include", "prelude.hpp", f"{name}.cpp", "main.o", "-o", name]
        command += shlex.split(os.environ["VIGIL_LIBRARIES"])
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True)
        return self.folder / name

    def alone(self, subject: Subject) -> Compiled:
        return Compiled(self.build([subject], "alone"), 0)


def smallest_case(name: str, run: Run, compiler: Compiler) -> str:
    def fails(smaller: Run) -> bool:
        try:
            return compiler.alone(smaller.subject).fault_in(smaller) is not None
        except subprocess.CalledProcessError:
            return False

    run = shrink(run, smaller_rules, fails)
    compiled = compiler.alone(run.subject)
    return compiled.report(name, compiled.shrunk(run))


def try_batch(seed: int, compiler: Compiler, tally: Tally) -> bool:
    random = Random(seed)
    subjects = [random_subject(random) for _ in range(RULES_PER_BATCH)]
    try:
        program = compiler.build(subjects, "batch")
    except subprocess.CalledProcessError as failure:
        print(source_of(enumerate(subjects)), failure.stderr, f"seed {seed} does not compile", sep="\n")
        return False
    for number, subject in enumerate(subjects):
        compiled = Compiled(program, number)
        if run := compiled.find_failure(subject, random, RUNS_PER_RULE, tally):
            print(compiled.report(f"seed_{seed}", run), "Shrinking the pattern...\n", sep="\n", flush=True)
            print(smallest_case(f"seed_{seed}", run, compiler))
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev soak", description=__doc__)
    parser.add_argument("seconds", nargs="?", type=float, default=60)
    parser.add_argument("seed", nargs="?", type=int, default=randrange(10**9), help="of the first batch of rules")
    arguments = parser.parse_args()

    tally = Tally()
    deadline = time.monotonic() + arguments.seconds
    with tempfile.TemporaryDirectory() as folder:
        compiler = Compiler(Path(folder))
        for seed in count(arguments.seed):
            if not try_batch(seed, compiler, tally):
                return 1
            print(f"seed {seed}: agreed on {tally}", flush=True)
            if time.monotonic() >= deadline:
                break
    return 0


if __name__ == "__main__":
    sys.exit(main())
