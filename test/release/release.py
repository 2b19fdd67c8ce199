"""Checks the last commit from outside the checkout. These checks rebuild Lathe, so CI has none."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from dependents import check_cache, check_reuse, check_rules
from newer_bazel import check_bazel7
from packages import check_package
from tally import Tally
from workspace import CheckFailed, Release, run

CHECKS = {
    "package": check_package,
    "rules": check_rules,
    "reuse": check_reuse,
    "cache": check_cache,
    "bazel7": check_bazel7,
}


def get_disk_cache() -> Path:
    """The same as .ci/run's, which holds the build that the packages need."""
    caches = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    return Path(os.environ.get("LATHE_DISK_CACHE", caches / "lathe/bazel")).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run test --release", description=__doc__)
    parser.add_argument("--only", action="append", choices=CHECKS, help="may be repeated")
    options = parser.parse_args()
    commit = run("git", "rev-parse", "HEAD").strip()
    if run("git", "status", "--porcelain"):
        print(f"Checking {commit[:12]}, without the changes that are not committed")

    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="lathe-release-") as scratch:
        release = Release(Path.cwd(), commit, Path(scratch), get_disk_cache())
        for name in dict.fromkeys(options.only or CHECKS):
            print(f"{name}:", flush=True)
            start = time.monotonic()
            try:
                CHECKS[name](release)
                tally.passed += 1
                print(f"  passed in {time.monotonic() - start:.0f} s")
            except (CheckFailed, OSError) as problem:
                tally.failed += 1
                print(f"  FAILED: {problem}")
    return tally.finish("release")


if __name__ == "__main__":
    sys.exit(main())
