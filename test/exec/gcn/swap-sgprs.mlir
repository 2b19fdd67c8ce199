// A swap of SGPRs between a comparison and its use keeps SCC, whether that is set or clear.
//
// RUN: %{run-gpu} %s --no-llc --kernel swap --block 1 --arg 'u32[1]=0' --arg i32=3 --arg i32=5 \
// RUN:   | FileCheck %s
// RUN: %{run-gpu} %s --no-llc --kernel swap --block 1 --arg 'u32[1]=0' --arg i32=5 --arg i32=3 \
// RUN:   | FileCheck %s

// CHECK: {{ }}3{{$}}

!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2_3 = !mach.reg<sgpr x 2 at 2>
!s4 = !mach.reg<sgpr x 1 at 4>
!s5 = !mach.reg<sgpr x 1 at 5>
!scc = !mach.reg<scc x 1 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>

mach.func allocated protected @swap(%arguments: !s0_1, %item: !v0) attributes {
  gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workitem_id_x,
                           args = [<global_buffer, offset = 0, size = 8>,
                                   <by_value, offset = 8, size = 4>,
                                   <by_value, offset = 12, size = 4>]>
} {
  %out = gcn.s_load_dwordx2 %arguments : (!s0_1) -> !s2_3
  %a = gcn.s_load_dword %arguments offset(8) : (!s0_1) -> !s4
  %b = gcn.s_load_dword %arguments offset(12) : (!s0_1) -> !s5
  %less = gcn.s_cmp_lt_u32 %a, %b : (!s4, !s5) -> !scc
  %a2, %b2 = mach.parallel_copy %a, %b : (!s4, !s5) -> (!s5, !s4)
  %least = gcn.s_cselect_b32 %a2, %b2, %less : (!s5, !s4, !scc) -> !s4
  %data = gcn.v_mov_b32 %least : (!s4) -> !v1
  gcn.global_store_dword saddr %item, %data, %out : (!v0, !v1, !s2_3) -> ()
  gcn.s_endpgm
}
