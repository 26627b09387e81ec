"""Reads the manual's pages: their code, commands, links and anchors."""

import itertools
import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parent.parent
_FENCED = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
# It opens a line or a pipe's stage, follows cron's five fields, or is named by its path.
_PROGRAM = re.compile(r"(?m)(?:^\s*(?:\$ )?|\* +|[|&] +|bin/)ontoshelf +(.*)")


class Page:
    def __init__(self, path):
        self.path = ROOT / path
        self.text = self.path.read_text("utf-8")
        self.prose = _FENCED.sub("", self.text)

    def blocks(self, *languages):
        return [code for language, code in _FENCED.findall(self.text) if language in languages]

    def spans(self):
        """The code within sentences and tables."""
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    def commands(self):
        """The words after `ontoshelf` in each command line of a block."""
        code = "\n".join(self.blocks("", "sh", "console", "cron", "ini")).replace("\\\n", " ")
        return [_arguments(line) for line in _PROGRAM.findall(code)]

    def links(self):
        """The text, file and anchor of each relative link."""
        found = re.findall(r"\[([^\]]*)\]\((?!https?:)([^)#]*)#?([^)]*)\)", self.prose)
        return [
            (text, self.path.parent / file if file else self.path, anchor)
            for text, file, anchor in found
        ]

    def anchors(self):
        """As GitHub makes them from the headings."""
        headings = re.findall(r"(?m)^#+ (.*)", self.prose)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def pages():
    return [Page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]


def _arguments(line):
    words = shlex.split(line, comments=True)
    return list(itertools.takewhile(lambda word: not re.match(r"[|&<>]|2>", word), words))
