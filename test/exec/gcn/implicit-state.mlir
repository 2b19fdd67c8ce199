// Instructions that read M0 or write EXEC or MODE keep their meaning through every pass.
//
// DEFINE: %{run} = %{run-gpu} %s --no-llc --kernel state --block 4 --arg 'i32[20]=0'
// RUN: %{run} --cpu gfx900 | FileCheck %s
// RUN: %{run} --cpu gfx950 | FileCheck %s

// Two bases in LDS; the lanes below 2; and 1 + 2^-30, rounded to nearest and then upward.
// CHECK:      0 1 2 3 10 11 12 13
// CHECK-SAME: 10 11 0 0
// CHECK-SAME: 1065353216 1065353216 1065353216 1065353216
// CHECK-SAME: 1065353217 1065353217 1065353217 1065353217

!i = !mach.imm
!s2 = !mach.reg<sgpr x 2>
!v = !mach.reg<vgpr x 1>
!m0 = !mach.reg<m0 x 1>
!exec = !mach.reg<sgpr x 2 at 126>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>

mach.func protected @state(%arguments: !s0_1, %id: !v0) attributes {
  gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workitem_id_x, lds_size = 128,
                           args = [<global_buffer, offset = 0, size = 8>], max_workgroup_size = 64>
} {
  %c0 = mach.imm 0
  %c1 = mach.imm 1
  %c2 = mach.imm 2
  %c10 = mach.imm 10
  %c64 = mach.imm 64
  %one = mach.imm 0x3f800000
  %small = mach.imm 0x30800000
  %exec = mach.physreg : !exec
  %out = gcn.s_load_dwordx2 %arguments : (!s0_1) -> !s2
  %at = gcn.v_lshlrev_b32 %c2, %id : (!i, !v0) -> !v
  %more = gcn.v_add_u32 %c10, %id : (!i, !v0) -> !v

  %low = gcn.s_mov_b32 %c0 : (!i) -> !m0
  %high = gcn.s_mov_b32 %c64 : (!i) -> !m0
  gcn.ds_write_addtid_b32 %id, %low : (!v0, !m0) -> ()
  gcn.ds_write_addtid_b32 %more, %high : (!v, !m0) -> ()
  %a = gcn.ds_read_addtid_b32 %low : (!m0) -> !v
  %b = gcn.ds_read_b32 %at offset(64) : (!v) -> !v
  gcn.global_store_dword saddr %at, %a, %out : (!v, !v, !s2) -> ()
  gcn.global_store_dword saddr %at, %b, %out offset(16) : (!v, !v, !s2) -> ()

  %all = gcn.s_mov_b64 %exec : (!exec) -> !s2
  gcn.v_cmpx_lt_u32 %id, %c2 : (!v0, !i) -> (!s2, !exec)
  %tiny0 = gcn.v_mov_b32 %small : (!i) -> !v
  gcn.global_store_dword saddr %at, %more, %out offset(32) : (!v, !v, !s2) -> ()
  gcn.s_mov_b64 %all : (!s2) -> !exec

  %tiny = gcn.v_mov_b32 %small : (!i) -> !v
  %nearest = gcn.v_add_f32 %one, %tiny : (!i, !v) -> !v
  gcn.s_setreg_imm32_b32 %c1 id(1) size(2) : (!i) -> ()
  %upward = gcn.v_add_f32 %one, %tiny : (!i, !v) -> !v
  gcn.global_store_dword saddr %at, %nearest, %out offset(48) : (!v, !v, !s2) -> ()
  gcn.global_store_dword saddr %at, %upward, %out offset(64) : (!v, !v, !s2) -> ()
  gcn.s_endpgm
}
