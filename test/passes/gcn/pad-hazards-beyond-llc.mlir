// The rules that AMD's guides have, and llc 22 lacks.
//
// DEFINE: %{cpu} = gfx950
// DEFINE: %{pad} = lathe-opt --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=%{cpu}' --gcn-pad-hazards
// RUN: split-file %s %t
// RUN: %{pad} %t/any.mlir | FileCheck %t/any.mlir
// RUN: %{pad} %t/gfx950.mlir | FileCheck %t/gfx950.mlir
// REDEFINE: %{cpu} = gfx90a
// RUN: %{pad} %t/gfx90a.mlir | FileCheck %t/gfx90a.mlir
// REDEFINE: %{cpu} = gfx900
// RUN: %{pad} %t/any.mlir | FileCheck %t/any.mlir

//--- any.mlir
!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2 = !mach.reg<sgpr x 1 at 2>
!s3 = !mach.reg<sgpr x 1 at 3>
!vcc = !mach.reg<sgpr x 2 at 106>
!v0 = !mach.reg<vgpr x 1 at 0>
!v0_3 = !mach.reg<vgpr x 4 at 0>
!v4 = !mach.reg<vgpr x 1 at 4>

// Bit 28 of MODE skips vector instructions.
// CHECK-LABEL: @skip_bit
// CHECK:       s_setreg_b32
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  s_setreg_b32
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  s_setreg_b32
// CHECK-NEXT:  s_nop count(1)
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  s_setvskip
// CHECK-NEXT:  s_nop count(1)
// CHECK-NEXT:  s_getreg_b32
mach.func linear @skip_bit() {
  %s2 = mach.physreg : !s2
  %v0 = mach.physreg : !v0
  gcn.s_setreg_b32 %s2 id(1) size(28) : (!s2) -> ()
  gcn.v_mov_b32 %v0 : (!v0) -> !v4
  gcn.s_setreg_b32 %s2 id(3) size(32) : (!s2) -> ()
  gcn.v_mov_b32 %v0 : (!v0) -> !v4
  gcn.s_setreg_b32 %s2 id(1) offset(28) size(1) : (!s2) -> ()
  gcn.v_mov_b32 %v0 : (!v0) -> !v4
  gcn.s_setvskip %s2, %s2 : (!s2, !s2) -> ()
  gcn.s_getreg_b32 id(1) size(32) : () -> !s3
  gcn.s_endpgm
}

// CHECK-LABEL: @zero_flag_as_source
// CHECK:       v_cmp_eq_u32
// CHECK-NEXT:  "v_mov_b32 $0, 1"
// CHECK-NEXT:  s_nop count(3)
// CHECK-NEXT:  src_vccz
mach.func linear @zero_flag_as_source() {
  %v0 = mach.physreg : !v0
  gcn.v_cmp_eq_u32 %v0, %v0 : (!v0, !v0) -> !vcc
  mach.inline_asm "v_mov_b32 $0, 1" outs(!v4)
  mach.inline_asm "v_mov_b32 $0, src_vccz" outs(!v4)
  gcn.s_endpgm
}

// CHECK-LABEL: @load_over_wide_data
// CHECK:       global_store_dwordx4
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  ds_read_b32
mach.func linear @load_over_wide_data() {
  %base = mach.physreg : !s0_1
  %data = mach.physreg : !v0_3
  %v4 = mach.physreg : !v4
  gcn.global_store_dwordx4 saddr %v4, %data, %base : (!v4, !v0_3, !s0_1) -> ()
  gcn.ds_read_b32 %v4 : (!v4) -> !v0
  gcn.s_endpgm
}

// CHECK-LABEL: @scalar_atomic_is_alone
// CHECK:       s_store_dword
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  s_atomic_add
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  s_load_dword
// CHECK-NEXT:  s_load_dword
mach.func linear @scalar_atomic_is_alone() {
  %base = mach.physreg : !s0_1
  %s2 = mach.physreg : !s2
  gcn.s_store_dword %s2, %base : (!s2, !s0_1) -> ()
  gcn.s_atomic_add %s2, %base : (!s2, !s0_1) -> ()
  gcn.s_load_dword %base : (!s0_1) -> !s3
  gcn.s_load_dword %base : (!s0_1) -> !s2
  gcn.s_endpgm
}

//--- gfx950.mlir
!v0_1 = !mach.reg<vgpr x 2 at 0>
!v8 = !mach.reg<vgpr x 1 at 8>
!v8_15 = !mach.reg<vgpr x 8 at 8>

// CHECK-LABEL: @f64_result_is_overwritten
// CHECK:       v_mfma_f64_16x16x4_f64
// CHECK-NEXT:  s_nop count(15)
// CHECK-NEXT:  s_nop count(2)
// CHECK-NEXT:  v_mov_b32
mach.func linear @f64_result_is_overwritten() {
  %zero = mach.imm 0
  %factor = mach.physreg : !v0_1
  %sum = mach.physreg : !v8_15
  gcn.v_mfma_f64_16x16x4_f64 %factor, %factor, %sum : (!v0_1, !v0_1, !v8_15) -> !v8_15
  gcn.v_mov_b32 %zero : (!mach.imm) -> !v8
  gcn.s_endpgm
}

//--- gfx90a.mlir
!v0 = !mach.reg<vgpr x 1 at 0>
!v4 = !mach.reg<vgpr x 1 at 4>
!v4_7 = !mach.reg<vgpr x 4 at 4>
!v8_11 = !mach.reg<vgpr x 4 at 8>

// CHECK-LABEL: @addend_is_overwritten
// CHECK:       v_mfma_f32_16x16x4_f32
// CHECK-NEXT:  s_nop count(10)
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  s_nop count(1)
// CHECK-NEXT:  v_mfma_f32_4x4x1_16b_f32
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  v_mov_b32
mach.func linear @addend_is_overwritten() {
  %v0 = mach.physreg : !v0
  %addend = mach.physreg : !v4_7
  gcn.v_mfma_f32_16x16x4_f32 %v0, %v0, %addend : (!v0, !v0, !v4_7) -> !v8_11
  gcn.v_mov_b32 %v0 : (!v0) -> !v4
  gcn.v_mfma_f32_4x4x1_16b_f32 %v0, %v0, %addend : (!v0, !v0, !v4_7) -> !v8_11
  gcn.v_mov_b32 %v0 : (!v0) -> !v4
  gcn.s_endpgm
}
