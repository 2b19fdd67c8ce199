; SCC, M0, VCC, lane masks and wide integers as operands. The text leaves its waits to the compiler.
;
; RUN: %{run-gpu} %s --no-llc --kernel special --block 2 --arg 'i32[12]=iota' --arg i32=7 | FileCheck %s
; CHECK: 5 5 8 8 20 10 1 1 8 9 0 1

define amdgpu_kernel void @special(ptr addrspace(1) %out, i32 %n) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row0 = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %loaded = call i32 asm sideeffect "global_load_dword $0, $1, off", "=&v,v,~{memory}"(ptr addrspace(1) %row0)
  %row5 = getelementptr i32, ptr addrspace(1) %row0, i32 10
  store i32 %loaded, ptr addrspace(1) %row5

  %isSeven = call i1 asm "s_cmp_eq_u32 $1, 7", "={scc},s"(i32 %n)
  call void asm sideeffect "s_cmp_eq_u32 0, 1", "~{scc}"()
  %chosen = call i32 asm "s_cselect_b32 $0, 5, 6", "=s,{scc}"(i1 %isSeven)
  store i32 %chosen, ptr addrspace(1) %row0

  %next = call i32 asm "s_add_u32 m0, m0, 1", "={m0},0,~{scc}"(i32 %n)
  %row1 = getelementptr i32, ptr addrspace(1) %row0, i32 2
  store i32 %next, ptr addrspace(1) %row1

  %isFirst = call i1 asm "v_cmp_eq_u32 vcc, 0, $1", "={vcc},v"(i32 %lane)
  %picked = call i32 asm "v_cndmask_b32 $0, 10, 20, $1", "=v,s"(i1 %isFirst)
  %row2 = getelementptr i32, ptr addrspace(1) %row0, i32 4
  store i32 %picked, ptr addrspace(1) %row2

  %wide = zext i32 %n to i128
  %high = shl i128 %wide, 96
  %changed = call i128 asm "s_sub_u32 s8, s11, 6\0As_mov_b32 s11, 0", "={s[8:11]},0,~{scc}"(i128 %high)
  %low = trunc i128 %changed to i32
  %row3 = getelementptr i32, ptr addrspace(1) %row0, i32 6
  store i32 %low, ptr addrspace(1) %row3
  ret void
}
