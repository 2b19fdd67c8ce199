"""Gives every instruction of a target many choices of registers, and checks that Lathe's object
is the one that llvm-mc makes of the text."""

import random
import re
import subprocess
import sys

# With the last register of each kind, since the assembler takes any beyond it for a symbol.
TARGETS = {
    "gcn": ("amdgcn-amd-amdhsa", {"v": 255, "s": 101, "a": 255}),
    "a32": ("armv7a-linux-gnueabihf", {"r": 12, "s": 31, "d": 31, "q": 15}),
    "a64": ("aarch64-linux-gnu", {"x": 30, "w": 30} | dict.fromkeys("vqdshb", 31)),
}
# Few numbers, so that they are often equal or one is twice another.
NUMBERS = (0, 1, 2, 4, 8, 3, 6, 12, 16, 28, 29, 30, 31, 100, 252)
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


def vary(line, limits, rng):
    register = rf"(?<![\w.])[{''.join(limits)}](?:\d+\b|\[\d+:\d+\])"

    def move(match):
        """A list moves as a whole."""
        names = re.findall(register, match[0])
        if not names:
            return match[0]
        own = [int(number) for number in re.findall(r"\d+", " ".join(names))]
        room = limits[names[0][0]] - (max(own) - own[0])
        shift = rng.choice([number for number in NUMBERS if number <= room]) - own[0]
        return re.sub(register, lambda name: re.sub(
            r"\d+", lambda number: str(int(number[0]) + shift), name[0]), match[0])

    return re.sub(rf"\{{.*?\}}|{register}", move, line)


def main():
    dialect, cpu, features = (sys.argv[1:] + [""])[:3]
    triple, limits = TARGETS[dialect]
    rng = random.Random(1)
    lines = []
    for line in get_samples(dialect, triple, cpu, features):
        lines.append(line)
        if re.match(r"\t[a-z]", line) and ".LBB" not in line:
            lines += dict.fromkeys(vary(line, limits, rng) for _ in range(COPIES))
            lines.append(line)

    mc = ("llvm-mc", f"-triple={triple}", f"-mcpu={cpu}", "-filetype=obj", "-o", "-")
    # After an error it may skip a line.
    messages = run(*mc, text="\n\n".join(lines).encode(), check=False).stderr.decode()
    refused = set(map(int, re.findall(r"^<stdin>:(\d+):\d+: (?:error|warning)", messages, re.M)))
    text = "".join(f"{line}\n" for n, line in enumerate(lines) if 2 * n + 1 not in refused)
    text = text.encode()
    is_same = run("assemble", triple, cpu, text=text).stdout == run(*mc, text=text).stdout
    print(f"{len(lines) - len(refused)} lines:", "same" if is_same else "different")


main()
