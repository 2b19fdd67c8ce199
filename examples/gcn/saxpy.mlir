// y[i] = a * x[i] + y[i] for i < n, in workgroups of 64. Only the kernel's inputs have registers;
// Lathe assigns the rest, and adds the writes of EXEC and the waits.
//
// RUN: lathe-opt %s --emit=asm -o %t.s \
// RUN:   --lathe-compile='triple=amdgcn-amd-amdhsa cpu=gfx942 check-allocation=true'
// RUN: %{mc-gcn} %t.s -filetype=obj -o %t.o
// RUN: ld.lld -shared %t.o -o %t.hsaco
// RUN: python3 %S/Inputs/run_saxpy.py %t.hsaco
// RUN: FileCheck %s --input-file=%t.s --implicit-check-not=v_mov
// RUN: %{lathe-llc-gcn} %s --max-registers=vgpr=32,sgpr=32 -filetype=hsaco -o %t.hsaco
// RUN: python3 %S/Inputs/run_saxpy.py %t.hsaco

!s = !mach.reg<sgpr x 1>
!pointer = !mach.reg<sgpr x 2>
!mask = !mach.reg<sgpr x 2>
!v = !mach.reg<vgpr x 1>

!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2 = !mach.reg<sgpr x 1 at 2>
!v0 = !mach.reg<vgpr x 1 at 0>

mach.func protected @saxpy(%arguments: !s0_1, %group: !s2, %item: !v0) attributes {
  gcn.kernel = #gcn.kernel<
    inputs = kernarg_ptr | workgroup_id_x | workitem_id_x,
    args = [<global_buffer, offset = 0, size = 8>, <global_buffer, offset = 8, size = 8>,
            <by_value, offset = 16, size = 4>, <by_value, offset = 20, size = 4>],
    max_workgroup_size = 64>
} {
  %c2 = mach.imm 2
  %c6 = mach.imm 6
  %x = gcn.s_load_dwordx2 %arguments : (!s0_1) -> !pointer
  %y = gcn.s_load_dwordx2 %arguments offset(8) : (!s0_1) -> !pointer
  %a = gcn.s_load_dword %arguments offset(16) : (!s0_1) -> !s
  %n = gcn.s_load_dword %arguments offset(20) : (!s0_1) -> !s

  %i = gcn.v_lshl_add_u32 %group, %c6, %item : (!s2, !mach.imm, !v0) -> !v
  %inside = gcn.v_cmp_lt_u32 %i, %n : (!v, !s) -> !mask
  gcn.if %inside : !mask {
    %offset = gcn.v_lshlrev_b32 %c2, %i : (!mach.imm, !v) -> !v
    %xi = gcn.global_load_dword saddr %offset, %x : (!v, !pointer) -> !v
    %yi = gcn.global_load_dword saddr %offset, %y : (!v, !pointer) -> !v
    %sum = gcn.v_fma_f32 %a, %xi, %yi : (!s, !v, !v) -> !v
    gcn.global_store_dword saddr %offset, %sum, %y : (!v, !v, !pointer) -> ()
    mach.yield
  }
  gcn.s_endpgm
}

// CHECK:      s_and_saveexec_b64
// CHECK:      global_load_dword
// CHECK:      s_waitcnt vmcnt(0)
// CHECK-NEXT: v_fma
