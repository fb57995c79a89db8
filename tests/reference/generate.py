"""Writes the suite's rules as C++: generate.py SHARE FAST_PATHS_FILE OTHER_FILE..."""

import sys
from pathlib import Path

from harness.source import source_of
from harness.suite import FAST_PATHS, share


def write_if_changed(file: Path, source: str) -> None:
    if not file.exists() or file.read_text() != source:
        file.write_text(source)


def main(which: str, fast_paths_file: Path, *other_files: Path) -> None:
    numbered = [(number, subject) for subject, number in share(which).items()]
    chosen = {reaching[0] for reaching in FAST_PATHS.values()}
    write_if_changed(fast_paths_file, source_of(pair for pair in numbered if pair[1] in chosen))
    others = [pair for pair in numbered if pair[1] not in chosen]
    for index, file in enumerate(other_files):
        write_if_changed(file, source_of(others[index :: len(other_files)]))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
