// RUN: lathe-translate --export-mir %s -o %t.mir
// RUN: FileCheck %s < %t.mir
// RUN: llc -mcpu=gfx942 -start-after=branch-relaxation %t.mir -o - | FileCheck %s --check-prefix=ASM

!s0 = !mach.reg<sgpr x 1 at 0>
!s1 = !mach.reg<sgpr x 1 at 1>
!s2_3 = !mach.reg<sgpr x 2 at 2>
!scc = !mach.reg<scc x 1 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>

// CHECK: define amdgpu_kernel void @"loop"()
// CHECK: @"data" = external
// CHECK: "target-cpu"="gfx942" "target-features"="-xnack"
module attributes {
  mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942", features = "-xnack">
} {
  // A loop that starts at the first instruction gets an entry block before it.
  // CHECK-LABEL: name: "loop"
  // CHECK:       isEntryFunction: true
  // CHECK:       bb.0:
  // CHECK-NEXT:  successors: %bb.1{{$}}
  // CHECK-NEXT:  liveins: $sgpr0, $vgpr0, $vgpr1{{$}}
  // CHECK:       bb.1:
  // CHECK-NEXT:  successors: %bb.1, %bb.2{{$}}
  // CHECK:       $vgpr1 = V_MOV_B32_sdwa 0, $vgpr0, 0, 5, 2, 6, implicit $exec, implicit $vgpr1(tied-def 0)
  // CHECK-NEXT:  S_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc
  // CHECK-NEXT:  S_CBRANCH_SCC1 %bb.1, implicit $scc
  // CHECK:       bb.2:
  // CHECK:       liveins: $vgpr0{{$}}
  // CHECK:       SCRATCH_STORE_DWORD $vgpr0, $vgpr0, -8, 0
  mach.func final @loop() attributes {gcn.kernel = #gcn.kernel<max_workgroup_size = 64>} {
    %s0 = mach.physreg : !s0
    %scc = mach.physreg : !scc
    %v0 = mach.physreg : !v0
    %v1 = mach.physreg : !v1
    %c0 = mach.imm 0
    mach.br ^loop
  ^loop:
    gcn.v_mov_b32 sdwa_merge %v0, %v1 dst_sel(word_1) : (!v0, !v1) -> !v1
    gcn.s_cmp_eq_u32 %s0, %c0 : (!s0, !mach.imm) -> !scc
    gcn.s_cbranch_scc1 %scc ^loop, ^end : (!scc) -> ()
  ^end:
    gcn.scratch_store_dword %v0, %v0 offset(-8) : (!v0, !v0) -> ()
    gcn.s_endpgm
  }

  // An op of several instructions, and inline assembly, become those instructions.
  // CHECK-LABEL: name: "expanded"
  // CHECK:       $sgpr2_sgpr3 = S_GETPC_B64
  // CHECK-NEXT:  S_ADD_U32 $sgpr2, target-flags(amdgpu-rel32-lo) @"data" + 12
  // CHECK-NEXT:  S_ADDC_U32 $sgpr3, target-flags(amdgpu-rel32-hi) @"data" + 20
  // CHECK-NEXT:  S_CBRANCH_SCC1 %bb.2
  // CHECK:       S_BRANCH %bb.3
  // CHECK:       bb.3:
  // CHECK-NEXT:  successors: %bb.5{{$}}
  // CHECK:       S_SLEEP 3
  // CHECK-NEXT:  S_SLEEP 3
  // CHECK:       S_SETPC_B64 $sgpr2_sgpr3
  // CHECK:       bb.5:
  // CHECK:       S_ENDPGM 0
  // ASM-LABEL:   {{^}}expanded:
  // ASM:         s_add_u32 s2, s2, data@rel32@lo+12
  mach.func final @expanded() attributes {gcn.kernel = #gcn.kernel<max_workgroup_size = 64>} {
    %s0 = mach.physreg : !s0
    %s1 = mach.physreg : !s1
    %s2_3 = mach.physreg : !s2_3
    %data = mach.symbol @data offset 8
    gcn.s_address_of %data : (!mach.imm) -> !s2_3
    gcn.s_swap_b32 keep_scc %s0, %s1 : (!s0, !s1) -> (!s0, !s1)
    mach.inline_asm ".rept 2\0As_sleep 3\0A.endr"
    gcn.s_long_branch forward %s2_3 ^far, ^far : (!s2_3) -> ()
  ^skipped:
    gcn.s_endpgm
  ^far:
    gcn.s_endpgm
  }
}
