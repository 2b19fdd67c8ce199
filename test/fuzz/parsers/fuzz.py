"""Runs the libFuzzer programs one after another, and reports each distinct fault once."""

import argparse
import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

from seeds import ROOT, SEEDS

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
MOST_BYTES = 16384
# Changes pile up on one input, and the second that breaks it hides the first.
FLAGS = ["-timeout=60", "-detect_leaks=0", f"-max_len={MOST_BYTES}", "-mutate_depth=2"]
PROGRESS = re.compile(r"^#(\d+): cov: (\d+)", re.MULTILINE)


def run(program: Path, *words: str | Path, symbolize: bool = False) -> tuple[int, str]:
    # An input that ends in a fatal error leaks what it has allocated.
    options = f"detect_leaks=0:symbolize={symbolize:d}"
    done = subprocess.run([program, *FLAGS, *words], env={**os.environ, "ASAN_OPTIONS": options},
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace")
    return done.returncode, done.stderr


def write_seeds(name: str, corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = {seed for seed in SEEDS[name]() if 0 < len(seed) <= MOST_BYTES}
    if not seeds:
        sys.exit(f"error: the test suite has no seed for {name}")
    for seed in seeds:
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def report_faults(program: Path, faults: Path) -> int:
    """Keeps the smallest input for each stack, with its report. Returns how many those are."""
    stacks = set()
    for path in sorted(faults.iterdir(), key=lambda path: path.stat().st_size):
        status, report = run(program, path)
        stack = tuple(re.findall(r"\+(0x[0-9a-f]+)\)", report)[:8])
        # What does not fail alone was slow on a busy machine, or met the leaks of other inputs.
        if status == 0 or stack in stacks:
            path.unlink()
            continue
        stacks.add(stack)
        path.with_suffix(".txt").write_text(run(program, path, symbolize=True)[1])
        print(f"  {path}, with its report in .txt", flush=True)
    return len(stacks)


def fuzz(name: str, seconds: int, work: Path) -> bool:
    program = ROOT / f"bazel-bin/test/fuzz/parsers/fuzz-{name}"
    corpus, faults, log = work / "corpus", work / "faults", work / "log"
    write_seeds(name, corpus)
    # Earlier faults are tried again, and go once they are fixed.
    faults.mkdir(exist_ok=True)
    for report in faults.glob("*.txt"):
        report.unlink()
    # In child processes, the search goes on after a fault.
    goes_on = ["-fork=1", "-ignore_crashes=1", "-ignore_ooms=1", "-ignore_timeouts=1"]
    _, text = run(program, *goes_on, f"-max_total_time={seconds}", f"-artifact_prefix={faults}/",
                  corpus)
    log.write_text(text)
    executions, edges = ([("0", "0")] + PROGRESS.findall(text))[-1]
    print(f"{name}: {executions} executions reached {edges} edges", flush=True)
    if int(edges) == 0:
        sys.exit(f"error: the fuzzer did not run; see {log}")
    return report_faults(program, faults) == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument("--only", action="append", choices=SEEDS, help="may be repeated")
    parser.add_argument("--seconds", type=int, default=600, help="for each fuzzer (default 600)")
    parser.add_argument("--work", type=Path, default=CACHE / "lathe/fuzz",
                        help="keeps the inputs from run to run (default %(default)s)")
    args = parser.parse_args()
    if args.seconds < 1:
        parser.error("--seconds must be at least 1")
    names = args.only or list(SEEDS)
    labels = [f"//test/fuzz/parsers:fuzz-{name}" for name in names]
    build = ["bazel", "build", "--config=asan", "//tools/lathe-opt", *labels]
    if subprocess.call(build, cwd=ROOT) != 0:
        return 1
    clean = [fuzz(name, args.seconds, args.work / name) for name in names]
    print(f"fuzzers: {sum(clean)} passed, {clean.count(False)} failed")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
