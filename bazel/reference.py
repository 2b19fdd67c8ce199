"""Renews docs/reference from the .td files."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    status = subprocess.call(["bazel", "build", *sys.argv[1:], "//docs:fresh_reference"], cwd=ROOT)
    if status != 0:
        return status
    stored = ROOT / "docs/reference"
    shutil.rmtree(stored, ignore_errors=True)
    stored.mkdir()
    for page in (ROOT / "bazel-bin/docs/fresh_reference").iterdir():
        shutil.copyfile(page, stored / page.name)
    return 0


if __name__ == "__main__":
    sys.exit(main())
