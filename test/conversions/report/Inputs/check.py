"""Compiles with and without a report, checks the one against the other, and prints the report.

usage: check.py PREFIX COMMAND...   where the command lacks only its output.
"""

import collections
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = Any


def run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what}: the report has {found}, and not {wanted}")


def check_metadata(function: Json, notes: str) -> None:
    kernel = next(own for own in re.split(r"\n  - ", notes)
                  if re.search(rf"\.symbol: +{re.escape(function['name'])}\.kd", own))
    counts = {key: int(value) for key, value in re.findall(r"(?m)^ *\.(\w+): +(\d+)$", kernel)}
    banks = [bank for bank in ("vgpr", "agpr", "sgpr") if f"{bank}_count" in counts]
    expect("registers", function["registers"], {bank: counts[f"{bank}_count"] for bank in banks})
    expect("spills", function["spilled"],
           {bank: counts[f"{bank}_spill_count"] for bank in ("vgpr", "sgpr")})
    expect("stack", function["stackBytes"], counts["private_segment_fixed_size"])
    expect("LDS", function["ldsBytes"], counts["group_segment_fixed_size"])


def check_arm(function: Json, code: list[str], is_a64: bool) -> None:
    text = "\n".join(code)
    if is_a64:
        vectors = {int(number) for number in re.findall(r"\b[vqdshb](\d+)\b", text)}
    else:
        each = {"s": 4, "d": 2, "q": 1}
        names = re.findall(r"(?<![.\w])([sdq])(\d+)", text)
        vectors = {int(number) // each[size] for size, number in names}
    expect("vector registers", function["registers"]["vector"], len(vectors))
    # The lowest that the stack pointer gets in the prologue.
    depth = sum(int(size) for size in re.findall(r"sub sp, sp, #(\d+)", text))
    depth += sum(int(size) for size in re.findall(r"\[sp, #-(\d+)\]!", text))
    depth += sum(4 * len(names.split(",")) for names in re.findall(r"\bpush \{(.*)\}", text))
    depth += sum(8 * (int(last or 8) - 7) for last in re.findall(r"vpush \{d8(?:-d(\d+))?", text))
    expect("stack", function["stackBytes"], depth)


def check_bank(function: Json, bank: Json) -> None:
    count = len(function["instructions"])
    held = [0] * count
    for row in bank["map"]:
        for first, last, _ in [] if row["late"] else row["spans"]:
            for index in range(first, last + 1):
                held[index] += 1
    expect("points", [len(bank["before"]), len(bank["after"])], [count, count])
    # The map also has what an instruction reads for the last time.
    expect("pressure within the map", all(a <= b for a, b in zip(bank["after"], held)), True)
    expect("pressure within the budget", max(bank["after"]) <= bank["budget"], True)
    peak = bank["peak"]
    expect("the peak", [max(bank["before"]), bank["before"][peak["instruction"]]],
           [peak["units"]] * 2)
    expect("values at the peak", sum(line["units"] for line in peak["lines"]), peak["units"])


def check_map(function: Json) -> None:
    """Each numbered register that a GPU's instruction names must be in use there."""
    spans = {row["name"]: row["spans"] for bank in function["banks"] for row in bank["map"]}
    for index, instruction in enumerate(function["instructions"]):
        for name in re.findall(r"\b[av]\d+\b", instruction["text"]):
            expect(f"{name} at {index}",
                   any(first <= index <= last for first, last, _ in spans[name]), True)


def describe(report: Json, function: Json) -> None:
    def place(source: Json) -> str:
        if not source:
            return "no line"
        file = report["files"][source["file"]]
        text = file["text"].split("\n")[source["line"] - 1].strip() if file["text"] else ""
        return f"{Path(file['name']).name}:{source['line']}: {text}"

    print("function", function["name"])
    for loop in function["loops"]:
        print(f"loop of depth {loop['depth']} at {place(loop['source'])}")
    for bank in function["banks"]:
        peak = bank["peak"]
        print(f"{bank['name']}: {peak['units']} before, {max(bank['after'])} after,"
              f" budget {bank['budget']}, peak at {place(peak['source'])}")
        for line in peak["lines"]:
            print(f"  {line['units']} from {place(line['source'])}")
    kinds = collections.Counter((own["kind"], own["bank"], own["cause"])
                                for own in function["transfers"])
    for key in sorted(kinds):
        print(*key, kinds[key])


def main(prefix: str, *command: str) -> None:
    for kind in ("asm", "obj"):
        plain, reported = Path(f"{prefix}.{kind}"), Path(f"{prefix}.reported.{kind}")
        run(*command, f"-filetype={kind}", "-o", str(plain))
        run(*command, f"-filetype={kind}", "-o", str(reported), f"--report={prefix}.json")
        expect(f"the same {kind}", reported.read_bytes() == plain.read_bytes(), True)
    report = json.loads(Path(f"{prefix}.json").read_text())
    assembly = Path(f"{prefix}.asm").read_text()
    for function in report["functions"]:
        body = assembly.split(f"\n{function['name']}:\n")[1].split("\t.size")[0]
        code = re.findall(r"(?m)^\t([a-z].*)", body)
        expect("instructions", [own["text"] for own in function["instructions"]], code)
        if function["occupancy"]:
            check_metadata(function, run("llvm-readelf", "--notes", f"{prefix}.obj"))
            check_map(function)
        elif "vector" in function["registers"]:
            check_arm(function, code, report["triple"].startswith("aarch64"))
        for bank in function["banks"]:
            check_bank(function, bank)
        expect("units in spills", sum(function["spilled"].values()),
               sum(own["units"] for own in function["transfers"] if own["kind"] == "spill"))
        describe(report, function)


if __name__ == "__main__":
    main(*sys.argv[1:])
