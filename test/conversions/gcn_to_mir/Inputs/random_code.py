"""Gives random code, drawn from the whole instruction table, its waits and wait states, and asks
LLVM and gcn-check-hazards whether any are missing.

Usage: random_code.py SEED FUNCTIONS CHIP...

The samples of list-instructions all use the first few registers, so most neighbours depend on each
other. Each function is a loop with a branch in it.
"""

import random
import re
import sys
from collections import defaultdict

from harness import second_opinion
from harness.tools import run

# Placeholders and jumps; then what LLVM's verifier refuses, what it takes for a pair of registers
# or for a write of VCC, and what crashes its hazard pass.
SKIPPED = re.compile(r"gcn\.(fence|v_accvgpr_swap|s_(address_of|call|return|swappc|setpc|rfe|end|"
                     r"cbranch|long_branch|barrier)|v_div_scale|ds_gws_(init|barrier|sema_br)|"
                     r"v_cmpx?_class_\w+ sdwa|ds_b?permute.*agpr)")
# An instruction is drawn by first drawing one of these families, which have rules of their own.
FAMILIES = ["_lds_", " gds|gws", "mfma_f64", r"mfma_f32_\S+f32 ", "smfmac", "mfma", "accvgpr",
            "permlane", "lane", " dpp", " sdwa", " merge", "v_cmpx", "v_cmp", "v_dot", "v_pk_|mix",
            "_co_|cndmask", "div_fmas", "fma.?_f64", "v_(rcp|exp|sqrt)", "v_cvt_.*[bf]p?[84]",
            "v_", "store_dwordx[34]", "d16", "flat_", "ds_", r"\.s_\w*(load|store|atomic)",
            "buffer_|global_|scratch_", "[sg]etreg", "-> !mach.reg<m0", "m0", "."]
# These may have results that are tied to a source, or must stay clear of them.
CONSTRAINED = re.compile("mfma|rtn|dpp|merge|mac|d16|swap|dot.c|cvt|mix|sad|writelane")


def get_samples(chip):
    target = f'#mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "{chip}">'
    lines = run("list-instructions", target).stdout.splitlines()
    names = {line.split()[0]: line for line in lines if re.search(r"mach\.(physreg|imm) ", line)}
    families = defaultdict(list)
    patterns = list(map(re.compile, FAMILIES))
    for line in lines:
        line = re.sub(r"^\s*(%\S+ (%\S+ )*= )?", "", line)
        if line.startswith("gcn.") and not SKIPPED.search(line) and not (
                chip == "gfx908" and "accvgpr_mov" in line):
            families[next(p for p in patterns if p.search(line))].append(line)
    return lines[0], names, list(families.values())


def write_function(rng, number, names, families):
    def code():
        lines = []
        for _ in range(rng.randrange(10)):
            line = rng.choice(rng.choice(families))
            # Let it write what the others read.
            if rng.random() < 0.5 and not CONSTRAINED.search(line):
                line = re.sub(r"(-> \(?!mach.reg<[va]gpr x \d+ at )\d+", r"\g<1>0", line)
            lines.append(line)
        return "\n".join(lines)

    def branch(taken, otherwise):
        kind, name = rng.choice([("scc0", "%scc0"), ("vccz", "%sgpr106-107")])
        register = names[name].split(" : ")[1]
        return f"gcn.s_cbranch_{kind} {name} ^{taken}, ^{otherwise} : ({register}) -> ()"

    body = "\n".join([code(), "mach.br ^head\n^head:", code(), branch("tail", "side"), "^side:",
                      code(), "mach.br ^tail\n^tail:", code(), branch("head", "end"), "^end:",
                      code(), "gcn.s_endpgm"])
    used = "\n".join(names[name] for name in sorted(set(re.findall(r"%[\w-]+", body))))
    return (f"mach.func linear @f{number}() attributes {{gcn.kernel = "
            f"#gcn.kernel<max_workgroup_size = 64>}} {{\n{used}\n{body}\n}}\n")


def main(seed, count, *chips):
    faults = []
    for chip in chips:
        rng = random.Random(f"{seed} {chip}")
        head, names, families = get_samples(chip)
        text = "".join(write_function(rng, n, names, families) for n in range(int(count)))
        module = run("lathe-llc", "-start-after=gcn-shrink-instructions",
                     "-stop-after=gcn-relax-branches", stdin=f"{head}\n{text}}}\n").stdout
        run("lathe-opt", "--gcn-check-hazards", stdin=module)
        functions = second_opinion.export(module)
        faults += second_opinion.find_faults(chip, functions)
        print(f"{chip}: {sum(len(function.code) for function in functions)} instructions")
    return "\n".join(faults) or 0


sys.exit(main(*sys.argv[1:]))
