// RUN: lathe-opt %s | lathe-opt | FileCheck %s
// RUN: lathe-opt %s --mlir-print-op-generic | lathe-opt | FileCheck %s

!s = !mach.reg<sgpr x 1>
!ss = !mach.reg<sgpr x 2>
!v = !mach.reg<vgpr x 1>
!acc = !mach.reg<agpr x 4>
!scc = !mach.reg<scc x 1>

// CHECK-LABEL: @kernel
// CHECK-SAME:  inputs = kernarg_ptr | workitem_id_x
// CHECK-SAME:  <global_buffer, offset = 0, size = 8>
// CHECK-SAME:  lds_size = 256
mach.func @kernel(%p: !mach.reg<sgpr x 2 at 0>, %id: !mach.reg<vgpr x 1 at 0>) attributes {
  gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workitem_id_x,
                           args = [<global_buffer, offset = 0, size = 8>], lds_size = 256>
} {
  gcn.s_endpgm
}

// CHECK-LABEL: @instructions
// CHECK:       gcn.s_add_u32 {{.*}} -> (!mach.reg<sgpr x 1>, !mach.reg<scc x 1>)
// CHECK-NEXT:  gcn.v_fma_f32 %{{.*}} neg(2) abs(1) clamp omod(mul2) :
// CHECK-NEXT:  gcn.v_add_f32 e32 %
// CHECK-NEXT:  gcn.v_mov_b32 dpp %{{.*}} control(273) row_mask(3) bound_ctrl :
// CHECK-NEXT:  gcn.global_atomic_add saddr_rtn %{{.*}} offset(-8) scope(agent) volatile :
// CHECK-NEXT:  gcn.v_mfma_f32_16x16x4_f32 {{.*}} -> !mach.reg<agpr x 4>
// CHECK-NEXT:  gcn.s_waitcnt vmcnt(1)
// CHECK-NEXT:  gcn.s_cbranch_scc1 %{{.*}} ^bb1, ^bb1
mach.func @instructions() {
  %s = mach.undef : !s
  %p = mach.undef : !ss
  %v = mach.undef : !v
  %acc = mach.undef : !acc
  %sum, %carry = gcn.s_add_u32 %s, %s : (!s, !s) -> (!s, !scc)
  gcn.v_fma_f32 %v, %s, %v neg(2) abs(1) clamp omod(mul2) : (!v, !s, !v) -> !v
  gcn.v_add_f32 e32 %s, %v : (!s, !v) -> !v
  gcn.v_mov_b32 dpp %v, %v control(273) row_mask(3) bound_ctrl : (!v, !v) -> !v
  gcn.global_atomic_add saddr_rtn %v, %v, %p offset(-8) scope(agent) volatile : (!v, !v, !ss) -> !v
  gcn.v_mfma_f32_16x16x4_f32 %v, %v, %acc : (!v, !v, !acc) -> !acc
  gcn.s_waitcnt vmcnt(1)
  gcn.s_cbranch_scc1 %carry ^end, ^end : (!scc) -> ()
^end:
  gcn.s_endpgm
}
