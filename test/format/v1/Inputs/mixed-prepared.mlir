module attributes {llvm.data_layout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9", llvm.target_triple = "amdgcn-amd-amdhsa", mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  llvm.func amdgpu_kernelcc @program(%arg0: !llvm.ptr<1>, %arg1: i32) {
    %0 = llvm.mlir.constant(2 : i64) : i64
    llvm.inline_asm has_side_effects "/* lathe: min_occupancy function */", "i" %0 : (i64) -> ()
    %1 = llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32
    %2 = llvm.getelementptr %arg0[%1] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
    %3 = llvm.load %2 : !llvm.ptr<1> -> i32
    %4 = mach.to_reg %3 : i32 to !mach.reg<vgpr x 1>
    %5 = mach.from_reg %4 : !mach.reg<vgpr x 1> to !llvm.target<"mach.vgpr", 1>
    %6 = mach.to_reg %arg1 : i32 to !mach.reg<sgpr x 1>
    %7 = mach.from_reg %6 : !mach.reg<sgpr x 1> to !llvm.target<"mach.sgpr", 1>
    %c0 = mach.imm 0
    %c1 = mach.imm 1
    llvm.br ^bb1(%5, %7 : !llvm.target<"mach.vgpr", 1>, !llvm.target<"mach.sgpr", 1>)
  ^bb1(%8: !llvm.target<"mach.vgpr", 1>, %9: !llvm.target<"mach.sgpr", 1>):  // 2 preds: ^bb0, ^bb1
    %10 = mach.undef : !mach.reg<vgpr x 1>
    %11 = mach.to_reg %8 : !llvm.target<"mach.vgpr", 1> to !mach.reg<vgpr x 1>
    %12 = mach.pack %11, %10 : !mach.reg<vgpr x 1>, !mach.reg<vgpr x 1> -> !mach.reg<vgpr x 2>
    %c1_0 = mach.imm 1
    %13 = gcn.v_lshlrev_b64 %c1_0, %12 : (!mach.imm, !mach.reg<vgpr x 2>) -> !mach.reg<vgpr x 2>
    %14 = mach.extract %13[0] : !mach.reg<vgpr x 2> -> !mach.reg<vgpr x 1>
    %15 = mach.from_reg %14 : !mach.reg<vgpr x 1> to !llvm.target<"mach.vgpr", 1>
    %16 = mach.to_reg %9 : !llvm.target<"mach.sgpr", 1> to !mach.reg<sgpr x 1>
    %c1_1 = mach.imm 1
    %17 = gcn.s_sub_u32 %16, %c1_1 : (!mach.reg<sgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 1>
    %18 = mach.from_reg %17 : !mach.reg<sgpr x 1> to !llvm.target<"mach.sgpr", 1>
    %c0_2 = mach.imm 0
    %19 = gcn.s_cmp_lg_u32 %17, %c0_2 : (!mach.reg<sgpr x 1>, !mach.imm) -> !mach.reg<scc x 1>
    llvm.inline_asm has_side_effects "/* lathe: no_spill loop */", ""  : () -> ()
    %20 = mach.taken "gcn.s_cbranch_scc1" {successor_operands = array<i32: 0, 0>}(%19) : !mach.reg<scc x 1>
    %21 = llvm.mlir.constant(0 : i32) : i32
    %22 = llvm.icmp "ne" %20, %21 : i32
    llvm.cond_br %22, ^bb1(%15, %18 : !llvm.target<"mach.vgpr", 1>, !llvm.target<"mach.sgpr", 1>), ^bb2
  ^bb2:  // pred: ^bb1
    %23 = mach.to_reg %15 : !llvm.target<"mach.vgpr", 1> to !mach.reg<vgpr x 1>
    %24:2 = mach.inline_asm volatile memory "v_mov_b32 $1, 7\0Av_add_u32 $0, $0, $1" ins(%23 : !mach.reg<vgpr x 1> tied 0) outs(!mach.reg<vgpr x 1> align 2 below 16, !mach.reg<vgpr x 1> fixed 9 early)
    %25 = mach.from_reg %24#0 : !mach.reg<vgpr x 1> to i32
    llvm.store %25, %2 : i32, !llvm.ptr<1>
    llvm.return
  }
}

