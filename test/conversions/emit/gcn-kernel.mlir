// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942 features=-xnack' \
// RUN:   --emit=asm > %t.s
// RUN: %{mc-gcn} -mattr=-xnack %t.s -filetype=obj -o %t.o
// RUN: llvm-readelf --symbols --notes %t.o | FileCheck %s
// RUN: llvm-objdump -D --disassemble-symbols=scale.kd %t.o | FileCheck %s --check-prefix=DESCRIPTOR

// CHECK-DAG: 16 FUNC   GLOBAL PROTECTED {{.*}} scale
// CHECK-DAG: 64 OBJECT GLOBAL PROTECTED {{.*}} scale.kd

// CHECK:      .agpr_count: 2
// CHECK-NEXT: .args:
// CHECK-NEXT:   - .address_space: global
// CHECK-NEXT:     .offset: 0
// CHECK-NEXT:     .size: 8
// CHECK-NEXT:     .value_kind: global_buffer
// CHECK-NEXT:   - .offset: 20
// CHECK-NEXT:     .size: 2
// CHECK-NEXT:     .value_kind: hidden_group_size_x
// CHECK-NEXT: .group_segment_fixed_size: 128
// CHECK:      .kernarg_segment_size: 264
// CHECK-NEXT: .max_flat_workgroup_size: 256
// CHECK-NEXT: .name: scale
// CHECK:      .sgpr_count: 16
// CHECK:      .symbol: scale.kd
// CHECK:      .vgpr_count: 10
// CHECK:      amdhsa.target: 'amdgcn-amd-amdhsa--gfx942:xnack-'

// DESCRIPTOR-DAG: .amdhsa_group_segment_fixed_size 128
// DESCRIPTOR-DAG: .amdhsa_kernarg_size 264
// DESCRIPTOR-DAG: .amdhsa_accum_offset 8
// DESCRIPTOR-DAG: .amdhsa_next_free_vgpr 16
// DESCRIPTOR-DAG: .amdhsa_float_denorm_mode_32 0
// DESCRIPTOR-DAG: .amdhsa_float_denorm_mode_16_64 3
// DESCRIPTOR-DAG: .amdhsa_system_sgpr_workgroup_id_x 0
// DESCRIPTOR-DAG: .amdhsa_system_sgpr_workgroup_id_y 1
// DESCRIPTOR-DAG: .amdhsa_system_vgpr_workitem_id 1
// DESCRIPTOR-DAG: .amdhsa_user_sgpr_kernarg_segment_ptr 1

!a1 = !mach.reg<agpr x 1 at 1>
!s9 = !mach.reg<sgpr x 1 at 9>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2 = !mach.reg<sgpr x 1 at 2>
!v0 = !mach.reg<vgpr x 1 at 0>
!v4 = !mach.reg<vgpr x 1 at 4>

mach.func final protected @scale(%kernarg: !s0_1, %group: !s2, %ids: !v0) attributes {
  gcn.kernel = #gcn.kernel<
    inputs = kernarg_ptr | workgroup_id_y | workitem_id_y,
    args = [<global_buffer, offset = 0, size = 8>, <hidden_group_size_x, offset = 20, size = 2>],
    lds_size = 128, max_workgroup_size = 256, f32_denormals = flush>
} {
  %s9 = mach.physreg : !s9
  %v4 = mach.physreg : !v4
  gcn.v_mov_b32 e32 %s9 : (!s9) -> !v4
  gcn.v_accvgpr_write_b32 %v4 : (!v4) -> !a1
  gcn.s_endpgm
}
