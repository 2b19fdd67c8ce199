"""Prints a C file that uses each kind of load and store with each form of address.

Its comments are FileCheck's lines for the assembly, and its cases are for the tests' driver.
"""

import re
import sys

from declarations import IMMEDIATE, POINTER, Intrinsic, find_ranges, read
from run_intrinsics import ARCHITECTURES, write_stand_in

NAME = re.compile(r"v(ld|st)(\d)(q?)(_lane|_dup)?_u(\d+)(?:_x(\d))?")


def write(intrinsic: Intrinsic, is_a32: bool) -> None:
    match = NAME.fullmatch(intrinsic.name)
    assert match
    kind, stride, is_quad, one_lane, bits, members = match.groups()
    count = int(members or stride)
    size = count * (int(bits) // 8 if one_lane else 16 if is_quad else 8)
    vectors = next((p for p in intrinsic.parameters if p not in (POINTER, IMMEDIATE)), None)
    arguments = ["p"] + (["x"] if vectors else []) + [str(b) for _, b in intrinsic.ranges.values()]
    call = f"{intrinsic.name}({', '.join(arguments)})"
    data = vectors or intrinsic.result
    # Or clang would move a single lane as a scalar.
    hide = '__asm__("" : "+w"(x));' if count == 1 else ""
    body = f"x = {call}; {hide} *v = x;" if kind == "ld" else f"{call};"

    # ARMv7 splits more than 32 bytes in two, and only the first half can advance by a register.
    is_split = is_a32 and size > 32
    # No hint goes with one byte, with single elements of three registers, or with vldr. clang
    # passes no alignment on to the intrinsics with _x, or to those that fill several registers.
    has_hint = is_a32 and size > 1 and not members and not (one_lane == "_dup" and count > 1)
    if one_lane and bits != "64":
        has_hint &= count != 3
    else:
        has_hint &= size > 8
    hint = ":{{[0-9]+}}]" if has_hint else ""
    forms = {
        "by_size": ("", f"p + {size}", "]!" if is_a32 else f"], #{size}"),
        "by_register": ("", "p + step", "" if is_split else "], {{[rx][0-9]+}}"),
        "aligned": ("p = __builtin_assume_aligned(p, 32);", "p", hint),
    }
    for form, (before, result, expected) in forms.items():
        name = f"{form}_{intrinsic.name}"
        print(f"// CHECK-LABEL: {{{{^}}}}{name}:")
        if expected:
            print(f"// CHECK: {expected}")
        print(f"__attribute__((noinline)) void *{name}(void *p, long step, {data} *v) {{")
        print(f"  {data} x = *v; {hide} {before} {body} return {result};\n}}")
        # The results are the vectors, or the memory, and then how far the pointer has moved.
        start = "buffer" if form == "aligned" else f"buffer + {int(bits) // 8}"
        kept = "&v, sizeof v" if kind == "ld" else "buffer, 96"
        print(f"STATEMENT(RUN({name}, {data}, {start}, {kept}))")


def main() -> None:
    architecture = ARCHITECTURES[sys.argv[1]]
    is_a32 = sys.argv[1] == "armv7"
    intrinsics = [
        intrinsic
        for intrinsic in read(architecture.clang_flags, architecture.features)[0]
        if NAME.fullmatch(intrinsic.name) and not (is_a32 and write_stand_in(intrinsic))
    ]
    find_ranges(architecture.clang_flags, intrinsics)
    print("""#include <arm_neon.h>
#include "cases.h"
#define RUN(function, type, start, ...) \\
  type v = C(type); \\
  __builtin_memcpy(buffer, in->integers, 96); \\
  ((int *)out)[31] = (char *)function(start, B(int8_t), &v) - buffer; \\
  __builtin_memcpy(out, __VA_ARGS__)
_Alignas(32) char buffer[96];""")
    for intrinsic in intrinsics:
        write(intrinsic, is_a32)


if __name__ == "__main__":
    main()
