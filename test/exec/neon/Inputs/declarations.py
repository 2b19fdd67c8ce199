"""Reads the intrinsics of clang's arm_neon.h and arm_fp16.h, as one target sees them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from subprocess import PIPE, run

INCLUDES = "#include <arm_neon.h>\n#include <arm_fp16.h>\n"
POINTER, IMMEDIATE = "pointer", "immediate"

_FUNCTION = re.compile(
    r'^static __inline__ [^\n]*target\("([^"]*)"\)\)\) (\w+) (\w+)\(([^\n]*)\) \{\n(.*?)^\}',
    re.M | re.S,
)
_MACRO = re.compile(r"^#define (\w+)\(([^)]*)\) __extension__ (.*)", re.M)
_OUT_OF_RANGE = re.compile(r"^<stdin>:(\d+):.*outside the valid range \[(\d+), (\d+)\]", re.M)


@dataclass
class Intrinsic:
    name: str
    result: str
    # A type, POINTER or IMMEDIATE for each.
    parameters: list[str]
    body: str
    features: frozenset[str] = frozenset()
    # By the position of the parameter.
    ranges: dict[int, tuple[int, int]] = field(default_factory=dict)


def _clang(flags: Sequence[str], source: str, check: bool = True) -> tuple[str, str]:
    command = ["clang-22", *flags, "-ffreestanding", "-xc", "-"]
    done = run(command, input=source, stdout=PIPE, stderr=PIPE, text=True)
    if check and done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout, done.stderr


def _read_macro(name: str, parameters: str, body: str) -> Intrinsic:
    def find_type(position: int, parameter: str) -> str:
        if copy := re.search(rf"(\w+) __\w+ = {parameter};", body):
            return copy[1]
        return POINTER if position == 0 and name.startswith(("vld", "vst")) else IMMEDIATE

    result = re.search(r"(\w+) __ret\w*;", body)
    types = [find_type(at, text.strip()) for at, text in enumerate(parameters.split(","))]
    return Intrinsic(name, result[1] if result else "void", types, body)


def read(flags: Sequence[str], features: set[str]) -> tuple[list[Intrinsic], list[str]]:
    """The intrinsics that `flags` enable, and the names of the others.

    `features` are those of the header's `target` attributes that the flags satisfy.
    """
    text = _clang([*flags, "-E", "-dD", "-P"], INCLUDES)[0]
    declared = {}
    for needs, result, name, parameters, body in _FUNCTION.findall(text):
        types = [POINTER if "*" in p else p.split()[0] for p in parameters.split(",")]
        declared[name] = Intrinsic(name, result, types, body, frozenset(needs.split(",")))
    for name, parameters, body in _MACRO.findall(text):
        declared[name] = _read_macro(name, parameters, body)
    mentioned = re.findall(r"^(?:#define|static [^{]*) (v\w+)\(", text, re.M)
    if unread := set(mentioned) - set(declared):
        raise SystemExit(f"cannot read the declarations of {' '.join(sorted(unread))}")

    # A macro names no feature, but clang knows those of the builtins behind it.
    builtins = sorted(set(re.findall(r"__builtin_neon_\w+", text)))
    question = "".join(f"#if !__has_builtin({name})\n{name}\n#endif\n" for name in builtins)
    missing = set(_clang([*flags, "-E", "-P"], question)[0].split())

    @cache
    def is_enabled(name: str) -> bool:
        if name not in declared:
            return name not in missing
        callees = re.findall(r"(\w+)\(", declared[name].body)
        return declared[name].features <= features and all(map(is_enabled, callees))

    names = sorted(name for name in declared if name.startswith("v"))
    return [declared[n] for n in names if is_enabled(n)], [n for n in names if not is_enabled(n)]


def find_ranges(flags: Sequence[str], intrinsics: Sequence[Intrinsic]) -> None:
    """Learns the range of each immediate from clang's complaint about a value beyond it."""
    probes = [(i, at) for i in intrinsics for at, p in enumerate(i.parameters) if p == IMMEDIATE]
    lines = [INCLUDES, "void probe(void *p) {\n#line 1\n"]
    for intrinsic, position in probes:
        fixed = {POINTER: "p", IMMEDIATE: "0"}
        arguments = [fixed.get(p, f"*({p} *)p") for p in intrinsic.parameters]
        arguments[position] = "999"
        lines.append(f"{intrinsic.name}({', '.join(arguments)});\n")
    quiet = ["-fsyntax-only", "-ferror-limit=0", "-fno-caret-diagnostics", "-Wno-unused"]
    complaints = _clang([*flags, *quiet], "".join(lines) + "}", check=False)[1]
    found = {int(line): (int(a), int(b)) for line, a, b in _OUT_OF_RANGE.findall(complaints)}
    for line, (intrinsic, position) in enumerate(probes, 1):
        if line not in found:
            raise SystemExit(f"cannot call {intrinsic.name}: argument {position} has no range")
        intrinsic.ranges[position] = found[line]
