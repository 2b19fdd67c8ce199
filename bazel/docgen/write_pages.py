"""Writes the reference: an index, a page for each dialect, and one for the passes."""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from itertools import takewhile
from pathlib import Path

import ods
from instructions import write_instructions
from tables import Chips, Table

MARK = "<!-- Generated from the .td files by `./run reference`. Do not edit. -->"
# A dialect whose instructions take more gets a page for each family: Git hosts cut long pages.
MAX_PAGE_BYTES = 300_000

# The generators that the build runs on each file.
OdsFiles = dict[Path, set[str]]


def link_source(file: Path) -> str:
    return f"[{file}](../../{file})"


def link_sections(titles: list[str]) -> str:
    anchors = (re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return ", ".join(f"[{title}](#{anchor})" for title, anchor in zip(titles, anchors))


def read_opening_comment(file: Path) -> str:
    """The first paragraph, on one line."""
    lines = takewhile(lambda line: line.startswith("// "), file.read_text().splitlines())
    return " ".join(line.removeprefix("// ") for line in lines)


class Reference:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.chips: dict[str, Chips] = defaultdict(dict)
        for line in subprocess.check_output([options.list_chips], text=True).splitlines():
            dialect, chip, *features = line.split()
            self.chips[dialect][chip] = set(features)

    def run_tablegen(self, tool: str, file: Path, *flags: str) -> str:
        command = [tool, *flags, "-I.", f"-I{self.options.include}", str(file)]
        return subprocess.check_output(command, encoding="utf-8")

    def write_page(self, name: str, *paragraphs: str) -> None:
        text = "\n\n".join(filter(None, [MARK, *paragraphs]))
        Path(self.options.out, f"{name}.md").write_text(f"{text.rstrip()}\n", encoding="utf-8")

    def write_sections(self, name: str, title: str, start: str, sections: dict[str, str]) -> None:
        contents = f"On this page: {link_sections(list(sections))}." if len(sections) > 1 else ""
        bodies = (f"## {heading}\n\n{text}" for heading, text in sections.items())
        self.write_page(name, f"# {title}", start, contents, *bodies)

    def describe_families(self, dialect: str, table: Path) -> dict[Path, str]:
        """Returns the entries of the instructions that each file defines."""
        records = json.loads(self.run_tablegen(self.options.llvm_tblgen, table, "--dump-json"))
        families = defaultdict(list)
        for instruction in Table(records, self.chips[dialect]).get_instructions():
            families[instruction.family].append(instruction)
        # TableGen gives a file's name without its folder, which may be another dialect's.
        files = {file.name: file for file in sorted(table.parent.parent.rglob("*.td"))}
        files |= {file.name: file for file in sorted(table.parent.rglob("*.td"))}
        return {
            files[name]: write_instructions(dialect, families[name], bool(self.chips[dialect]))
            for name in sorted(families)
        }

    def write_dialect(self, dialect: str, ods_files: OdsFiles, table: Path | None) -> str:
        """Returns the dialect's summary."""
        flags = ("--gen-dialect-doc", f"--dialect={dialect}")
        docs = [
            (self.run_tablegen(self.options.mlir_tblgen, file, *flags), ods_files[file])
            for file in sorted(ods_files)
        ]
        description, sections = ods.merge_dialect_docs(docs)
        if table and not description:
            description = read_opening_comment(table)
        summary = description.partition("\n")[0].partition(". ")[0].strip("_.")

        families = self.describe_families(dialect, table) if table else {}
        notation = "The [index](README.md#instructions) explains the tables of instructions."
        is_long = sum(len(text.encode()) for text in families.values()) > MAX_PAGE_BYTES
        links = []
        for file, entries in families.items():
            about = read_opening_comment(file) if file != table else ""
            start = f"{about} From {link_source(file)}.".lstrip()
            if is_long:
                page = f"{dialect}-{file.stem.lower()}"
                title = f"`{dialect}` instructions: {file.stem}"
                self.write_sections(page, title, f"{start} {notation}", {"Instructions": entries})
                links.append(f"- [{file.stem}]({page}.md){': ' if about else ''}{about}")
            else:
                sections[f"Instructions: {file.stem}"] = f"{start}\n\n{entries}"
        if is_long:
            sections = {"Instructions": "\n".join(links), **sections}
        elif families:
            description += f"\n\n{notation}"
        self.write_sections(dialect, f"The `{dialect}` dialect", description, sections)
        return summary

    def write_passes(self, files: list[Path]) -> None:
        docs: dict[str, str] = defaultdict(str)
        for file in files:
            doc = self.run_tablegen(self.options.mlir_tblgen, file, "--gen-pass-doc")
            docs[f"`{file.parent}`"] += doc
        sections = {folder: ods.write_passes(doc) for folder, doc in docs.items()}
        start = (
            "[`lathe-opt`](../tools.md#lathe-opt) runs a pass as `--PASS`, or with options as\n"
            "`--PASS='OPTION=VALUE OPTION=VALUE'`."
        )
        self.write_sections("passes", "Passes", start, sections)

    def write_index(self, summaries: dict[str, str]) -> None:
        rows = (f"| [`{name}`]({name}.md) | {summary} |" for name, summary in summaries.items())
        template = Path(__file__).with_name("index.md").read_text(encoding="utf-8")
        self.write_page("README", template.replace("@DIALECTS@", "\n".join(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--out", "--llvm-tblgen", "--mlir-tblgen", "--list-chips", "--include"):
        parser.add_argument(option, required=True)
    parser.add_argument("runs", nargs="+", help="a .td file and the flags that the build gives it")
    options = parser.parse_args()

    ods_files: dict[str, OdsFiles] = defaultdict(dict)
    tables, pass_files = {}, set()
    for name, action, *_ in map(str.split, options.runs):
        file = Path(name)
        if action == "--gen-pass-decls":
            pass_files.add(file)
        elif action == "--gen-table":
            tables[file.parts[1]] = file  # As in dialects/NAME/.
        elif action in ods.SECTIONS:
            ods_files[file.parts[1]].setdefault(file, set()).add(action)

    reference = Reference(options)
    summaries = {
        name: reference.write_dialect(name, ods_files[name], tables.get(name))
        for name in sorted({*ods_files, *tables})
    }
    reference.write_passes(sorted(pass_files))
    reference.write_index(summaries)


if __name__ == "__main__":
    main()
