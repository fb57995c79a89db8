"""The HTML timeline, in a browser, with the mouse and the keyboard."""

import unittest

from browser import Browser
from programs import ProgramTest, aapl_file

MARKUP = "</script><img src=x onerror=document.title='run'><!-- &amp; é"


class Timeline(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.problems(), [])

    def open_page(self):
        self.browser.open(self.folder / "run.html")
        self.browser.evaluate("started")

    def open_ticks(self, symbol="AAPL"):
        rows = [("00", symbol, 100), ("10", "MSFT", 100), ("20", symbol, 106), ("30", "MSFT", 104.9)]
        lines = "".join(f'2024-03-20T09:30:{second}Z,"{key}",{price}\n' for second, key, price in rows)
        ticks = self.write("<i>.csv", f"time,symbol,price\n{lines}2024-03-20T09:32:00Z,IBM,1\n")
        self.watch(ticks, "--html", "run.html")
        self.open_page()

    def text(self, element):
        return self.browser.evaluate(f"page.{element}.textContent")

    def point(self, element, share=0.5):
        box = self.browser.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        return box["left"] + share * box["width"], box["top"] + box["height"] / 2

    def drawn(self, condition):
        """The middle of the first mark on the screen that fits."""
        box = self.browser.evaluate(f"(({{item, lane, ...box}}) => box)(boxes.find(({{item, lane}}) => {condition}))")
        top = self.browser.evaluate("page.lanes.getBoundingClientRect().top")
        return (box["left"] + box["right"]) / 2, top + (box["top"] + box["bottom"]) / 2

    def span(self):
        return self.browser.evaluate("(view.end - view.start) / 1e9")

    def test_a_click_explains(self):
        self.open_ticks()
        self.browser.click(self.drawn("item?.key === 'MSFT' && item.outcome"))
        self.assertRegex(self.text("explanation"), r"jump\[price\] = 104.90, needed >= 105.00(.|\n)*timed out")
        self.browser.click(self.drawn("item?.key === 'IBM' && item.type"))
        self.assertIn("Tick at 2024-03-20T09:32:00.000000000Z", self.text("explanation"))

    def test_zooming_and_panning(self):
        self.open_ticks()
        whole = self.span()
        self.browser.press("+")
        self.assertAlmostEqual(self.span(), whole / 2)
        x, y = self.point("page.lanes")
        self.browser.call("Input.dispatchMouseEvent", type="mouseWheel", x=x, y=y, deltaX=0, deltaY=-100, modifiers=2)
        self.browser.evaluate("new Promise(requestAnimationFrame)")
        self.assertLess(self.span(), whole / 3)

        self.browser.drag(self.point("page.overview", 0.01), self.point("page.overview", 0.06))
        self.assertAlmostEqual(self.span(), 6, places=1)
        self.assertIn("1 of 3 keys", self.text("status"))
        self.browser.drag((x + 450, y), (x - 400, y))
        self.assertIn("2 of 3 keys", self.text("status"))
        self.browser.click(self.point("page.whole"))
        self.assertEqual(self.span(), whole)

    def test_filters(self):
        self.open_ticks()
        self.browser.click(self.point("page.outcomes.children[1]"))
        self.assertEqual(self.browser.evaluate("lanes.map(({key}) => key)"), ["AAPL", "IBM"])
        self.browser.click(self.point("page.key"))
        self.browser.type("BM")
        self.assertEqual(self.browser.evaluate("lanes.map(({key}) => key)"), ["IBM"])

    def test_event_text_stays_text(self):
        self.open_ticks(MARKUP)
        self.browser.press("n")
        self.assertIn(f"symbol={MARKUP}", self.text("explanation"))
        self.assertEqual(self.browser.evaluate("document.title"), "<i>.csv")
        self.assertIsNone(self.browser.evaluate("document.querySelector('img, i')"))

    def test_a_run_with_no_events(self):
        self.watch(self.write("empty.csv", "time,symbol,price\n"), "--html", "run.html")
        self.open_page()
        self.browser.press("n")
        self.assertIn("0 of 0 keys", self.text("status"))

    def test_the_aapl_file_draws_only_a_screenful(self):
        self.demo(aapl_file(), "--html", "run.html")
        self.open_page()
        counts = self.browser.evaluate("view.run.rules.map(({matches}) => matches.length)")
        self.assertEqual(counts, [12181, 1315, 51, 52])
        self.browser.press("0")
        self.assertGreater(self.browser.evaluate("lanes.length"), 44000)
        self.browser.evaluate("page.scroller.scrollTop = 1e9; paint()")
        self.assertTrue(self.browser.evaluate("boxes.length < 200 && boxes.at(-1).lane === lanes.at(-1)"))
        self.browser.press("n")
        self.browser.click(self.drawn("item === view.selected"))
        self.assertIn("matched at 2012-06-21T09:30:00", self.text("explanation"))


unittest.main()
