module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<8, function_dependent = false>, "dlti.legal_int_widths" = array<i32: 32>, "dlti.stack_alignment" = 64 : i64>, llvm.data_layout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64", llvm.module_asm = [], llvm.target_triple = "armv7-unknown-linux-gnueabihf", mach.target = #mach.target<a32, triple = "armv7-unknown-linux-gnueabihf", cpu = "generic", features = "+armv7-a,+d32,+dsp,+fp16,+fp64,+neon,+read-tp-tpidruro,+vfp2,+vfp2sp,+vfp3,+vfp3d16,+vfp3d16sp,+vfp3sp,+vfp4,+vfp4d16,+vfp4d16sp,+vfp4sp,-aes,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16fml,-fullfp16,-sha2,-thumb-mode", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<error, "min_enum_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 1 : i32>]
  mach.func @program(%arg0: !mach.reg<gpr x 1 at 0>, %arg1: !mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 0> attributes {arm.unwind_table} {
    %c3 = mach.imm 3
    %c64 = mach.imm 64
    %c4294967295 = mach.imm 4294967295
    %c7 = mach.imm 7
    %c0 = mach.imm 0
    %0 = mach.slot 16 align 8
    %1 = mach.slot 16 align 8
    %2 = mach.symbol @fill
    %3 = a32.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1>
    mach.call %2(%3, %arg1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1>, !mach.reg<gpr x 1 at 1>) -> ()
    %4 = a32.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1>
    %5 = neon.ld1 b128 %4 align(8) : (!mach.reg<gpr x 1>) -> !mach.reg<vector x 4>
    %6 = neon.mul i32x4 %5, %5 : (!mach.reg<vector x 4>, !mach.reg<vector x 4>) -> !mach.reg<vector x 4>
    %7 = mach.symbol @fill
    %8 = a32.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1>
    mach.call %7(%8, %arg0) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1>, !mach.reg<gpr x 1 at 0>) -> ()
    %9 = a32.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1>
    %10 = neon.ld1 b128 %9 align(8) : (!mach.reg<gpr x 1>) -> !mach.reg<vector x 4>
    %11 = neon.mla i32x4 %10, %5, %5 : (!mach.reg<vector x 4>, !mach.reg<vector x 4>, !mach.reg<vector x 4>) -> !mach.reg<vector x 4>
    %12 = mach.symbol @bias
    %13 = a32.got_address %12 : (!mach.imm) -> !mach.reg<gpr x 1>
    %14 = a32.ldr %13 : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    %15 = mach.inline_asm "add $0, $0, $1" ins(%14 : !mach.reg<gpr x 1>, %arg1 : !mach.reg<gpr x 1 at 1> tied 0) outs(!mach.reg<gpr x 1>)
    %16 = a32.cmp %arg0, %c7 : (!mach.reg<gpr x 1 at 0>, !mach.imm) -> !mach.reg<nzcv x 1>
    a32.b_cond %16 cond(ls) ^bb2, ^bb1 : (!mach.reg<nzcv x 1>) -> ()
  ^bb1:  // pred: ^bb0
    %17 = a32.mov imm %c0 : (!mach.imm) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%17 : !mach.reg<gpr x 1>)
  ^bb2:  // pred: ^bb0
    mach.br_table %arg0 [0, 1, 2, 3, 4, 5, 6, 7] ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10, ^bb11 : !mach.reg<gpr x 1 at 0>
  ^bb3:  // no predecessors
    a32.unreachable
  ^bb4:  // pred: ^bb2
    %18 = mach.extract %11[0] : !mach.reg<vector x 4> -> !mach.reg<vector x 1>
    %19 = neon.fmov_to_gpr b32 %18 : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %20 = a32.add %15, %19 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%20 : !mach.reg<gpr x 1>)
  ^bb5:  // pred: ^bb2
    %21 = mach.extract %11[1] : !mach.reg<vector x 4> -> !mach.reg<vector x 1>
    %22 = neon.fmov_to_gpr b32 %21 : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %23 = a32.sub %22, %15 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%23 : !mach.reg<gpr x 1>)
  ^bb6:  // pred: ^bb2
    %24 = mach.extract %11[2] : !mach.reg<vector x 4> -> !mach.reg<vector x 1>
    %25 = neon.fmov_to_gpr b32 %24 : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %26 = a32.mul %15, %25 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%26 : !mach.reg<gpr x 1>)
  ^bb7:  // pred: ^bb2
    %27 = mach.extract %11[3] : !mach.reg<vector x 4> -> !mach.reg<vector x 1>
    %28 = neon.fmov_to_gpr b32 %27 : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %29 = a32.eor %15, %28 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%29 : !mach.reg<gpr x 1>)
  ^bb8:  // pred: ^bb2
    %30 = a32.lsl %15, %c3 : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%30 : !mach.reg<gpr x 1>)
  ^bb9:  // pred: ^bb2
    %31 = a32.orr %15, %c64 : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%31 : !mach.reg<gpr x 1>)
  ^bb10:  // pred: ^bb2
    %32 = a32.neg %15 : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%32 : !mach.reg<gpr x 1>)
  ^bb11:  // pred: ^bb2
    %33 = a32.mvn %15 : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%33 : !mach.reg<gpr x 1>)
  ^bb12(%34: !mach.reg<gpr x 1>):  // 9 preds: ^bb1, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10, ^bb11
    mach.return %34 : !mach.reg<gpr x 1>
  }
}

