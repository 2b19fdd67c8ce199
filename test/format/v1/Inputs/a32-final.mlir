module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<8, function_dependent = false>, "dlti.legal_int_widths" = array<i32: 32>, "dlti.stack_alignment" = 64 : i64>, llvm.data_layout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64", llvm.module_asm = [], llvm.target_triple = "armv7-unknown-linux-gnueabihf", mach.target = #mach.target<a32, triple = "armv7-unknown-linux-gnueabihf", cpu = "generic", features = "+armv7-a,+d32,+dsp,+fp16,+fp64,+neon,+read-tp-tpidruro,+vfp2,+vfp2sp,+vfp3,+vfp3d16,+vfp3d16sp,+vfp3sp,+vfp4,+vfp4d16,+vfp4d16sp,+vfp4sp,-aes,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16fml,-fullfp16,-sha2,-thumb-mode", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<error, "min_enum_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 1 : i32>]
  mach.func final @program(%arg0: !mach.reg<gpr x 1 at 0>, %arg1: !mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 0> attributes {arm.frame_usage = array<i64: 72, 0, 0, 0>, arm.unwind_table} {
    %c16 = mach.imm 16
    %c32 = mach.imm 32
    %gpr13 = mach.physreg : !mach.reg<gpr x 1 at 13>
    %vector35 = mach.physreg : !mach.reg<vector x 1 at 35>
    %vector34 = mach.physreg : !mach.reg<vector x 1 at 34>
    %vector33 = mach.physreg : !mach.reg<vector x 1 at 33>
    %vector32 = mach.physreg : !mach.reg<vector x 1 at 32>
    %nzcv0 = mach.physreg : !mach.reg<nzcv x 1 at 0>
    %vector16-19 = mach.physreg : !mach.reg<vector x 4 at 16>
    %vector32-35 = mach.physreg : !mach.reg<vector x 4 at 32>
    %gpr7 = mach.physreg : !mach.reg<gpr x 1 at 7>
    %gpr4 = mach.physreg : !mach.reg<gpr x 1 at 4>
    %gpr6 = mach.physreg : !mach.reg<gpr x 1 at 6>
    %gpr5 = mach.physreg : !mach.reg<gpr x 1 at 5>
    %gpr1 = mach.physreg : !mach.reg<gpr x 1 at 1>
    %gpr0 = mach.physreg : !mach.reg<gpr x 1 at 0>
    %c3 = mach.imm 3
    %c64 = mach.imm 64
    %c7 = mach.imm 7
    %c0 = mach.imm 0
    %0 = mach.symbol @fill
    %1 = mach.symbol @bias
    a32.push registers(16880) {arm.unwind = {grows = 24 : i64, saves = array<i64: 4, -24, 5, -20, 6, -16, 7, -12, 8, -8, 14, -4>}}
    a32.vpush count(2) {arm.unwind = {grows = 16 : i64, saves = array<i64: 264, -40, 265, -32>}}
    %2 = a32.sub %gpr13, %c32 {arm.unwind = {ends_prologue, grows = 32 : i64}} : (!mach.reg<gpr x 1 at 13>, !mach.imm) -> !mach.reg<gpr x 1 at 13>
    %3 = a32.mov %gpr0 : (!mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 4>
    %4 = a32.mov %gpr1 : (!mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 5>
    %5 = a32.mov %gpr13 : (!mach.reg<gpr x 1 at 13>) -> !mach.reg<gpr x 1 at 6>
    %6 = a32.mov %gpr13 : (!mach.reg<gpr x 1 at 13>) -> !mach.reg<gpr x 1 at 0>
    %7 = a32.mov %gpr5 : (!mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 1>
    mach.call %0(%gpr0, %gpr1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %8 = a32.add %gpr13, %c16 : (!mach.reg<gpr x 1 at 13>, !mach.imm) -> !mach.reg<gpr x 1 at 7>
    %9 = a32.add %gpr13, %c16 : (!mach.reg<gpr x 1 at 13>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    %10 = neon.ld1 b128 %gpr6 align(8) : (!mach.reg<gpr x 1 at 6>) -> !mach.reg<vector x 4 at 16>
    %11 = a32.mov %gpr4 : (!mach.reg<gpr x 1 at 4>) -> !mach.reg<gpr x 1 at 1>
    mach.call %0(%gpr0, %gpr1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %12 = neon.ld1 b128 %gpr7 align(8) : (!mach.reg<gpr x 1 at 7>) -> !mach.reg<vector x 4 at 32>
    %13 = a32.got_address %1 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %14 = a32.ldr %gpr0 : (!mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    %15 = neon.mla i32x4 %vector32-35, %vector16-19, %vector16-19 : (!mach.reg<vector x 4 at 32>, !mach.reg<vector x 4 at 16>, !mach.reg<vector x 4 at 16>) -> !mach.reg<vector x 4 at 32>
    %16 = mach.inline_asm "add $0, $0, $1" ins(%gpr0 : !mach.reg<gpr x 1 at 0>, %gpr5 : !mach.reg<gpr x 1 at 5> tied 0) outs(!mach.reg<gpr x 1 at 5>) {mach.bytes = 4 : i64}
    %17 = a32.cmp %gpr4, %c7 : (!mach.reg<gpr x 1 at 4>, !mach.imm) -> !mach.reg<nzcv x 1 at 0>
    a32.b_cond %nzcv0 cond(ls) ^bb2, ^bb1 : (!mach.reg<nzcv x 1 at 0>) -> ()
  ^bb1:  // pred: ^bb0
    %18 = a32.mov imm %c0 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb2:  // pred: ^bb0
    mach.br_table %gpr4 [0, 1, 2, 3, 4, 5, 6, 7] ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10 : !mach.reg<gpr x 1 at 4>
  ^bb3:  // pred: ^bb2
    %19 = neon.fmov_to_gpr b32 %vector32 : (!mach.reg<vector x 1 at 32>) -> !mach.reg<gpr x 1 at 0>
    %20 = a32.add %gpr5, %gpr0 : (!mach.reg<gpr x 1 at 5>, !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb4:  // pred: ^bb2
    %21 = neon.fmov_to_gpr b32 %vector33 : (!mach.reg<vector x 1 at 33>) -> !mach.reg<gpr x 1 at 0>
    %22 = a32.sub %gpr0, %gpr5 : (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb5:  // pred: ^bb2
    %23 = neon.fmov_to_gpr b32 %vector34 : (!mach.reg<vector x 1 at 34>) -> !mach.reg<gpr x 1 at 0>
    %24 = a32.mul %gpr5, %gpr0 : (!mach.reg<gpr x 1 at 5>, !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb6:  // pred: ^bb2
    %25 = neon.fmov_to_gpr b32 %vector35 : (!mach.reg<vector x 1 at 35>) -> !mach.reg<gpr x 1 at 0>
    %26 = a32.eor %gpr5, %gpr0 : (!mach.reg<gpr x 1 at 5>, !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb7:  // pred: ^bb2
    %27 = a32.lsl %gpr5, %c3 : (!mach.reg<gpr x 1 at 5>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb8:  // pred: ^bb2
    %28 = a32.orr %gpr5, %c64 : (!mach.reg<gpr x 1 at 5>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb9:  // pred: ^bb2
    %29 = a32.neg %gpr5 : (!mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb10:  // pred: ^bb2
    %30 = a32.mvn %gpr5 : (!mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb11:  // 9 preds: ^bb1, ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10
    %31 = a32.add %gpr13, %c32 {arm.unwind = {grows = -32 : i64}} : (!mach.reg<gpr x 1 at 13>, !mach.imm) -> !mach.reg<gpr x 1 at 13>
    a32.vpop count(2) {arm.unwind = {grows = -16 : i64, restores = array<i64: 264, 265>}}
    a32.pop_pc registers(496)
  }
}

