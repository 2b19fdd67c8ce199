module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<8, function_dependent = false>, "dlti.legal_int_widths" = array<i32: 32>, "dlti.stack_alignment" = 64 : i64>, llvm.data_layout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64", llvm.module_asm = [], llvm.target_triple = "armv7-unknown-linux-gnueabihf", mach.target = #mach.target<a32, triple = "armv7-unknown-linux-gnueabihf", cpu = "generic", features = "+armv7-a,+d32,+dsp,+fp16,+fp64,+neon,+read-tp-tpidruro,+vfp2,+vfp2sp,+vfp3,+vfp3d16,+vfp3d16sp,+vfp3sp,+vfp4,+vfp4d16,+vfp4d16sp,+vfp4sp,-aes,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16fml,-fullfp16,-sha2,-thumb-mode", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<error, "min_enum_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 1 : i32>]
  mach.func allocated @program(%arg0: !mach.reg<gpr x 1 at 0>, %arg1: !mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 0> attributes {arm.unwind_table} {
    %c3 = mach.imm 3
    %c64 = mach.imm 64
    %c7 = mach.imm 7
    %c0 = mach.imm 0
    %0 = mach.slot 16 align 8
    %1 = mach.slot 16 align 8
    %2 = mach.symbol @fill
    %3 = mach.symbol @bias
    %4:2 = mach.parallel_copy %arg0, %arg1 : (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> (!mach.reg<gpr x 1 at 4>, !mach.reg<gpr x 1 at 5>)
    %5 = a32.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1 at 6>
    %6 = a32.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %7 = mach.parallel_copy %4#1 : (!mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 1>
    mach.call %2(%6, %arg1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %8 = a32.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1 at 7>
    %9 = a32.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %10 = neon.ld1 b128 %5 align(8) : (!mach.reg<gpr x 1 at 6>) -> !mach.reg<vector x 4 at 16>
    %11 = mach.parallel_copy %4#0 : (!mach.reg<gpr x 1 at 4>) -> !mach.reg<gpr x 1 at 1>
    mach.call %2(%9, %11) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %12 = neon.ld1 b128 %8 align(8) : (!mach.reg<gpr x 1 at 7>) -> !mach.reg<vector x 4 at 32>
    %13 = a32.got_address %3 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %14 = a32.ldr %13 : (!mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    %15 = neon.mla i32x4 %12, %10, %10 : (!mach.reg<vector x 4 at 32>, !mach.reg<vector x 4 at 16>, !mach.reg<vector x 4 at 16>) -> !mach.reg<vector x 4 at 32>
    %16 = mach.moved %arg1 : !mach.reg<gpr x 1 at 1> -> !mach.reg<gpr x 1 at 5>
    %17 = mach.inline_asm "add $0, $0, $1" ins(%14 : !mach.reg<gpr x 1 at 0>, %16 : !mach.reg<gpr x 1 at 5> tied 0) outs(!mach.reg<gpr x 1 at 5>)
    %18 = mach.moved %arg0 : !mach.reg<gpr x 1 at 0> -> !mach.reg<gpr x 1 at 4>
    %19 = a32.cmp %18, %c7 : (!mach.reg<gpr x 1 at 4>, !mach.imm) -> !mach.reg<nzcv x 1 at 0>
    a32.b_cond %19 cond(ls) ^bb2, ^bb1 : (!mach.reg<nzcv x 1 at 0>) -> ()
  ^bb1:  // pred: ^bb0
    %20 = a32.mov imm %c0 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%20 : !mach.reg<gpr x 1 at 0>)
  ^bb2:  // pred: ^bb0
    %21 = mach.moved %arg0 : !mach.reg<gpr x 1 at 0> -> !mach.reg<gpr x 1 at 4>
    mach.br_table %21 [0, 1, 2, 3, 4, 5, 6, 7] ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10 : !mach.reg<gpr x 1 at 4>
  ^bb3:  // pred: ^bb2
    %22 = mach.extract %15[0] : !mach.reg<vector x 4 at 32> -> !mach.reg<vector x 1 at 32>
    %23 = neon.fmov_to_gpr b32 %22 : (!mach.reg<vector x 1 at 32>) -> !mach.reg<gpr x 1 at 0>
    %24 = a32.add %17, %23 : (!mach.reg<gpr x 1 at 5>, !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%24 : !mach.reg<gpr x 1 at 0>)
  ^bb4:  // pred: ^bb2
    %25 = mach.extract %15[1] : !mach.reg<vector x 4 at 32> -> !mach.reg<vector x 1 at 33>
    %26 = neon.fmov_to_gpr b32 %25 : (!mach.reg<vector x 1 at 33>) -> !mach.reg<gpr x 1 at 0>
    %27 = a32.sub %26, %17 : (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%27 : !mach.reg<gpr x 1 at 0>)
  ^bb5:  // pred: ^bb2
    %28 = mach.extract %15[2] : !mach.reg<vector x 4 at 32> -> !mach.reg<vector x 1 at 34>
    %29 = neon.fmov_to_gpr b32 %28 : (!mach.reg<vector x 1 at 34>) -> !mach.reg<gpr x 1 at 0>
    %30 = a32.mul %17, %29 : (!mach.reg<gpr x 1 at 5>, !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%30 : !mach.reg<gpr x 1 at 0>)
  ^bb6:  // pred: ^bb2
    %31 = mach.extract %15[3] : !mach.reg<vector x 4 at 32> -> !mach.reg<vector x 1 at 35>
    %32 = neon.fmov_to_gpr b32 %31 : (!mach.reg<vector x 1 at 35>) -> !mach.reg<gpr x 1 at 0>
    %33 = a32.eor %17, %32 : (!mach.reg<gpr x 1 at 5>, !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%33 : !mach.reg<gpr x 1 at 0>)
  ^bb7:  // pred: ^bb2
    %34 = a32.lsl %17, %c3 : (!mach.reg<gpr x 1 at 5>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%34 : !mach.reg<gpr x 1 at 0>)
  ^bb8:  // pred: ^bb2
    %35 = a32.orr %17, %c64 : (!mach.reg<gpr x 1 at 5>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%35 : !mach.reg<gpr x 1 at 0>)
  ^bb9:  // pred: ^bb2
    %36 = a32.neg %17 : (!mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%36 : !mach.reg<gpr x 1 at 0>)
  ^bb10:  // pred: ^bb2
    %37 = a32.mvn %17 : (!mach.reg<gpr x 1 at 5>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%37 : !mach.reg<gpr x 1 at 0>)
  ^bb11(%38: !mach.reg<gpr x 1 at 0>):  // 9 preds: ^bb1, ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10
    mach.return %38 : !mach.reg<gpr x 1 at 0>
  }
}

