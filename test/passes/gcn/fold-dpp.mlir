// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --gcn-fold-dpp \
// RUN:   | FileCheck %s

!i = !mach.imm
!s = !mach.reg<sgpr x 1>
!v = !mach.reg<vgpr x 1>

// CHECK-LABEL: @every_lane_is_written
// CHECK:       %[[A:.*]] = gcn.ds_read_b32
// CHECK:       %[[B:.*]] = gcn.ds_read_b32
// CHECK-NOT:   v_mov_b32
// CHECK:       gcn.v_mul_f32 dpp %[[A]], %[[B]], %{{.*}} control(273) bound_ctrl
// CHECK-NOT:   v_mov_b32
// CHECK:       gcn.v_subrev_f32 dpp %[[A]], %[[B]], %{{.*}} control(274) bound_ctrl
mach.func @every_lane_is_written() {
  %c = mach.imm 0
  %u = mach.undef : !v
  %a = gcn.ds_read_b32 %u : (!v) -> !v
  %b = gcn.ds_read_b32 %u offset(4) : (!v) -> !v
  %x = gcn.v_mov_b32 dpp %a, %b control(273) bound_ctrl : (!v, !v) -> !v
  gcn.v_mul_f32 %x, %b : (!v, !v) -> !v
  %zero = gcn.v_mov_b32 %c : (!i) -> !v
  %y = gcn.v_mov_b32 dpp %a, %zero control(274) : (!v, !v) -> !v
  gcn.v_sub_f32 %b, %y : (!v, !v) -> !v
  gcn.s_endpgm
}

// CHECK-LABEL: @old_value_is_the_identity
// CHECK:       %[[A:.*]] = gcn.ds_read_b32
// CHECK:       %[[B:.*]] = gcn.ds_read_b32
// CHECK-NEXT:  gcn.v_min_u32 dpp %[[A]], %[[B]], %[[B]] control(322) row_mask(10) :
mach.func @old_value_is_the_identity() {
  %c = mach.imm -1
  %u = mach.undef : !v
  %a = gcn.ds_read_b32 %u : (!v) -> !v
  %b = gcn.ds_read_b32 %u offset(4) : (!v) -> !v
  %ones = gcn.v_mov_b32 %c : (!i) -> !v
  %x = gcn.v_mov_b32 dpp %a, %ones control(322) row_mask(10) : (!v, !v) -> !v
  gcn.v_min_u32 %b, %x : (!v, !v) -> !v
  gcn.s_endpgm
}

// CHECK-LABEL:   @does_not_fold
// CHECK-COUNT-4: gcn.v_mov_b32 dpp
mach.func @does_not_fold() {
  %c = mach.imm 0
  %u = mach.undef : !v
  %scalar = mach.undef : !s
  %mask = mach.undef : !mach.reg<sgpr x 2>
  %a = gcn.ds_read_b32 %u : (!v) -> !v
  %zero = gcn.v_mov_b32 %c : (!i) -> !v
  // Rows that are left out hold 0, which is no identity of a minimum.
  %w = gcn.v_mov_b32 dpp %a, %zero control(322) row_mask(10) : (!v, !v) -> !v
  gcn.v_min_u32 %w, %a : (!v, !v) -> !v
  // The first lane of a row keeps its old value.
  %x = gcn.v_mov_b32 dpp %a, %a control(273) : (!v, !v) -> !v
  gcn.v_add_u32 %x, %a : (!v, !v) -> !v
  // DPP takes no SGPR.
  %y = gcn.v_mov_b32 dpp %a, %a control(273) bound_ctrl : (!v, !v) -> !v
  gcn.v_add_u32 %y, %scalar : (!v, !s) -> !v
  // Fewer lanes are there to be read.
  %z = gcn.v_mov_b32 dpp %a, %a control(273) bound_ctrl : (!v, !v) -> !v
  gcn.if %mask : !mach.reg<sgpr x 2> {
    gcn.v_add_u32 %z, %a : (!v, !v) -> !v
    mach.yield
  }
  gcn.s_endpgm
}
