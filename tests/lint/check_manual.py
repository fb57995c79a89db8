"""Checks that the reference lists just the public names, and that the links between the pages lead somewhere."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include"
REFERENCE = ROOT / "docs" / "reference.md"

# A line of clang's tree: its depth as two characters a level, its kind, its place, some words about it, and its name.
DECLARATION = re.compile(
    r"^(?P<indent>[|` -]*)(?P<kind>\w+)Decl 0x\w+ (?:prev 0x\w+ )?<.*?> \S+:\d+ "
    r"(?:(?:used|referenced|constexpr|consteval|struct|class|union) )*(?P<name>\S*)",
    re.M,
)
# Operators are left out, and so is what the compiler and Boost.Describe's macros declare.
NOT_A_NAME = re.compile(r"$|operator\W|implicit$|<|boost_|should_use_BOOST")


def syntax_tree(compiler: list[str]) -> str:
    dump = ["-skip-function-bodies", "-ast-dump", "-ast-dump-filter=vigil"]
    return subprocess.run(
        [*compiler, "-std=c++20", f"-I{HEADERS}", "-fsyntax-only", "-w", "-xc++", "-", *(f"-Xclang={x}" for x in dump)],
        input="".join(f'#include "{header}"\n' for header in sorted(HEADERS.rglob("*.hpp"))),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def public_names(compiler: list[str]) -> set[str]:
    """All that is declared directly in vigil, or in a namespace of it other than detail."""
    names: set[str] = set()
    scope: list[str] = []
    for found in DECLARATION.finditer(syntax_tree(compiler)):
        depth, name = len(found["indent"]) // 2, found["name"].split("::")[-1]
        if depth > len(scope):
            continue
        del scope[depth:]
        if found["kind"] == "Namespace":
            scope.append(name)
        elif scope[:1] == ["vigil"] and "detail" not in scope and not NOT_A_NAME.match(name):
            names.add("::".join([*scope, name]))
    return names


def listed_names() -> set[str]:
    """The names in the first column of the reference's tables, in the namespace that the column's head gives."""
    names: set[str] = set()
    namespace = None
    for line in REFERENCE.read_text().splitlines():
        if not line.startswith("|"):
            namespace = None
        elif head := re.match(r"\| in `([\w:]+)`", line):
            namespace = head[1]
        elif namespace is not None:
            names |= {f"{namespace}::{name}" for name in re.findall(r"`(\w+)[^`]*`", line.split("|")[1])}
    return names


def faults_of_reference(compiler: list[str]) -> Iterator[str]:
    public, listed = public_names(compiler), listed_names()
    for name in sorted(public - listed):
        yield f"{name} is public: add it to docs/reference.md, or move it into a namespace called detail"
    for name in sorted(listed - public):
        yield f"docs/reference.md lists {name}, which no header declares"


def prose_of(page: Path) -> str:
    return re.sub(r"```.*?```|<!--.*?-->", "", page.read_text(), flags=re.S)


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them: a heading that repeats gets -1, -2 and so on."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    counts = Counter(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)
    return {f"{anchor}-{n}" if n else anchor for anchor, count in counts.items() for n in range(count)}


def faults_of_links() -> Iterator[str]:
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists():
                yield f"{page.relative_to(ROOT)}: {link} leads to no file"
            elif anchor and anchor not in anchors_of(target):
                yield f"{page.relative_to(ROOT)}: {link} leads to no heading"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", nargs=argparse.REMAINDER, help="clang, and any flags that the headers need")
    faults = [*faults_of_links(), *faults_of_reference(parser.parse_args().compiler)]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
