"""Prints the cases of a test file on which the simulator and --gcn-check-hazards disagree.

Usage: compare_checker.py TEST PREFIX CHIP...
"""

import re
import subprocess
import sys
from pathlib import Path

import cases


def run(*words: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)


def compare(test: str, prefix: str, chip: str) -> None:
    runs = run(sys.executable, cases.__file__, test, prefix, "--chip", chip).stdout
    _, *parts = re.split(r"^(\S+): exit \d+$", runs, flags=re.MULTILINE)
    endings = dict(zip(parts[::2], parts[1::2]))
    all_cases = list(cases.read_cases(Path(test).read_text(), chip))
    source = Path(__file__).with_name("expect.s").read_text()
    lines = {}
    for case in all_cases:
        start = source.count("\n")
        source += cases.kernel(case, chip)
        lines[case.name] = range(start + 1, source.count("\n") + 1)
    assembly = Path(prefix + ".s")
    assembly.write_text(source + cases.metadata(all_cases))
    module = run("lathe-translate", "--import-asm", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={chip}",
                 str(assembly))
    assert module.returncode == 0, module.stderr
    report = run("lathe-opt", "--gcn-check-hazards", stdin=module.stdout).stderr
    findings = re.findall(r"\.s:(\d+):\d+: (error|warning)", report)

    faults = 0
    for name, ending in endings.items():
        is_faulty = bool(re.search(r"\[(hazard|missing-wait)\]", ending))
        verdict = min((kind for line, kind in findings if int(line) in lines[name]),
                      default="nothing")
        faults += is_faulty and verdict == "error"
        if is_faulty != (verdict == "error"):
            print(f"{chip} {name}: {'faulty' if is_faulty else 'sound'}, but gets {verdict}")
    print(f"{chip}: both find {faults} faults in {len(endings)} cases")


if __name__ == "__main__":
    for each in sys.argv[3:]:
        compare(sys.argv[1], sys.argv[2], each)
