"""Assembles each case of a test file as a kernel, runs it, and prints how it ended.

A case starts at a line `;--- NAME [KEY=VALUE]...`. The keys are in `DEFAULTS`; any other one is an
`.amdhsa_` directive. On entry s[0:1] points to a buffer of 1,024 bytes whose dword i holds i, and
v0 holds the work-item's id. A case with a line `WAIT N` runs twice: with N - 1 wait states there,
and then as NAME.padded with N. The macros of `expect.s` are at hand.
"""

import argparse
import re
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DEFAULTS = {"block": "64", "grid": "1", "chips": "", "flag": ""}
DIRECTIVES = {
    "user_sgpr_kernarg_segment_ptr": "1",
    "next_free_vgpr": "64",
    "next_free_sgpr": "32",
    "float_denorm_mode_32": "3",
}
WAIT = re.compile(r"^\s*WAIT (\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    name: str
    options: dict[str, str]
    body: str


def read_cases(text: str, chip: str) -> Iterator[Case]:
    for section in text.split("\n;--- ")[1:]:
        header, _, body = section.partition("\n")
        name, *words = header.split()
        options = DEFAULTS | dict(word.split("=") for word in words)
        if options["chips"] and chip not in options["chips"].split(","):
            continue
        if wait := WAIT.search(body):
            for suffix, count in (("", int(wait[1]) - 1), (".padded", int(wait[1]))):
                yield Case(name + suffix, options, WAIT.sub("s_nop 0\n" * count, body))
        else:
            yield Case(name, options, body)


def kernel(case: Case, chip: str) -> str:
    directives = DIRECTIVES | ({} if chip in ("gfx900", "gfx908") else {"accum_offset": "32"})
    directives |= {key: value for key, value in case.options.items() if key not in DEFAULTS}
    # The scratch descriptor comes first, and moves out of the way with the wave's offset.
    has_descriptor = "user_sgpr_private_segment_buffer" in directives
    save = "s_mov_b64 s[8:9], s[0:1]\ns_mov_b64 s[10:11], s[2:3]" if has_descriptor else ""
    return f"""
        .text
        .globl {case.name}
        .type {case.name},@function
        .p2align 8
        {case.name}:
        {save}
        s_load_dwordx2 s[0:1], {"s[4:5]" if has_descriptor else "s[0:1]"}, 0
        s_waitcnt lgkmcnt(0)
        {case.body}
        s_endpgm
        .rodata
        .p2align 6
        .amdhsa_kernel {case.name}
        {chr(10).join(f".amdhsa_{key} {value}" for key, value in directives.items())}
        .end_amdhsa_kernel
    """


def metadata(cases: list[Case]) -> str:
    entries = [
        f"- {{.name: {case.name}, .symbol: {case.name}.kd, .kernarg_segment_size: 8,"
        " .kernarg_segment_align: 8, .group_segment_fixed_size: 0, .wavefront_size: 64,"
        " .private_segment_fixed_size: 0, .sgpr_count: 32, .vgpr_count: 64,"
        " .max_flat_workgroup_size: 1024,"
        " .args: [{.offset: 0, .size: 8, .value_kind: global_buffer}]}"
        for case in cases
    ]
    lines = ["---", "amdhsa.version: [1, 2]", "amdhsa.kernels:", *entries, "..."]
    return "\n".join([".amdgpu_metadata", *lines, ".end_amdgpu_metadata\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path)
    parser.add_argument("prefix", help="where the files made here go")
    parser.add_argument("--chip", default="gfx942")
    parser.add_argument("--features", default="")
    args, simulator_flags = parser.parse_known_args()

    cases = list(read_cases(args.test.read_text(), args.chip))
    macros = Path(__file__).with_name("expect.s").read_text()
    source = macros + "".join(kernel(case, args.chip) for case in cases) + metadata(cases)
    obj, image, buffer = (Path(args.prefix + suffix) for suffix in (".o", ".hsaco", ".bin"))
    target = ["-triple=amdgcn-amd-amdhsa", f"-mcpu={args.chip}", f"-mattr={args.features}"]
    assemble = ["llvm-mc", *target, "-filetype=obj", "-o", str(obj)]
    subprocess.run(assemble, input=source, text=True, check=True)
    subprocess.run(["ld.lld", "-shared", obj, "-o", image], check=True)

    for case in cases:
        buffer.write_bytes(struct.pack("<256I", *range(256)))
        shape = ["--grid", case.options["grid"], "--block", case.options["block"]]
        command = ["lathe-sim", str(image), "--kernel", case.name, *shape, "--arg", f"buf:{buffer}"]
        command += [*simulator_flags, *case.options["flag"].split()]
        done = subprocess.run(command, capture_output=True, text=True)
        print(f"{case.name}: exit {done.returncode}\n{done.stdout}{done.stderr}", end="")


if __name__ == "__main__":
    main()
