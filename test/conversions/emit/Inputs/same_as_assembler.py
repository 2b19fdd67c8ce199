"""Gives every instruction of a target many choices of registers, and checks that Lathe's object
is the one that llvm-mc makes of the text."""

import random
import re
import subprocess
import sys

TARGETS = {
    "gcn": ("amdgcn-amd-amdhsa", "vsa"),
    "a32": ("armv7a-linux-gnueabihf", "rsdq"),
    "a64": ("aarch64-linux-gnu", "xwvqdshb"),
}
# Few numbers, so that they are often equal or one is twice another.
NUMBERS = (0, 1, 2, 4, 8, 3, 6, 12, 16, 28, 30)
COPIES = 12
# The rows that passes replace.
PLACEHOLDERS = r"a(32|64)\.(\w+_address|load_argument|\w+_stack_top)|gcn\.(fence|v_accvgpr_swap)"


def run(*command, text, check=True):
    return subprocess.run(command, input=text, capture_output=True, check=check)


def get_samples(dialect, triple, cpu, features):
    target = f'#mach.target<{dialect}, triple = "{triple}", cpu = "{cpu}", features = "{features}">'
    code = run("list-instructions", target, text=b"").stdout.decode()
    code = "".join(line for line in code.splitlines(True) if not re.search(PLACEHOLDERS, line))
    # GCN's long sample would need its branches relaxed.
    code = re.sub(r"gcn\.s_c?branch.*(\^bb\d+).*", r"mach.br \1", code)
    return run("lathe-opt", "--emit=asm", text=code.encode()).stdout.decode().splitlines()


def vary(line, prefixes, rng):
    register = rf"(?<![\w.])[{prefixes}](?:\d+\b|\[\d+:\d+\])"

    def move(match):
        """A list moves as a whole."""
        first = re.search(register, match[0])
        shift = rng.choice(NUMBERS) - int(re.search(r"\d+", first[0])[0]) if first else 0
        return re.sub(register, lambda name: re.sub(
            r"\d+", lambda number: str(int(number[0]) + shift), name[0]), match[0])

    return re.sub(rf"\{{.*?\}}|{register}", move, line)


def main():
    dialect, cpu, features = (sys.argv[1:] + [""])[:3]
    triple, prefixes = TARGETS[dialect]
    rng = random.Random(1)
    lines = []
    for line in get_samples(dialect, triple, cpu, features):
        lines.append(line)
        if re.match(r"\t[a-z]", line) and ".LBB" not in line:
            lines += dict.fromkeys(vary(line, prefixes, rng) for _ in range(COPIES))
            lines.append(line)

    mc = ("llvm-mc", f"-triple={triple}", f"-mcpu={cpu}", "-filetype=obj", "-o", "-")
    messages = run(*mc, text="\n".join(lines).encode(), check=False).stderr.decode()
    refused = set(map(int, re.findall(r"^<stdin>:(\d+):\d+: (?:error|warning)", messages, re.M)))
    text = "".join(f"{line}\n" for n, line in enumerate(lines, 1) if n not in refused).encode()
    is_same = run("assemble", triple, cpu, text=text).stdout == run(*mc, text=text).stdout
    print(f"{len(lines) - len(refused)} lines:", "same" if is_same else "different")


main()
