"""Draws the yardstick's speeds from the output of `vigil_bench --summary narrow.csv wide.csv`."""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

# The background is clear, so each colour has a contrast of 3 or more on both white and near black.
INK, VIGIL, TUNED = "#737b87", "#2f81f7", "#bf7e1f"
STYLE = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "ytick.color"], INK),
    **{f"axes.spines.{side}": False for side in ["left", "right", "top", "bottom"]},
    "font.size": 11,
    "svg.hashsalt": "vigil",  # the same figures give the same file
}


class Speeds(NamedTuple):
    """As multiples of the speed of plain hand-written code."""

    vigil: float
    tuned: float


def read_streams(output: Path) -> dict[str, dict[str, Speeds]]:
    """Gives each stream's workloads. What follows the summary's last line belongs to other benchmarks."""
    streams: dict[str, dict[str, Speeds]] = {}
    for number, line in enumerate(output.read_text().splitlines(), start=1):
        match line.split():
            case ["#", *_]:
                streams[Path(line[2:]).stem] = workloads = {}
            case [name, _, _, _, vigil, plain, tuned] if streams:
                workloads[name] = Speeds(float(plain) / float(vigil), float(plain) / float(tuned))
            case ["geometric", "mean", *_] if streams:
                return streams
            case [_, *_] if streams:
                raise ValueError(f"line {number}: expected a workload and six numbers, found {line!r}")
    raise ValueError("expected the whole output of vigil_bench --summary")


def draw_stream(axes: Axes, name: str, workloads: dict[str, Speeds]) -> None:
    vigil, tuned = zip(*workloads.values())
    for label, speeds, colour, shift in ("Vigil", vigil, VIGIL, -0.2), ("tuned by hand", tuned, TUNED, 0.2):
        bars = axes.barh([row + shift for row in range(len(speeds))], speeds, 0.36, color=colour, label=label)
        axes.bar_label(bars, fmt="%.1fx", padding=4, fontsize=9, color=colour)
    axes.axvline(1, color=INK, linestyle=":", label="plain, on standard containers")
    axes.set_title(f"{name} stream", loc="left")
    axes.set(xticks=[], xmargin=0.12, ylim=(len(workloads) - 0.5, -0.5))
    axes.set_yticks(range(len(workloads)), list(workloads))
    axes.tick_params(length=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="what the benchmark printed")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    try:
        streams = read_streams(arguments.output)
    except (OSError, ValueError) as problem:
        sys.exit(f"{arguments.output}: {problem}")

    plt.rcParams.update(STYLE)
    figure, (panels,) = plt.subplots(1, len(streams), sharex=True, squeeze=False, figsize=(8.5, 4.6))
    for axes, (name, workloads) in zip(panels, streams.items()):
        draw_stream(axes, name, workloads)
    figure.suptitle("Speed as a multiple of plain hand-written C++")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="lower center", ncols=3, frameon=False)
    figure.tight_layout(rect=(0, 0.05, 1, 1))
    figure.savefig(arguments.chart, transparent=True, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
