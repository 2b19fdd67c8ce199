"""Prints a kernel that moves values of many types through buffers.

With `uniform` there is one descriptor. With `divergent` the lanes have three between them, and two
scalar offsets. The last lanes are out of range. Further arguments name groups of atomics.
"""

import sys

TYPES = ["i8", "i16", "half", "bfloat", "i32", "float", "i64", "double", "i128", "ptr",
         "ptr addrspace(3)", "<2 x half>",
         "<4 x bfloat>", "<8 x half>", "<2 x float>", "<3 x i32>", "<4 x i32>", "<2 x i64>"]
INTEGER = "swap add sub smin umin smax umax and or xor inc dec cmpswap"
ATOMICS = {
    "integer": [(op, t) for op in INTEGER.split() for t in ("i32", "i64")],
    "float": [("fadd", "float"), ("fadd", "<2 x half>"), ("fadd", "double"), ("fmax", "double"),
              ("fmin", "double")],
    "bfloat": [("fadd", "<2 x bfloat>")],
}
ROW = 1280
lines = []


def call(t, name, *operands):
    """Returns the result's name."""
    result = f"%v{len(lines)}"
    start = "call void" if t == "void" else f"{result} = call {t}"
    lines.append(f"{start} @llvm.amdgcn.{name}({', '.join(operands)})")
    return result


def keep(t, value, slots=iter(range(0, ROW, 16))):
    at = f"%v{len(lines)}"
    lines.append(f"{at} = add nuw i32 %row, {next(slots)}")
    call("void", "raw.ptr.buffer.store", f"{t} {value}", "ptr addrspace(8) %sink", f"i32 {at}",
         "i32 0", "i32 0")


def main():
    lane = "%lane" if sys.argv[1] == "divergent" else "%group"
    lines.append(f"""define amdgpu_kernel void @buffers(
    ptr addrspace(1) %in, ptr addrspace(1) %memory, ptr addrspace(1) %out) {{
%lane = call i32 @llvm.amdgcn.workitem.id.x()
%group = call i32 @llvm.amdgcn.workgroup.id.x()
%third = udiv i32 {lane}, 22
%start = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %third
%half = and i32 {lane}, 1
%skip = shl i32 %half, 4
%offset = shl i32 %lane, 4
%further = add i32 %offset, 48
%row = mul i32 %lane, {ROW}""")
    for name, base, stride, size in (("raw", "start", 0, 960), ("records", "start", 16, 60),
                                     ("cells", "memory", 0, 1000), ("sink", "out", 0, 64 * ROW)):
        lines.append(f"%{name} = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1("
                     f"ptr addrspace(1) %{base}, i16 {stride}, i64 {size}, i32 159744)")
    lines.append("%bits = ptrtoint ptr addrspace(8) %raw to i128\n"
                 "%words = bitcast i128 %bits to <4 x i32>")
    raw, records, cells = (f"ptr addrspace(8) %{name}" for name in ("raw", "records", "cells"))

    for n, t in enumerate(TYPES):
        keep(t, call(t, "raw.ptr.buffer.load", raw, "i32 %further", "i32 0", f"i32 {n % 4}"))
    for t, offset in (("i32", 4), ("<2 x float>", "%skip"), ("i8", 0)):
        keep(t, call(t, "struct.ptr.buffer.load", records, "i32 %lane", f"i32 {offset}",
                     "i32 %skip", "i32 0"))
    keep("i32", call("i32", "raw.buffer.load", "<4 x i32> %words", "i32 8", "i32 100", "i32 0"))
    keep("i32", call("i32", "raw.ptr.buffer.load", raw, "i32 5000", "i32 0", "i32 0"))
    keep("i16", call("i16", "raw.ptr.atomic.buffer.load", raw, "i32 %offset", "i32 0", "i32 1"))
    # llc takes this descriptor to be uniform.
    lines.append("%same = call <4 x i32> @llvm.amdgcn.readfirstlane(<4 x i32> %words)")
    for t, offset in (("i32", 12), ("<2 x i32>", "%skip"), ("<3 x float>", 16),
                      ("<4 x i32>", "%offset")):
        keep(t, call(t, "s.buffer.load", "<4 x i32> %same", f"i32 {offset}", "i32 0"))

    for op, t in (case for group in sys.argv[2:] for case in ATOMICS[group]):
        a, b = (call(t, "raw.ptr.buffer.load", raw, f"i32 {at}", "i32 0", "i32 0")
                for at in ("%offset", "%further"))
        where = (cells, "i32 %offset", "i32 0", "i32 0")
        call("void", "raw.ptr.buffer.store", f"{t} {a}", *where)
        data = [f"{t} {b}", f"{t} {a}"] if op == "cmpswap" else [f"{t} {b}"]
        call(t, f"raw.ptr.buffer.atomic.{op}", *data, *where)
        keep(t, call(t, f"raw.ptr.buffer.atomic.{op}", *data, *where))
    print("\n".join(lines), "\nret void\n}")


main()
