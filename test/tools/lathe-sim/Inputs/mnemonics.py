"""Prints which instructions of a chip the simulator refuses, other than the expected families.

The instructions are found by having LLVM disassemble each opcode of each encoding.
"""

import itertools
import re
import struct
import subprocess
import sys
from collections.abc import Iterator

REFUSED = {
    "graphics": r"image_.*|exp|v_interp_.*|v_screen_partition_.*|s_endpgm_ordered_ps_done",
    "GDS": r"ds_gws_.*|ds_ordered_count",
    "trap handler": r"s_rfe_.*|s_endpgm_saved|s_sethalt|s_setkill|s_sendmsghalt",
    "result not documented": r"v_(exp|log)_legacy_f32.*|s_dcache_discard.*"
    r"|v_mfma_ld_scale_b32",
    "used by no compiler": r"s_cbranch_(g_fork|i_fork|join)|s_setvskip|s_scratch_.*|ds_.*_src2_.*"
    r"|buffer_store_lds_dword",
}

# For each encoding: its fixed bits, where its opcode lies, the opcode's width, and values for the
# other bits of the first word and for the second word, of which some suit each opcode.
SOURCES = [0, 0x100, 0x20100, 0x4020100]
SDWA, DPP = [0x6060600, 0x60600, 0x6060000, 0x60000], [0xFF015100, 0xFF00E400]
ENCODINGS = [
    (0x80000000, 23, 7, [0], [0]),  # SOP2 and SOPK
    (0xBE800000, 8, 8, [0], [0]),  # SOP1
    (0xBF000000, 16, 8, [0], [0]),  # SOPC and SOPP
    (0xC0000000, 18, 8, [0], [0]),  # SMEM
    *(
        (fixed, shift, width, [source], seconds)
        for fixed, shift, width in [(0, 25, 6), (0x7E000000, 9, 8), (0x7C000000, 17, 8)]
        for source, seconds in [(0, [0]), (0x100, [0]), (0xF9, SDWA), (0xFA, DPP)]
    ),  # VOP2, VOP1 and VOPC
    (0xD3800000, 16, 6, [0x4000], [0x18000000]),  # VOP3P
    (0xD0000000, 16, 10, [0], SOURCES),  # VOP3 and MFMA
    (0xD4000000, 16, 2, [0], [0]),  # VINTRP
    (0xD8000000, 17, 8, [0, 0x10000], [0]),  # DS
    (0xDC000000, 18, 7, [0, 0x4000, 0x8000], [0]),  # flat, scratch and global
    (0xE0000000, 18, 7, [0, 0x10000], [0]),  # MUBUF
    (0xE8000000, 15, 4, [0], [0]),  # MTBUF
    (0xF0000000, 18, 7, [0x100], [0]),  # MIMG
    (0xC4000000, 0, 0, [0], [0]),  # exports
]
SCALED_MFMA = [(0xD3AC0000, 0x20100, opcode << 16, 0x4020100) for opcode in (0xD3AD, 0xD3AE)]


def candidates() -> Iterator[tuple[int, ...]]:
    for fixed, shift, width, firsts, seconds in ENCODINGS:
        for first, second, opcode in itertools.product(firsts, seconds, range(1 << width)):
            yield fixed | opcode << shift | first, second
    yield from SCALED_MFMA


def run(*command: str, text: str = "", check: bool = True) -> str:
    return subprocess.run(command, input=text, text=True, capture_output=True, check=check).stdout


def find_encodings(mc: list[str]) -> dict[str, str]:
    """Maps each mnemonic, with the suffix of its encoding, to the bytes of an example."""
    blocks = (struct.pack(f"<{len(words)}I", *words) for words in candidates())
    source = "".join(f"[{' '.join(map(hex, block))}]\n" for block in blocks)
    listing = run(*mc, "--disassemble", "--show-encoding", text=source, check=False)
    found: dict[str, str] = {}
    for mnemonic, encoding in re.findall(r"(?m)^\t(\w+)[^;/\n]*; encoding: \[(.*)\]", listing):
        found.setdefault(mnemonic, encoding)
    return found


def main() -> None:
    prefix, *chips = sys.argv[1:]
    for chip in chips:
        mc = ["llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={chip}"]
        encodings = find_encodings(mc)
        body = "".join(f".byte {encoding}\n" for encoding in encodings.values())
        source = f".type all,@function\nall:\n{body}.size all, .-all\n"
        run(*mc, "-filetype=obj", "-o", f"{prefix}.o", text=source)
        run("ld.lld", "-shared", f"{prefix}.o", "-o", f"{prefix}.hsaco")
        refused = run("lathe-sim", f"{prefix}.hsaco", "--list-unsupported").splitlines()
        print(f"{chip}: {len(encodings)} instructions, {len(refused)} refused")
        for line in refused:
            if not re.fullmatch("|".join(REFUSED.values()), line.split()[1].rstrip(":")):
                print("unexpected:", line)


if __name__ == "__main__":
    main()
