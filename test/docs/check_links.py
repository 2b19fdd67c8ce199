"""Checks that the relative links of every page lead to a file, and to a heading in it."""

import functools
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pages import Page, find_pages, finish

CODE = re.compile(r"(`+).*?\1")
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^ *\[[^]]+\]: +(\S+)")


@functools.cache
def get_anchors(path: Path) -> set[str]:
    """As GitHub makes them: a heading that recurs gets -1, -2 and so on."""
    counts: Counter[str] = Counter()
    for _, text in Page(path).prose:
        if heading := re.fullmatch(r"#+ +(.*?) *", text):
            title = re.sub(r"\]\([^)]*\)", "", heading[1])
            counts[re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")] += 1
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def find_relative_links(page: Page) -> Iterator[tuple[int, str]]:
    for number, text in page.prose:
        for inline, defined in LINK.findall(CODE.sub("code", text)):
            if not urlsplit(inline or defined).scheme:
                yield number, inline or defined


def find_fault(page: Page, link: str) -> str | None:
    name, _, anchor = unquote(link).partition("#")
    target = page.path.parent / name if name else page.path
    if not target.exists():
        return "no such file"
    if anchor and target.suffix == ".md" and anchor not in get_anchors(target):
        return "no such heading"
    return None


def main() -> None:
    root = Path(sys.argv[1])
    links = [(page, *link) for page in find_pages(root) for link in find_relative_links(page)]
    faults = [
        f"{page.path.relative_to(root)}:{number}: {fault}: {link}"
        for page, number, link in links
        if (fault := find_fault(page, link))
    ]
    finish(faults, len(links), "links")


if __name__ == "__main__":
    main()
