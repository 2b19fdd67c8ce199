"""Finds a page's example commands, and compares the output that it shows with the real one."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field

from pages import Block, Page

PROMPT = "$ "
SET_UP = re.compile(r"\s*(\./run|\.ci/run|bazel|sudo|apt|apt-get)(\s|$)")


@dataclass
class Command:
    line: int
    text: str
    shown_output: list[str] = field(default_factory=list)

    def must_fail(self) -> bool:
        return any("error:" in line for line in self.shown_output)

    def accepts(self, output: str) -> bool:
        """`...` is any text, or alone on a line any lines. Blank lines and spacing do not count."""
        pattern = ""
        for line in _squeeze(self.shown_output):
            pieces = map(re.escape, line.split("..."))
            pattern += r"(?:.*\n)*?" if line == "..." else ".*".join(pieces) + r"\n"
        lines = "".join(f"{line}\n" for line in _squeeze(output.splitlines()))
        return not pattern or bool(re.fullmatch(pattern, lines))


def _squeeze(lines: list[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]


def _is_open(text: str) -> bool:
    """Bash knows whether a quote, a pipe, a loop or a here-document has yet to end."""
    check = ["env", "LC_ALL=C", "bash", "-n"]
    complaint = subprocess.run(check, input=text, capture_output=True, text=True).stderr
    return text.endswith("\\") or bool(re.search("unexpected EOF|end.of.file", complaint))


def _read_block(block: Block) -> Iterator[Command]:
    is_transcript = any(text.startswith(PROMPT) for _, text in block.lines)
    if block.language == "shell" or not (is_transcript or block.language in ("sh", "bash")):
        return
    command = None
    lines = iter(block.lines)
    for number, text in lines:
        if is_transcript and not text.startswith(PROMPT):
            if command:
                command.shown_output.append(text)
        elif text.strip() and not text.lstrip().startswith("#"):
            command = Command(number, text.removeprefix(PROMPT))
            while _is_open(command.text) and (more := next(lines, None)):
                command.text += f"\n{more[1]}"
            yield command


def find_commands(page: Page) -> list[Command]:
    commands = [command for block in page.blocks for command in _read_block(block)]
    return [command for command in commands if not SET_UP.match(command.text)]
