"""Writes the suite's rules as C++, spread over the files that are named."""

import sys
from pathlib import Path

from harness.source import source_of
from harness.suite import subjects


def main(files: list[Path]) -> None:
    numbered = list(enumerate(subjects()))
    for index, file in enumerate(files):
        source = source_of(numbered[index :: len(files)])
        if not file.exists() or file.read_text() != source:
            file.write_text(source)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
