// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-legalize-operands | FileCheck %s

!i = !mach.imm
!s = !mach.reg<sgpr x 1>
!ss = !mach.reg<sgpr x 2>
!v = !mach.reg<vgpr x 1>

// CHECK-LABEL: @literals_take_short_encodings
// CHECK:       %[[C:.*]] = mach.imm 1000
// CHECK:       %[[V:.*]] = mach.undef
// CHECK-NEXT:  gcn.v_add_u32 e32 %[[C]], %[[V]]
// CHECK-NEXT:  gcn.v_subrev_u32 e32 %[[C]], %[[V]]
// CHECK-NEXT:  gcn.v_fmaak_f32 %[[V]], %[[V]], %[[C]]
// CHECK-NEXT:  gcn.v_fmamk_f32 %[[V]], %[[C]], %[[V]]
mach.func @literals_take_short_encodings() {
  %c = mach.imm 1000
  %v = mach.undef : !v
  gcn.v_add_u32 %v, %c : (!v, !i) -> !v
  gcn.v_sub_u32 %v, %c : (!v, !i) -> !v
  gcn.v_fma_f32 %v, %v, %c : (!v, !v, !i) -> !v
  gcn.v_fma_f32 %c, %v, %v : (!i, !v, !v) -> !v
  gcn.s_endpgm
}

// The short encodings have no modifiers, and tie a comparison to VCC.
// CHECK-LABEL: @other_literals_go_to_sgprs
// CHECK:       %[[A:.*]] = gcn.s_mov_b32
// CHECK-NEXT:  gcn.v_add_u32 %{{.*}}, %[[A]] clamp
// CHECK-NEXT:  %[[B:.*]] = gcn.s_mov_b32
// CHECK-NEXT:  gcn.v_cmp_lt_u32 %[[B]],
mach.func @other_literals_go_to_sgprs() {
  %c = mach.imm 1000
  %v = mach.undef : !v
  gcn.v_add_u32 %v, %c clamp : (!v, !i) -> !v
  gcn.v_cmp_lt_u32 %c, %v : (!i, !v) -> !ss
  gcn.s_endpgm
}

// CHECK-LABEL: @one_value_on_the_bus
// CHECK:       %[[MASK:.*]] = mach.undef : !mach.reg<sgpr x 2>
// CHECK-NEXT:  %[[OLD:.*]] = mach.undef
// CHECK-NEXT:  %[[A:.*]] = gcn.s_not_b32
// CHECK-NEXT:  %[[B:.*]] = gcn.s_not_b32
// CHECK-NEXT:  %[[V:.*]] = gcn.v_mov_b32 e32 %[[A]]
// CHECK-NEXT:  gcn.v_fma_f32 %[[V]], %[[B]], %[[B]]
// CHECK-NEXT:  %[[V:.*]] = gcn.v_mov_b32 e32 %[[A]]
// CHECK-NEXT:  gcn.v_cndmask_b32 %[[V]], %[[OLD]], %[[MASK]]
// CHECK-NEXT:  %[[M0:.*]] = gcn.s_mov_b32 %[[B]] {{.*}} -> !mach.reg<m0 x 1>
// CHECK-NEXT:  gcn.v_writelane_b32 %[[A]], %[[M0]], %[[OLD]]
mach.func @one_value_on_the_bus() {
  %a = mach.undef : !s
  %b = mach.undef : !s
  %mask = mach.undef : !ss
  %v = mach.undef : !v
  %x = gcn.s_not_b32 %a : (!s) -> !s
  %y = gcn.s_not_b32 %b : (!s) -> !s
  gcn.v_fma_f32 %x, %y, %y : (!s, !s, !s) -> !v
  gcn.v_cndmask_b32 %x, %v, %mask : (!s, !v, !ss) -> !v
  gcn.v_writelane_b32 %x, %y, %v : (!s, !s, !v) -> !v
  gcn.s_endpgm
}

// CHECK-LABEL: @scalar_literals
// CHECK:       %[[A:.*]] = gcn.s_mov_b32
// CHECK-NEXT:  gcn.s_add_i32 %[[A]], {{.*}}, !mach.imm)
// CHECK:       %[[WIDE:.*]] = mach.pack
// CHECK-NEXT:  gcn.s_not_b64 %[[WIDE]]
mach.func @scalar_literals() {
  %a = mach.imm 1000
  %b = mach.imm 2000
  %wide = mach.imm 0x123456789
  gcn.s_add_i32 %a, %b : (!i, !i) -> !s
  gcn.s_not_b64 %wide : (!i) -> !ss
  gcn.s_endpgm
}

// CHECK-LABEL: @data_in_one_bank
// CHECK:       %[[DATA:.*]] = gcn.v_accvgpr_read_b32
// CHECK-NEXT:  gcn.ds_add_u32 rtn %{{.*}}, %[[DATA]]
mach.func @data_in_one_bank(%v: !mach.reg<vgpr x 1 at 0>, %a: !mach.reg<agpr x 1 at 0>) {
  gcn.ds_add_u32 rtn %v, %a : (!mach.reg<vgpr x 1 at 0>, !mach.reg<agpr x 1 at 0>) -> !mach.reg<vgpr x 1>
  gcn.s_endpgm
}
