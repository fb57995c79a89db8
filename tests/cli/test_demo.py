"""What `./dev demo` prints."""

import unittest

from programs import ProgramTest, aapl_file

RULES = ["fleeting", "resting", "cancel_storm", "markout"]


class Demo(ProgramTest):
    def check(self, output, events, counts):
        alerts, rate, totals = output.split("\n\n")
        self.assertCountEqual([line.split()[1] for line in alerts.splitlines()], RULES * 3)
        self.assertRegex(rate, rf"^{events} events in [\d.]+ ms, reading included: [\d.]+ million a second$")
        self.assertEqual(totals.splitlines(), [f"{rule}: {count}" for rule, count in zip(RULES, counts)])

    def test_the_sample(self):
        self.check(self.demo().stdout, 99148, [13866, 1450, 36, 82])

    def test_the_aapl_file(self):
        self.check(self.demo(aapl_file()).stdout, 91997, [12181, 1315, 51, 52])

    def test_the_counts_stay_last_and_the_same_under_other_options(self):
        plain, inspected = (self.demo("--to", "09:30:30", *more).stdout for more in [[], ["--explain", "--stats"]])
        self.assertIn("attempts opened", inspected)
        self.assertEqual(inspected.splitlines()[-4:], plain.splitlines()[-4:])

    def test_errors_name_their_place(self):
        self.assertIn("absent.csv: cannot open", self.demo("absent.csv", status=1).stderr)
        for row, place in [("34201,1,2,many,1,1", "line 2, column 4"), ("34100,1,2,5,1,1", "line 2, column 1")]:
            done = self.demo(self.write("bad.csv", f"34200,1,1,100,5853300,1\n{row}\n"), status=1)
            self.assertIn(f"bad.csv: {place}", done.stderr)
            self.assertNotIn("fleeting:", done.stdout)


unittest.main()
