// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-fold-parts | FileCheck %s

!i = !mach.imm
!v = !mach.reg<vgpr x 1>

// CHECK-LABEL: @reads_parts
// CHECK:       %[[A:.*]] = mach.undef
// CHECK-NEXT:  %[[B:.*]] = mach.undef
// CHECK-NEXT:  %[[SUM:.*]] = gcn.v_add_u32 sdwa %[[A]], %[[B]] src0_sel(byte_1) src1_sel(word_1) sext(1)
// CHECK-NEXT:  gcn.v_cvt_f32_ubyte2 %[[SUM]]
mach.func @reads_parts() {
  %c8 = mach.imm 8
  %c16 = mach.imm 16
  %mask = mach.imm 255
  %a = mach.undef : !v
  %b = mach.undef : !v
  %byte = gcn.v_bfe_i32 %a, %c8, %c8 : (!v, !i, !i) -> !v
  %half = gcn.v_lshrrev_b32 %c16, %b : (!i, !v) -> !v
  %sum = gcn.v_add_u32 %byte, %half : (!v, !v) -> !v
  %high = gcn.v_lshrrev_b32 %c16, %sum : (!i, !v) -> !v
  %third = gcn.v_and_b32 %high, %mask : (!v, !i) -> !v
  %real = gcn.v_cvt_f32_u32 %third : (!v) -> !v
  gcn.ds_write_b32 %a, %real : (!v, !v) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @keeps_an_extraction_that_stays_anyway
// CHECK-NOT:   sdwa
mach.func @keeps_an_extraction_that_stays_anyway() {
  %c16 = mach.imm 16
  %a = mach.undef : !v
  %half = gcn.v_lshrrev_b32 %c16, %a : (!i, !v) -> !v
  %sum = gcn.v_add_u32 %a, %half : (!v, !v) -> !v
  gcn.ds_write_b32 %half, %sum : (!v, !v) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @gathers_bytes
// CHECK:       %[[PATTERN:.*]] = mach.imm 201526273
// CHECK:       %[[A:.*]] = mach.undef
// CHECK-NEXT:  gcn.v_perm_b32 %[[A]], %[[A]], %[[PATTERN]]
mach.func @gathers_bytes() {
  %c8 = mach.imm 8
  %c24 = mach.imm 24
  %halves = mach.imm 84148480
  %a = mach.undef : !v
  %second = gcn.v_bfe_u32 %a, %c8, %c8 : (!v, !i, !i) -> !v
  %fourth = gcn.v_lshrrev_b32 %c24, %a : (!i, !v) -> !v
  %pair = gcn.v_perm_b32 %fourth, %second, %halves : (!v, !v, !i) -> !v
  gcn.ds_write_b32 %a, %pair : (!v, !v) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @writes_the_high_half
// CHECK:       %[[LOW:.*]] = gcn.v_cvt_f16_f32
// CHECK-NEXT:  gcn.v_cvt_f16_f32 sdwa_merge %{{.*}}, %[[LOW]] dst_sel(word_1)
// CHECK-NEXT:  gcn.ds_write_b32
mach.func @writes_the_high_half() {
  %halves = mach.imm 84148480
  %a = mach.undef : !v
  %b = mach.undef : !v
  %high = gcn.v_cvt_f16_f32 %a : (!v) -> !v
  %low = gcn.v_cvt_f16_f32 %b : (!v) -> !v
  %pair = gcn.v_perm_b32 %high, %low, %halves : (!v, !v, !i) -> !v
  gcn.ds_write_b32 %a, %pair : (!v, !v) -> ()
  gcn.s_endpgm
}
