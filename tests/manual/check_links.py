"""Fails on a link in the manual that leads to no file or heading."""

import re
import sys
from pathlib import Path


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-") for words in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^) ]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: {link} leads nowhere"


complaints = [complaint for name in sys.argv[1:] for complaint in broken_links(Path(name))]
sys.exit("\n".join(complaints) or 0)
