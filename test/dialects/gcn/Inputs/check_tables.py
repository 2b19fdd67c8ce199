"""Holds the instruction tables against LLVM's assembler, disassembler and machine IR.

Usage: check_tables.py FOLDER CHIP...
"""

import re
import struct
import subprocess
import sys
from pathlib import Path

# Passes replace these ops.
PLACEHOLDERS = r"gcn\.(fence|v_accvgpr_swap_b32)\b"
# What the hardware has and the tables leave out. The sweep also skips images and exports.
LEFT_OUT = {
    r"v_interp_.*|s_endpgm_ordered_ps_done": "graphics",
    r"s_cbranch_(._fork|join)": "a stack of branches that no control-flow graph describes",
    r"s_cbranch_cdbg.*": "branches for debuggers",
    r"v_mfma_ld_scale_b32": "the first half of v_mfma_scale",
    r"v_cvt_f64_.32_dpp": "before gfx90a, DPP has no old value of 64 bits",
    r"v_pk_fmac_f16_(e64|sdwa)": "encodings whose halves have no documented meaning",
}
# What the assembler takes and the tables refuse on that chip.
WITHHELD = {
    ("gfx908", r"v_mfma\w+ a#, N"): "gfx908 misreads a constant accumulator",
}
# LLVM's verifier refuses the symbol of a call and three distinct sources of a division. Its code
# generator cannot print the last, and prints a long branch's distance as a number.
NOT_IN_MIR = r"gcn\.(s_call_b64|v_div_scale_f..|v_screen_partition_4se_b32 dpp)\b"
# On the other chips it cannot print several instructions that it never selects.
PRINTED_ON = ["gfx90a", "gfx950"]
LONG_BRANCH = r"gcn\.s_long_branch .* (\^\w+), .*"


def run(*command, text=None, check=True):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if check and (done.returncode != 0 or done.stderr):
        sys.exit(f"{' '.join(map(str, command))}:\n{done.stderr[:3000]}")
    return done.stdout


def mc(chip, *flags, **options):
    return run("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={chip}", *flags, **options)


def instructions(text):
    return re.findall(r"^\s+([a-z]\w*_\w.*)$", text.partition(".amdhsa_kernel")[0], re.M)


def without(pattern, text):
    return "".join(line for line in text.splitlines(True) if not re.search(pattern, line))


def get_samples(chip):
    target = f'#mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "{chip}">'
    done = subprocess.run(["list-instructions", target], capture_output=True, text=True, check=True)
    assert "gcn." not in done.stderr, done.stderr
    text = without(PLACEHOLDERS, done.stdout)
    if chip == "gfx908":
        text = without(r"gcn\.v_accvgpr_mov_b32", text)
    kernel = " attributes {gcn.kernel = #gcn.kernel<max_workgroup_size = 64>}"
    return text.replace("@samples()", "@samples()" + kernel)


def get_shape(line):
    """The line without the numbers of registers and constants."""
    line = re.sub(r"\b([sva])(\d+\b|\[\d+:\d+\])", r"\1#", line)
    line = re.sub(r"(?<=[ (])-?(0x\w+|\d[\d.]*)", "N", line)
    # The samples of matrix instructions do not have each mix of banks with each modifier.
    return re.sub(r"(v_mfma\w+ .#), .#, .#(, \S+).*", r"\1\2", line)


def sweep():
    """Each opcode of each encoding, with enough kinds of operands that one of them decodes."""
    nop, v0 = 0xBF800000, 256
    formats = [  # Its bits, the opcode's position and range, and other bits of the two words.
        (0x80000000, 23, 96, [(0, nop)]),
        (0xB0000000, 23, 29, [(0, nop)]),
        (0xBE800000, 8, 256, [(0, nop)]),
        (0xBF000000, 16, 256, [(0, nop)]),
        (0xC0000000, 18, 256, [(0, 0)]),
        (0xD0000000, 16, 1024, [(0, 0), (0, v0), (1 << 14, v0 | v0 << 9 | 3 << 27),
                                (0, v0 | v0 << 9 | v0 << 18), (1 << 14, v0 | 3 << 27)]),
        (0xD8000000, 17, 256, [(0, 0), (1 << 16, 0)]),
        (0xDC000000, 18, 128, [(0, 0), (1 << 14, 0x7F0000), (2 << 14, 0x7F0000)]),
        (0xE0000000, 18, 128, [(0, 0), (1 << 16, 0)]),
        (0xE8000000, 15, 16, [(0, 0)]),
    ]
    short = [(v0, nop), (0, nop), (250, 0xFF015100), (250, 0xFF00E400), (249, 0x00060600),
             (249, 0x00060000)]
    formats += [(0, 25, 62, short), (0x7E000000, 9, 256, short), (0x7C000000, 17, 256, short)]
    words = [(bits | opcode << shift | low, high) for bits, shift, count, others in formats
             for opcode in range(count) for low, high in others]
    return "".join(f"[{' '.join(map(str, struct.pack('<II', *pair)))}]\n" for pair in words)


