"""usage: every_pass.py INPUT.ll

Runs each of Lathe's passes on the input at each stage of each target, and without a target. None
may crash. One that fails must give one error and keep the output, and a misplaced one must fail.
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TARGETS = {
    "gcn": ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942"],
    "a32": ["-mtriple=armv7a-linux-gnueabihf", "-mattr=+neon"],
    "a64": ["-mtriple=aarch64-linux-gnu"],
}


@dataclass
class Sample:
    path: Path
    target: str | None
    stage: int  # 0 is the LLVM dialect, and 1 to 4 are the machine stages.


def read(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def prepare(source: str) -> tuple[list[Sample], dict[str, set[int]]]:
    """Also returns the stages at which the pipelines run each pass."""
    samples: list[Sample] = []
    stages: dict[str, set[int]] = {}
    for target, flags in TARGETS.items():
        llc = ["lathe-llc", *flags, source, "--check-allocation"]
        passes = read(*llc, "--print-passes").split()
        ends = [passes[0], f"llvm-to-{target}", "mach-assign-registers", "mach-linearize"]
        for position, name in enumerate(passes[1:], 1):
            stage = sum(passes.index(end) < position for end in ends[1:])
            stages.setdefault(name.partition(",")[0], set()).add(stage)
        for stage, end in enumerate([*ends, passes[-1]]):
            text = read(*llc, f"-stop-after={end}")
            samples.append(Sample(Path(f"{target}{stage}.mlir"), target, stage))
            samples[-1].path.write_text(text)
            if target == "a64" and stage < 2:
                samples.append(Sample(Path(f"none{stage}.mlir"), None, stage))
                samples[-1].path.write_text(re.sub(r"(?m)^module .*", "module {", text))
    return samples, stages


def is_misplaced(name: str, stages: set[int], sample: Sample) -> bool:
    family = "gcn" if sample.target == "gcn" else "arm"
    if not stages or name.startswith(("lathe-", "llvm-to-")):
        return False
    if sample.target is None:
        return sample.stage > 0 or 0 not in stages
    if name.startswith(("gcn-", "arm-")) and not name.startswith(family):
        return True
    # The last passes may run again on final code.
    return sample.stage not in stages and (sample.stage, max(stages)) != (4, 3)


def main() -> None:
    samples, stages = prepare(sys.argv[1])
    pattern = r"--((?:lathe|upstream|prepare|llvm-to|mach|gcn|arm(?!-neon))-\S+) +-"
    names = sorted(set(re.findall(pattern, read("lathe-opt", "--list-passes"))))
    assert set(stages) <= set(names)
    output = Path("out")
    faults = []
    for name in names:
        for sample in samples:
            output.write_text("old")
            command = ["lathe-opt", str(sample.path), f"--{name}", "-o", str(output)]
            done = subprocess.run(command, capture_output=True, text=True)
            outcome = done.returncode, done.stderr.count("error: "), output.read_text() == "old"
            must_fail = is_misplaced(name, stages.get(name, set()), sample)
            if outcome != (1, 1, True) and (must_fail or outcome != (0, 0, False)):
                faults.append(f"{' '.join(command)}: {outcome} {done.stderr[:200]}")
    sys.exit("\n".join(faults) or None)


main()
