// The unfused multiply-adds of the earlier chips, and conversions of their results to integers.
//
// DEFINE: %{run} = %{run-gpu} %s --no-llc --kernel mad --block 1 --arg 'i32[5]=0' \
// DEFINE:   --arg f32=-2.5 --arg f32=3
// RUN: %{run} --cpu gfx900 | FileCheck %s
// RUN: %{run} --cpu gfx908 | FileCheck %s
// RUN: not %{lathe-llc-gcn} %s -o - 2>&1 | FileCheck %s --check-prefix=LACKS

// CHECK: -10 5 87 -247 -10
// LACKS: error: {{.*}}v_mad_f32{{.*}}mad_f32

!i = !mach.imm
!s = !mach.reg<sgpr x 1>
!s2 = !mach.reg<sgpr x 2>
!v = !mach.reg<vgpr x 1>
!v2 = !mach.reg<vgpr x 2>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>

mach.func protected @mad(%arguments: !s0_1, %item: !v0) attributes {
  gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workitem_id_x,
                           args = [<global_buffer, offset = 0, size = 8>,
                                   <by_value, offset = 8, size = 4>,
                                   <by_value, offset = 12, size = 4>]>
} {
  %hundred = mach.imm 0x42c80000
  %out = gcn.s_load_dwordx2 %arguments : (!s0_1) -> !s2
  %sx = gcn.s_load_dword %arguments offset(8) : (!s0_1) -> !s
  %sy = gcn.s_load_dword %arguments offset(12) : (!s0_1) -> !s
  %x = gcn.v_mov_b32 %sx : (!s) -> !v
  %y = gcn.v_mov_b32 %sy : (!s) -> !v
  // -|x| * y - y = -10.5
  %a = gcn.v_mad_f32 %x, %y, %y neg(5) abs(1) : (!v, !v, !v) -> !v
  // -x * y + x = 5, and x lives on.
  %b = gcn.v_mac_f32 %x, %y, %x neg(1) : (!v, !v, !v) -> !v
  %c = gcn.v_madak_f32 %x, %b, %hundred : (!v, !v, !i) -> !v
  %d = gcn.v_mad_f32 %x, %hundred, %y : (!v, !i, !v) -> !v
  %e = gcn.v_cvt_f64_f32 %a : (!v) -> !v2
  %0 = gcn.v_cvt_i32_f32 %a : (!v) -> !v
  %1 = gcn.v_cvt_i32_f32 %b : (!v) -> !v
  %2 = gcn.v_cvt_i32_f32 %c : (!v) -> !v
  %3 = gcn.v_cvt_i32_f32 %d : (!v) -> !v
  %4 = gcn.v_cvt_i32_f64 %e : (!v2) -> !v
  gcn.global_store_dword saddr %item, %0, %out : (!v0, !v, !s2) -> ()
  gcn.global_store_dword saddr %item, %1, %out offset(4) : (!v0, !v, !s2) -> ()
  gcn.global_store_dword saddr %item, %2, %out offset(8) : (!v0, !v, !s2) -> ()
  gcn.global_store_dword saddr %item, %3, %out offset(12) : (!v0, !v, !s2) -> ()
  gcn.global_store_dword saddr %item, %4, %out offset(16) : (!v0, !v, !s2) -> ()
  gcn.s_endpgm
}
