"""Compares Lathe's cache controls and waits with llc's, for every kind of ordered access.

Each case has a global and an LDS store outstanding, then the operation, then another store. The two
compilers must give the same memory instructions with the same cache bits. At none of them may Lathe
have a counter busy that llc has drained.
"""

import re
import subprocess
import sys
from itertools import product

SCOPES = [scope + suffix for scope in ("singlethread", "wavefront", "workgroup", "agent")
          for suffix in ("", "-one-as")] + ["", "one-as"]
ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]
TAGS = ["", *(f', !mmra !{{!"amdgpu-synchronize-as", !"{name}"}}' for name in ("global", "local"))]
POINTERS = {
    "global": "ptr addrspace(1) inttoptr (i64 32 to ptr addrspace(1))",
    "flat": "ptr inttoptr (i64 32 to ptr)",
    "lds": "ptr addrspace(3) inttoptr (i32 32 to ptr addrspace(3))",
    "buffer": "ptr addrspace(7) %buffer",
}
PER_KERNEL = 10


def list_cases():
    """Yields the memory and the text of each operation, where P is the pointer and R the result."""
    for scope, ordering in product(SCOPES, ORDERINGS):
        order = f'syncscope("{scope}") {ordering}'
        if ordering != "monotonic":
            yield from (("global", f"fence {order}{tag}") for tag in TAGS)
        for memory in POINTERS:
            if ordering not in ("release", "acq_rel"):
                yield memory, f"R = load atomic i32, P {order}, align 4"
            if ordering not in ("acquire", "acq_rel"):
                yield memory, f"store atomic i32 1, P {order}, align 4"
            yield memory, f"R = atomicrmw xchg P, i32 1 {order}"
            yield memory, f"atomicrmw add P, i32 1 {order}"
            failure = "acquire" if ordering == "release" else "monotonic"
            yield memory, f"cmpxchg P, i32 1, i32 2 {order} {failure}"
    for memory, volatile, hint in product(list(POINTERS)[:3], ("", "volatile"),
                                          ("", ", !nontemporal !{i32 1}")):
        yield memory, f"R = load {volatile} i32, P{hint}"
        yield memory, f"store {volatile} i32 1, P{hint}"


def write_module(cases, pointers):
    apart = "call void @llvm.amdgcn.sched.barrier(i32 0)"
    lines = []
    for n, (memory, text) in enumerate(cases):
        if n % PER_KERNEL == 0:
            lines += [f"define amdgpu_kernel void @k{n}() {{",
                      "%buffer = addrspacecast ptr addrspace(8) null to ptr addrspace(7)"]
        lines += ['call void asm sideeffect "; begin", "~{memory}"()',
                  "store i8 0, ptr addrspace(1) null", "store i8 0, ptr addrspace(3) null", apart,
                  text.replace("P", pointers[memory]).replace("R", f"%r{n}"), apart,
                  "store i16 1, ptr addrspace(1) inttoptr (i64 8 to ptr addrspace(1))", apart,
                  'call void asm sideeffect "; end", "~{memory}"()']
        if "R" in text:
            lines.append(f'call void asm sideeffect "", "v"(i32 %r{n})')
        lines.append("call void @llvm.amdgcn.s.waitcnt(i32 0)")
        if n % PER_KERNEL == PER_KERNEL - 1 or n == len(cases) - 1:
            lines.append("ret void\n}")
    return "\n".join(lines)


def trace(assembly):
    """The memory instructions of one case, each with the counters that are busy before it."""
    busy, events = set(), []
    for line in assembly.splitlines():
        name, *words = line.split() or [""]
        if name == "s_waitcnt":
            busy -= {word[:-3] for word in words if word.endswith("(0)")}
        elif re.match("(global|flat|buffer|ds)_", name):
            bits = [word for word in words if word in ("glc", "slc", "sc0", "sc1", "nt")]
            name = re.sub("^buffer_(?=load|store|atomic)", "global_", name)
            # A write-back orders nothing by itself, and the first stores may come in either order.
            if not name.endswith(("_byte", "_b8")):
                events.append((" ".join([name, *bits]), set() if "wbl2" in name else set(busy)))
            # llc does not always wait for a write-back; release-fence.ll tests that Lathe does.
            if not name.startswith(("buffer_", "ds_")):
                busy.add("vmcnt")
            if name.startswith(("ds_", "flat_")):
                busy.add("lgkmcnt")
    return events


def compile_cases(command, cpu, module):
    assembly = subprocess.run([*command, "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={cpu}", "-o", "-"],
                              input=module, text=True, stdout=subprocess.PIPE, check=True).stdout
    return [trace(case) for case in re.findall(r"; begin\n(.*?); end\n", assembly, re.S)]


def main():
    cases = list(list_cases())
    ours = write_module(cases, POINTERS)
    # llc forgets the scope of an access to a buffer, which needs what a global one does.
    theirs = write_module(cases, {**POINTERS, "buffer": POINTERS["global"]})
    faults = 0
    for cpu in sys.argv[1:]:
        got = compile_cases(["lathe-llc"], cpu, ours)
        want = compile_cases(["llc-22", "-amdgpu-atomic-optimizer-strategy=None"], cpu, theirs)
        for case, a, b in zip(cases, got, want, strict=True):
            if len(a) != len(b) or any(x != y or not p <= q for (x, p), (y, q) in zip(a, b)):
                faults += 1
                if faults <= 10:
                    print(f"{cpu} {case}\n  Lathe: {a}\n  llc:   {b}")
        print(f"{cpu}: {len(cases)} cases")
    return 1 if faults else 0


sys.exit(main())
