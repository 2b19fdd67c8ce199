// AGPRs that change places on a back edge are swapped through a VGPR.
//
// RUN: %{run-gpu} %s --no-llc --kernel agprs --block 1 --arg 'u32[2]=0' | FileCheck %s
// RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s --check-prefix=SWAP

// CHECK: 22 11
// SWAP:      v_accvgpr_read_b32 [[SPARE:v[0-9]+]], [[A:a[0-9]+]]
// SWAP-NEXT: v_accvgpr_mov_b32 [[A]], [[B:a[0-9]+]]
// SWAP-NEXT: v_accvgpr_write_b32 [[B]], [[SPARE]]

!i = !mach.imm
!a = !mach.reg<agpr x 1>
!s = !mach.reg<sgpr x 1>
!pointer = !mach.reg<sgpr x 2>
!scc = !mach.reg<scc x 1>
!v = !mach.reg<vgpr x 1>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>

mach.func protected @agprs(%arguments: !s0_1, %item: !v0) attributes {
  gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workitem_id_x,
                           args = [<global_buffer, offset = 0, size = 8>]>
} {
  %c1 = mach.imm 1
  %c4 = mach.imm 4
  %c11 = mach.imm 11
  %c22 = mach.imm 22
  %out = gcn.s_load_dwordx2 %arguments : (!s0_1) -> !pointer
  %first = gcn.v_accvgpr_write_b32 %c11 : (!i) -> !a
  %second = gcn.v_accvgpr_write_b32 %c22 : (!i) -> !a
  %one = gcn.s_mov_b32 %c1 : (!i) -> !s
  mach.br ^loop(%first, %second, %one : !a, !a, !s)
^loop(%x: !a, %y: !a, %round: !s):
  %next = gcn.s_add_i32 %round, %c1 : (!s, !i) -> !s
  %again = gcn.s_cmp_le_u32 %next, %c4 : (!s, !i) -> !scc
  gcn.s_cbranch_scc1 %again ^loop(%y, %x, %next : !a, !a, !s), ^done : (!scc) -> ()
^done:
  %vx = gcn.v_accvgpr_read_b32 %x : (!a) -> !v
  %vy = gcn.v_accvgpr_read_b32 %y : (!a) -> !v
  gcn.global_store_dword saddr %item, %vx, %out : (!v0, !v, !pointer) -> ()
  gcn.global_store_dword saddr %item, %vy, %out offset(4) : (!v0, !v, !pointer) -> ()
  gcn.s_endpgm
}
