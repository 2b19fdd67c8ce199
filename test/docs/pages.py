"""Finds the manual's pages, and tells their fenced blocks from their prose."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

PATTERNS = ("README.md", "docs/**/*.md", "examples/**/README*")

Line = tuple[int, str]  # With its number.


@dataclass
class Block:
    language: str
    lines: list[Line] = field(default_factory=list)


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.prose: list[Line] = []
        self.blocks: list[Block] = []
        fence = indent = ""
        for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if fence and re.fullmatch(rf" *{fence}+ *", text):
                fence = ""
            elif fence:
                self.blocks[-1].lines.append((number, text.removeprefix(indent)))
            elif opening := re.fullmatch(r"( *)(```+|~~~+) *([^`\s]*)[^`]*", text):
                indent, fence, language = opening.groups()
                self.blocks.append(Block(language))
            else:
                self.prose.append((number, text))


def find_pages(root: Path) -> list[Page]:
    return [Page(path) for pattern in PATTERNS for path in sorted(root.glob(pattern))]


def finish(faults: list[str], checked: int, things: str) -> None:
    """Ends a check of the pages. One that found nothing to check has failed."""
    if not checked:
        faults = [*faults, f"found no {things}"]
    for fault in faults:
        print(fault)
    print(f"{checked} {things}, {len(faults)} wrong")
    sys.exit(bool(faults))
