#!/usr/bin/env python3
"""Checks the links between Markdown pages.

    doc_links.py ROOT

Every relative link in the README, docs/ and scenes/ must lead to a file, and its anchor to a
heading there. The README must link to every page of docs/.
"""
import re
import sys
from pathlib import Path
from typing import Iterator, Optional
from urllib.parse import unquote, urlsplit

FENCE = re.compile(r"^ *```.*?^ *```$", re.M | re.S)
CODE = re.compile(r"`[^`\n]*`")
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)")
HEADING = re.compile(r"^#+ +(.*)$", re.M)


def prose_of(page: Path) -> str:
    """The page with its fenced blocks left blank, so that lines keep their numbers."""
    return FENCE.sub(lambda block: "\n" * block[0].count("\n"), page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them: a heading that repeats gets -1, -2 and so on."""
    anchors: set[str] = set()
    for heading in HEADING.findall(prose_of(page)):
        anchor = slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        anchors.add(anchor)
    return anchors


def links_of(page: Path) -> Iterator[tuple[int, str, Path, str]]:
    """Each relative link's line, text, file and anchor."""
    text = CODE.sub("", prose_of(page))
    for match in LINK.finditer(text):
        url = urlsplit(match[1])
        if not url.scheme:
            target = page.parent / unquote(url.path) if url.path else page
            yield text.count("\n", 0, match.start()) + 1, match[1], target.resolve(), url.fragment


def fault_of(target: Path, anchor: str) -> Optional[str]:
    if not target.exists():
        return "leads to no file"
    if anchor and target.suffix == ".md" and anchor not in anchors_of(target):
        return "leads to no heading"
    return None


def main() -> int:
    root = Path(sys.argv[1]).resolve()
    readme = root / "README.md"
    docs = sorted(root.glob("docs/**/*.md"))
    faults = []
    for page in [readme, *docs, *sorted(root.glob("scenes/**/*.md"))]:
        for line, link, target, anchor in links_of(page):
            fault = fault_of(target, anchor)
            if fault:
                faults.append(f"{page.relative_to(root)}:{line}: {link} {fault}")
    listed = {target for _, _, target, _ in links_of(readme)}
    for page in docs:
        if page not in listed:
            faults.append(f"README.md has no link to {page.relative_to(root)}")
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
