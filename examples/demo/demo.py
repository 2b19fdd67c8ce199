"""`./run demo`: compiles two kernels of the corpus, shows their assembly, runs and checks them."""

import re
import sys
import tempfile
import textwrap
from pathlib import Path

from harness import build, execute
from harness.cases import Case, discover
from harness.data import Buffer
from harness.targets import TARGETS, Target
from harness.tools import SUPPORT, CorpusError, run

KERNELS = {"saxpy": TARGETS["gfx942"], "sobel": TARGETS["aarch64"]}


def keep_code(assembly: str) -> str:
    """Leaves out directives and metadata."""
    code = assembly.partition(".amdgpu_metadata")[0].splitlines()
    return "\n".join(line for line in code if not re.fullmatch(r"\s*(\..*[^:])?", line))


def show(title: str, text: str) -> None:
    print(f"{title}\n\n{textwrap.indent(text.expandtabs(2).rstrip(), '    ')}\n")


def demonstrate(case: Case, target: Target, folder: Path) -> None:
    source = (case.folder / case.source).read_text()
    show(f"== {case.name}, for {target.name}", source)

    ir = build.make_ir(case, target, folder)
    flags = (f"-mtriple={target.triple}", *target.llc_flags, "-O3")
    assembly = run("lathe-llc", *flags, ir, "-o", "-").stdout
    show(f"$ lathe-llc {' '.join(flags)} {ir.name} -o -", keep_code(assembly))

    obj, _ = build.compile_ir("lathe-llc", ir, target, folder, ["--check-allocation"])
    execute.run_and_verify(case, target, build.link(case, target, obj), "lathe-sim")
    count = sum(len(a.expect or ()) for a in case.arguments if isinstance(a, Buffer))
    print(f"Ran {case.name} on {target.qemu or 'lathe-sim'}: all {count} results are right.\n")


def main() -> int:
    cases = {case.name: case for case in discover(SUPPORT.parent / "kernels")}
    with tempfile.TemporaryDirectory(prefix="lathe-demo-") as work:
        try:
            for name, target in KERNELS.items():
                demonstrate(cases[name], target, Path(work) / name)
        except CorpusError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
