#!/usr/bin/env python3
"""Takes the corpus's MLIR kernels through lathe-opt alone, runs them, and counts instructions.

The count is compared with that by way of upstream's passes, opt -O3 and lathe-llc.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import build, execute, report
from harness.cases import Case, discover, read_list
from harness.targets import TARGETS, Target
from harness.tools import CorpusError, run

HERE = Path(__file__).parent


def count_executed(case: Case, target: Target, image: Path) -> int:
    if target.kind == "gcn":
        return execute.run_gcn(case, image, "lathe-sim")
    return execute.profile_arm(case, target, image).executions.total()


def compile_directly(case: Case, target: Target, folder: Path) -> Path:
    options = f"{target.pass_options} bare-pointers=true check-allocation=true"
    kind = "hsaco" if target.kind == "gcn" else "obj"
    output = folder / f"direct.{kind}"
    source = case.folder / case.source
    run("lathe-opt", source, f"--lathe-compile={options}", f"--emit={kind}", "-o", output)
    return output if target.kind == "gcn" else build.link(case, target, output)


def compile_through_opt(case: Case, target: Target, folder: Path) -> Path:
    ir = build.make_ir(case, target, folder)
    return build.link(case, target, build.compile_ir("lathe-llc", ir, target, folder)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, required=True, help="the highest ratio that passes")
    parser.add_argument("--work", type=Path, help="keep the files here")
    options = parser.parse_args()
    cases = discover(HERE / "kernels")
    listed = read_list(HERE / "passing.txt", cases)
    tally = report.Tally()
    with tempfile.TemporaryDirectory() as temporary:
        for case in (case for case in cases if case.source.endswith(".mlir")):
            for target in (t for t in TARGETS.values() if (case.name, t.name) in listed):
                label = f"{case.name} [{target.name}]"
                folder = (options.work or Path(temporary)) / target.name / case.name
                try:
                    peer = count_executed(case, target, compile_through_opt(case, target, folder))
                    own = count_executed(case, target, compile_directly(case, target, folder))
                    label += f" {own}/{peer} = {own / peer:.2f}"
                    if own > options.limit * peer:
                        raise CorpusError(f"that is more than {options.limit}")
                    tally.succeed(label)
                except CorpusError as error:
                    tally.fail(label, str(error))
    print(tally)
    return 1 if tally.failed else 0


if __name__ == "__main__":
    sys.exit(main())
