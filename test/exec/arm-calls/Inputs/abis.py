"""The three ABIs, and what the generators of signatures share."""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness.tools import CorpusError, run

SETTINGS = (("-O0",), ("-O3",), ("-O3", "--max-registers=gpr=8,vector=8"))


@dataclass(frozen=True)
class Abi:
    name: str
    triple: str
    c_flags: tuple
    llc_flags: tuple
    gcc: str
    qemu: str

    @property
    def is_a64(self):
        return self.name == "aapcs64"

    def compile(self, compiler, ir, *flags):
        obj = ir.with_suffix(f".{compiler}.o")
        check = ("--check-allocation",) if compiler == "lathe-llc" else ()
        run(compiler, f"-mtriple={self.triple}", *self.llc_flags, "-relocation-model=pic", *check,
            *flags, "-filetype=obj", ir, "-o", obj)
        return obj

    def compile_c(self, source):
        obj = source.with_suffix(".gcc.o")
        run(self.gcc, *self.c_flags, "-O1", "-w", "-Wno-psabi", "-c", source, "-o", obj)
        return obj

    def expect_silence(self, *objects):
        program = objects[0].with_name("program")
        run(self.gcc, "-static", *objects, "-o", program)
        if output := run(self.qemu, program).stdout:
            raise CorpusError(output)


ABIS = (
    Abi("hard", "armv7a-linux-gnueabihf", ("-mfpu=neon-vfpv4", "-mfloat-abi=hard"),
        ("-mattr=+neon,+vfp4", "-float-abi=hard"), "arm-linux-gnueabihf-gcc", "qemu-arm"),
    Abi("softfp", "armv7a-linux-gnueabi",
        ("-march=armv7-a", "-mfpu=neon-vfpv4", "-mfloat-abi=softfp"),
        ("-mattr=+neon,+vfp4", "-float-abi=soft"), "arm-linux-gnueabi-gcc", "qemu-arm"),
    Abi("aapcs64", "aarch64-linux-gnu", (), ("-mattr=+neon",), "aarch64-linux-gnu-gcc",
        "qemu-aarch64"),
)


def main(description, check):
    """Calls `check(abi, seed, count, folder)` for each ABI and seed."""
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--abi", action="append", choices=[abi.name for abi in ABIS], help="all by default")
    add("--first", type=int, default=0, help="the first seed")
    add("--programs", type=int, default=1, help="for each ABI")
    add("--count", type=int, default=30, help="signatures in each program")
    add("--work", type=Path, metavar="DIR", help="keep the last program here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="signatures-") as temporary:
        folder = options.work or Path(temporary)
        folder.mkdir(exist_ok=True)
        for abi in ABIS:
            if options.abi and abi.name not in options.abi:
                continue
            for seed in range(options.first, options.first + options.programs):
                try:
                    check(abi, seed, options.count, folder)
                except CorpusError as error:
                    sys.exit(f"error: {abi.name}, seed {seed}: {error}")
            print(f"{abi.name}: {options.programs * options.count} signatures agree")
