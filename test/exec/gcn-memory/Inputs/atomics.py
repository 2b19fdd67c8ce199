"""Prints a kernel that makes every atomic update, on every type, in one kind of memory.

Each lane has its own element, so lanes contend for the words that hold narrow ones. The kernel
stores the old and the new value of each. A second argument is metadata for the updates.
"""

import sys

INTEGER = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
FLOAT = "fadd fsub fmax fmin fmaximum fminimum"
CASES = [(op, f"i{bits}") for bits in (8, 16, 32, 64) for op in INTEGER.split()]
CASES += [(op, t) for op in ("cmpxchg", "weak") for t in ("i8", "i16", "i32", "i64")]
CASES += [(op, t) for op in FLOAT.split()
          for t in ("half", "bfloat", "float", "double", "<2 x half>", "<2 x bfloat>")]
CASES += [("xchg", t) for t in ("half", "float", "double", "ptr", "ptr addrspace(3)")]
CASES += [("cmpxchg", "ptr"), ("fadd", "<2 x float>")]

# The type of %base, and the code that makes it.
MEMORIES = {
    "global": ("ptr addrspace(1)", "%base = getelementptr i8, ptr addrspace(1) %memory, i32 8"),
    "lds": ("ptr addrspace(3)", "%base = getelementptr i8, ptr addrspace(3) @lds, i32 8"),
    "private": ("ptr addrspace(5)", "%base = alloca [64 x i64], addrspace(5)"),
    "buffer": ("ptr addrspace(7)", """
  %base = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(
      ptr addrspace(1) %memory, i16 0, i64 512, i32 159744)"""),
    "flat": ("ptr", """
  %variable = alloca [64 x i64], addrspace(5)
  %private = addrspacecast ptr addrspace(5) %variable to ptr
  %global = addrspacecast ptr addrspace(1) %memory to ptr
  %low = icmp ult i32 %lane, 22
  %high = icmp ugt i32 %lane, 45
  %shared = select i1 %low, ptr %global, ptr addrspacecast (ptr addrspace(3) @lds to ptr)
  %base = select i1 %high, ptr %private, ptr %shared"""),
}


def main():
    pointer, setup = MEMORIES[sys.argv[1]]
    metadata = "".join(f", !amdgpu.{name} !{{}}" for name in sys.argv[2:])
    print(f"""@lds = internal addrspace(3) global [65 x i64] poison
define amdgpu_kernel void @atomics(
    ptr addrspace(1) %in, ptr addrspace(1) %memory, ptr addrspace(1) %out) {{
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  {setup}
  %odd = trunc i32 %lane to i1
  %first = getelementptr [2 x i64], ptr addrspace(1) %in, i32 %lane
  %second = getelementptr i64, ptr addrspace(1) %first, i32 1
  %row = getelementptr [{2 * len(CASES)} x i64], ptr addrspace(1) %out, i32 %lane""")
    for n, (op, t) in enumerate(CASES):
        at = f"{pointer} %p{n}"
        print(f"""  %p{n} = getelementptr {t}, {pointer} %base, i32 %lane
  %a{n} = load volatile {t}, ptr addrspace(1) %first
  %b{n} = load volatile {t}, ptr addrspace(1) %second
  store {t} %a{n}, {at}""")
        if op in ("cmpxchg", "weak"):
            print(f"""  %e{n} = select i1 %odd, {t} %a{n}, {t} %b{n}
  %pair{n} = cmpxchg {"weak" * (op == "weak")} {at}, {t} %e{n}, {t} %b{n} acq_rel monotonic
  %seen{n} = extractvalue {{{t}, i1}} %pair{n}, 0
  %ok{n} = extractvalue {{{t}, i1}} %pair{n}, 1
  %old{n} = select i1 %ok{n}, {t} zeroinitializer, {t} %seen{n}""")
            # A weak exchange may fail for no reason, so a strong one follows it.
            if op == "weak":
                print(f"  cmpxchg {at}, {t} %e{n}, {t} %b{n} monotonic monotonic")
        else:
            update = f'atomicrmw {op} {at}, {t} %b{n} syncscope("agent") seq_cst{metadata}'
            print(f"  %old{n} = {update}")
            # Some instructions exist only without a result.
            if op == "fadd":
                print(f"  {update}")
        print(f"  %new{n} = load {t}, {at}")
        for k, name in enumerate(("new",) if op == "weak" else ("new", "old")):
            print(f"""  %{name}.at{n} = getelementptr i64, ptr addrspace(1) %row, i32 {2 * n + k}
  store {t} %{name}{n}, ptr addrspace(1) %{name}.at{n}""")
    print("  ret void\n}")


main()
