!s = !mach.reg<sgpr x 1>
!scc = !mach.reg<scc x 1>
!v = !mach.reg<vgpr x 1>
!pair = !mach.reg<vgpr x 2>

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  // Doubles each value `rounds` times, and adds 7.
  llvm.func amdgpu_kernelcc @program(%values: !llvm.ptr<1>, %rounds: i32)
      attributes {mach.min_occupancy = 2} {
    %lane = rocdl.workitem.id.x : i32
    %address = llvm.getelementptr %values[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
    %value = llvm.load %address : !llvm.ptr<1> -> i32
    %start = mach.to_reg %value : i32 to !v
    %count = mach.to_reg %rounds : i32 to !s
    %zero = mach.imm 0
    %one = mach.imm 1
    mach.br ^head(%start, %count : !v, !s)
  ^head(%x: !v, %left: !s):
    %junk = mach.undef : !v
    %wide = mach.pack %x, %junk : !v, !v -> !pair
    %shifted = gcn.v_lshlrev_b64 %one, %wide : (!mach.imm, !pair) -> !pair
    %twice = mach.extract %shifted[0] : !pair -> !v
    %fewer = gcn.s_sub_u32 %left, %one : (!s, !mach.imm) -> !s
    %again = gcn.s_cmp_lg_u32 %fewer, %zero : (!s, !mach.imm) -> !scc
    gcn.s_cbranch_scc1 %again ^head(%twice, %fewer : !v, !s), ^done {mach.no_spill} : (!scc) -> ()
  ^done:
    %sum, %seven = mach.inline_asm volatile memory "v_mov_b32 $1, 7\nv_add_u32 $0, $0, $1"
        ins(%twice : !v tied 0) outs(!v align 2 below 16, !v fixed 9 early)
    %result = mach.from_reg %sum : !v to i32
    llvm.store %result, %address : i32, !llvm.ptr<1>
    llvm.return
  }
}