def reassemble(chip, lines):
    """Those lines that the assembler takes, each with the spelling that it prefers."""
    text = mc(chip, text="".join(f"l{n}: {line}\n" for n, line in enumerate(lines)), check=False)
    return {lines[int(n)]: line for n, line in re.findall(r"^l(\d+):\n\t(\w.*)", text, re.M)}


def check_complete(chip, own):
    known = {line.split()[0] for line in own}
    decoded = instructions(mc(chip, "--disassemble", text=sweep(), check=False))
    mnemonics = {line.split()[0] for line in decoded}
    unswept = {name for name in known - mnemonics if not name.startswith("v_mfma_scale")}
    assert not unswept, f"the sweep misses {sorted(unswept)} on {chip}"
    missing = {name for name in mnemonics - known
               if not any(re.fullmatch(pattern, name) for pattern in LEFT_OUT)}
    # The disassembler decodes DPP of 64 bits on chips that have none.
    wide = [line for line in decoded if line.split()[0] in missing and "_dpp" in line]
    missing -= {line.split()[0] for line in wide}
    missing |= {line.split()[0] for line in reassemble(chip, wide)}
    assert not missing, f"{chip} has no row for {sorted(missing)}"
    return len(known)


def check_refused(chip, own, foreign):
    shapes = set(map(get_shape, own))
    others = {shape: line for shape, line in foreign.items() if shape not in shapes}
    # A line may be another chip's spelling of one of ours.
    taken = [line for line in reassemble(chip, list(others.values())).values()
             if get_shape(line) not in shapes and not any(
                 chip == where and re.match(pattern, get_shape(line))
                 for where, pattern in WITHHELD)]
    assert not taken, f"the tables deny {chip} these:\n" + "\n".join(taken[:40])
    return len(others)


def check_export(chip, samples, folder):
    """LLVM verifies the exported samples, and prints the instructions that Lathe does."""
    def spell(text):
        lines = instructions(mc(chip, text="\n".join(instructions(text)), check=False))
        return [line.split()[0] if "branch" in line else line for line in lines]

    source, mir = folder / f"{chip}.mlir", folder / f"{chip}.mir"
    source.write_text(re.sub(LONG_BRANCH, r"mach.br \1", without(NOT_IN_MIR, samples)))
    run("lathe-translate", "--export-mir", source, "-o", mir)
    if chip not in PRINTED_ON:
        run("llc", "-run-pass=none", mir, "-o", "-")
        return
    ours = spell(run("lathe-llc", source, "-o", "-"))
    theirs = spell(run("llc", f"-mcpu={chip}", "-start-after=branch-relaxation", mir, "-o", "-"))
    for a, b in zip(ours, theirs, strict=True):
        assert a == b, f"on {chip}, {a} is exported as {b}"


def main(folder, *chips):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    own, foreign = {}, {}
    for chip in chips:
        samples = get_samples(chip)
        written = run("lathe-llc", "-o", "-", text=samples)
        own[chip] = instructions(mc(chip, text=written))
        foreign.update((get_shape(line), line) for line in own[chip] if "@" not in line)
        check_export(chip, samples, folder)
    for chip in chips:
        print(f"{chip}: {len(own[chip])} samples of {check_complete(chip, own[chip])} mnemonics,",
              f"{check_refused(chip, own[chip], foreign)} of other chips")


main(*sys.argv[1:])
