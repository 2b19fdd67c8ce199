"""Lists the names that users rely on, or requires that none of an earlier list is gone.

In a list, each subject before a colon has each fact after it. Indented lines continue an entry.
"""

import argparse
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

Facts = dict[str, set[str]]

# A tool has the flags and passes of the one that it extends, and those are not Lathe's to keep.
STOCK_TOOLS = {
    "lathe-opt": "mlir-opt-22",
    "lathe-tblgen": "llvm-tblgen-22",
    "lathe-translate": "mlir-translate-22",
}


def ask(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def parse(text: str) -> Facts:
    facts: Facts = defaultdict(set)
    for entry in re.sub(r"\n +", " ", text).splitlines():
        subjects, _, theirs = entry.partition(": ")
        for subject in subjects.split():
            facts[subject].update(theirs.split())
    return facts


def write(facts: Facts) -> None:
    groups = defaultdict(list)
    for subject in sorted(facts):
        groups[" ".join(sorted(facts[subject]))].append(subject)
    for theirs, subjects in groups.items():
        print(textwrap.fill(f"{' '.join(subjects)}: {theirs}", 100, subsequent_indent="  ",
                            break_long_words=False, break_on_hyphens=False))


def read_help(tool: str) -> Facts:
    """The flags of a tool, with their values, under "", and the options of each of its passes."""
    passes = set()
    if "-opt" in Path(tool).name:
        passes = set(re.findall(r"^  (--\S+)", ask(tool, "--list-passes"), flags=re.M))
    facts: Facts = {"": set()}
    flag = owner = ""
    for indent, word in re.findall(r"^( +)(-[\w-]+|=\S+)", ask(tool, "--help"), flags=re.M):
        if word.startswith("="):
            facts[owner].add(flag + word)
        elif word in passes and len(indent) == 6:
            owner = word
            facts[owner] = {"pass"}
        else:
            flag, owner = word, owner if len(indent) > 6 else ""
            facts[owner].add(flag)
    return facts


def list_names(list_ops: str, tools: list[str]) -> Facts:
    facts = parse(ask(list_ops))
    for tool in tools:
        name = Path(tool).name
        own = read_help(tool)
        stock = read_help(STOCK_TOOLS[name]) if name in STOCK_TOOLS else {"": set()}
        facts[name] = own[""] - stock[""]
        facts.update({subject: own[subject] for subject in own.keys() - stock.keys()})
    return facts


def check(promised: Facts, present: Facts) -> int:
    faults = []
    for subject, facts in sorted(promised.items()):
        if subject not in present:
            faults.append(f"{subject} is gone")
        elif lost := facts - present[subject]:
            faults.append(f"{subject} has lost {' '.join(sorted(lost))}")
    if faults:
        print(*faults, "Users rely on these. See docs/stability.md.", sep="\n")
    return bool(faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    listing = commands.add_parser("list")
    listing.add_argument("list_ops")
    listing.add_argument("tools", nargs="+")
    checking = commands.add_parser("check")
    checking.add_argument("promised", type=Path)
    checking.add_argument("present", type=Path)
    options = parser.parse_args()
    if options.command == "check":
        return check(parse(options.promised.read_text()), parse(options.present.read_text()))
    write(list_names(options.list_ops, options.tools))
    return 0


if __name__ == "__main__":
    sys.exit(main())
