"""Runs the built programs, each test in a folder of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["VIGIL_PROGRAMS"])
AAPL = "shared/data/market/AAPL_2012-06-21_34200000_37800000_message_50.csv"


def skip(reason):
    print(f"skipped: {reason}", flush=True)  # `./dev test` repeats the line
    raise unittest.SkipTest(reason)


def aapl_file():
    path = Path(__file__).resolve().parents[3] / AAPL
    return path if path.exists() else skip(f"the test that reads ../{AAPL}, which is absent")


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def run_program(self, name, *arguments, status=0, stdin=""):
        done = subprocess.run(
            [PROGRAMS / name, *arguments], cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8"
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def watch(self, *arguments, **expectations):
        return self.run_program("test_watch", *arguments, **expectations)

    def demo(self, *arguments, **expectations):
        return self.run_program("vigil_demo", *arguments, **expectations)
