"""Prints a kernel in which chosen SGPRs, and perhaps all VGPRs, are live across a long branch.

Each of those registers holds its own number, and lane t stores t + their sum + 0x100000 for each
time that the long block has run: n times for a loop, and otherwise once unless n is 0.
"""

import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--free", default="", help="the SGPRs that are not live")
parser.add_argument("--loop", action="store_true", help="make the long branch a back edge")
parser.add_argument("--all-vgprs", action="store_true", help="name every VGPR somewhere")
options = parser.parse_args()

taken = options.free.split(",") + ["s0"] * options.loop
names = [f"s{number}" for number in range(102)] + ["vcc_lo", "vcc_hi"]
live = [(name, number + 1) for number, name in enumerate(names) if name not in taken]


def asm(result, text, constraints, *arguments):
    call = f'asm sideeffect "{text}", "{constraints}"({", ".join(arguments)})'
    print(f"  %{result} = call i32 {call}" if result else f"  call void {call}")


print("""define amdgpu_kernel void @crowded(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %address = call ptr addrspace(1) asm sideeffect "", "=v,0"(ptr addrspace(1) %slot)""")
if options.all_vgprs:
    asm(None, "", "~{v[0:127]}")
    asm(None, "", "~{v[128:255]}")
if options.loop:
    asm("count", "", "={s0},0", "i32 %n")
else:
    print("  %skip = icmp eq i32 %n, 0")
for name, value in live:
    asm(name, f"s_movk_i32 $0, {value}", f"={{{name}}}")
print("  br label %long" if options.loop else "  br i1 %skip, label %join, label %long")

print("long:")
if options.loop:
    print("  %before = phi i32 [ %lane, %entry ], [ %after, %long ]")
    print("  %left = phi i32 [ %count, %entry ], [ %next, %long ]")
for _ in range(5):
    asm(None, r"s_branch 1f\0A.fill 15000, 4, 0\0A1:", "")
asm("after", "v_add_u32 $0, 0x100000, $0", "=v,0", "i32 %before" if options.loop else "i32 %lane")
if options.loop:
    asm("next", "s_sub_i32 $0, $0, 1", "={s0},0,~{scc}", "i32 %left")
    print("  %again = icmp sgt i32 %next, 0\n  br i1 %again, label %long, label %join")
    print("join:\n  %sum0 = phi i32 [ %after, %long ]")
else:
    print("  br label %join\njoin:\n  %sum0 = phi i32 [ %lane, %entry ], [ %after, %long ]")
for index, (name, _) in enumerate(live):
    arguments = f"i32 %sum{index}", f"i32 %{name}"
    asm(f"sum{index + 1}", "v_add_u32 $0, $2, $0", f"=v,0,{{{name}}}", *arguments)
print(f"""  store i32 %sum{len(live)}, ptr addrspace(1) %address
  ret void
}}
attributes #0 = {{ "amdgpu-flat-work-group-size"="64,64" }}""")
