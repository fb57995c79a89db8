"""The options that cli::run gives a program, whose rule is a rise of 5% within a minute."""

import csv
import json
import re
import unittest

from programs import ProgramTest

ROWS = [
    "2024-03-20T09:30:00Z,AAPL,100",
    "2024-03-20T09:30:10Z,MSFT,100",
    "2024-03-20T09:30:20Z,AAPL,106",
    "2024-03-20T09:30:30Z,MSFT,104.9",
    "2024-03-20T09:35:00Z,IBM,100",
    "2024-03-20T09:35:10Z,IBM,110",
]


def table(rows):
    return "\n".join(["time,symbol,price", *rows, ""])


def keys_in(text):
    return re.findall(r"^rise at \S+ for (\w+):", text, re.MULTILINE)


class CommandLine(ProgramTest):
    def setUp(self):
        super().setUp()
        self.ticks = self.write("ticks.csv", table(ROWS))

    def keys(self, *arguments, **expectations):
        return keys_in(self.watch(*arguments, **expectations).stdout)

    def test_matches_come_from_a_file_or_a_pipe(self):
        self.assertEqual(self.keys(self.ticks), ["AAPL", "IBM"])
        self.assertEqual(self.keys("-", stdin=table(ROWS)), ["AAPL", "IBM"])

    def test_files_of_different_formats_merge_by_time(self):
        early = self.write("early.jsonl", '{"time": "2024-03-20T09:30:05Z", "symbol": "MSFT", "price": 90}\n')
        self.assertEqual(self.keys(self.ticks, early), ["MSFT", "AAPL", "IBM"])

    def test_a_time_range(self):
        self.assertEqual(self.keys(self.ticks, "--from", "09:31"), ["IBM"])
        self.assertEqual(self.keys(self.ticks, "--to", "2024-03-20T09:35:10Z"), ["AAPL"])
        self.assertEqual(self.keys(self.ticks, "--from", "05:31:00-04:00", "--speed", "1e6"), ["IBM"])

    def test_the_format_follows_the_output_file(self):
        self.assertEqual(self.watch(self.ticks, "-o", "out.csv").stdout, "")
        rows = list(csv.DictReader(self.read("out.csv").splitlines()))
        self.assertEqual([row["price"] for row in rows], ["100", "106", "100", "110"])

    def test_json_lines_have_standard_output_to_themselves(self):
        done = self.watch(self.ticks, "--format", "jsonl", "--stats")
        self.assertEqual([json.loads(line)["key"] for line in done.stdout.splitlines()], ["AAPL", "IBM"])
        self.assertRegex(done.stderr, r"matches +timed out +forbidden +pending.*\nrise +6 +6 +2 +3 +0 +1 ")

    def test_explaining_shows_the_nearest_miss_and_changes_no_match(self):
        text = self.watch(self.ticks, "--explain", "--rule", "rise", "--key", "MSFT").stdout
        self.assertEqual(keys_in(text), ["AAPL", "IBM"])
        self.assertIn("jump[price] = 104.90, needed >= 105.00", text)
        self.assertNotIn("attempt for AAPL", text)

    def test_the_rules_print_without_a_file(self):
        self.assertIn("ordered index", self.watch("--describe").stdout)
        self.assertIn("digraph", self.watch("--graph").stdout)

    def test_rows_out_of_order(self):
        shuffled = self.write("shuffled.csv", table([ROWS[2], ROWS[0]]))
        self.assertIn("shuffled.csv: line 3: this time is before", self.watch(shuffled, status=1).stderr)
        self.assertEqual(self.keys(shuffled, "--sort"), ["AAPL"])
        self.assertEqual(self.watch(shuffled, "--late-as-now").stderr, "late rows taken as of now: 1\n")

    def test_bad_arguments(self):
        for arguments, message in [
            ([], "A file is required"),
            ([self.ticks, "--from", "noon"], "--from: expected a time such as 09:30"),
            ([self.ticks, "--explain", "--rule", "fall"], "fall not in {rise}"),
            ([self.ticks, "--key", "IBM"], "--key requires --explain"),
            ([self.ticks, "-o", "./ticks.csv"], "would be overwritten"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.watch(*arguments, status=2).stderr)
        self.assertEqual(self.read(self.ticks), table(ROWS))

    def test_an_output_that_cannot_be_written(self):
        for option in ["--output", "--html"]:
            self.assertIn("nowhere/out", self.watch(self.ticks, option, "nowhere/out", status=1).stderr)


unittest.main()
