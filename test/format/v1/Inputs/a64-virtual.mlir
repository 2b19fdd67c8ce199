module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i8 = dense<[8, 32]> : vector<2xi64>, i16 = dense<[16, 32]> : vector<2xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 128 : i64, "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>, llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", llvm.module_asm = [], llvm.target_triple = "aarch64-unknown-linux-gnu", mach.target = #mach.target<a64, triple = "aarch64-unknown-linux-gnu", cpu = "generic", features = "+fp-armv8,+neon,+outline-atomics,+v8a,-fmv", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 2 : i32>, #llvm.mlir.module_flag<max, "frame-pointer", 4 : i32>]
  mach.func @program(%arg0: !mach.reg<gpr x 1 at 0>, %arg1: !mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 0> attributes {arm.frame_record, arm.unwind_table} {
    %c3 = mach.imm 3
    %c64 = mach.imm 64
    %c4294967295 = mach.imm 4294967295
    %c7 = mach.imm 7
    %c0 = mach.imm 0
    %0 = mach.slot 16 align 16
    %1 = mach.slot 16 align 16
    %2 = mach.symbol @fill
    %3 = a64.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1>
    mach.call %2(%3, %arg1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1>, !mach.reg<gpr x 1 at 1>) -> ()
    %4 = a64.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1>
    %5 = neon.ldr b128 %4 : (!mach.reg<gpr x 1>) -> !mach.reg<vector x 1>
    %6 = neon.mul i32x4 %5, %5 : (!mach.reg<vector x 1>, !mach.reg<vector x 1>) -> !mach.reg<vector x 1>
    %7 = mach.symbol @fill
    %8 = a64.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1>
    mach.call %7(%8, %arg0) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1>, !mach.reg<gpr x 1 at 0>) -> ()
    %9 = a64.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1>
    %10 = neon.ldr b128 %9 : (!mach.reg<gpr x 1>) -> !mach.reg<vector x 1>
    %11 = neon.mla i32x4 %10, %5, %5 : (!mach.reg<vector x 1>, !mach.reg<vector x 1>, !mach.reg<vector x 1>) -> !mach.reg<vector x 1>
    %12 = a64.sbfx x %arg1 width(32) : (!mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1>
    %13 = mach.symbol @bias as "got"
    %14 = a64.adrp %13 : (!mach.imm) -> !mach.reg<gpr x 1>
    %15 = mach.symbol @bias
    %16 = a64.ldr_got %14, %15 : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    %17 = a64.ldrsw x %16 : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    %18 = mach.inline_asm "add $0, $0, $1" ins(%17 : !mach.reg<gpr x 1>, %12 : !mach.reg<gpr x 1> tied 0) outs(!mach.reg<gpr x 1>)
    %19 = a64.cmp w %arg0, %c7 : (!mach.reg<gpr x 1 at 0>, !mach.imm) -> !mach.reg<nzcv x 1>
    a64.b_cond %19 cond(ls) ^bb2, ^bb1 : (!mach.reg<nzcv x 1>) -> ()
  ^bb1:  // pred: ^bb0
    %20 = a64.mov w_imm %c0 : (!mach.imm) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%20 : !mach.reg<gpr x 1>)
  ^bb2:  // pred: ^bb0
    %21 = mach.symbol @".Lprogram.table0"
    %22 = a64.adrp %21 : (!mach.imm) -> !mach.reg<gpr x 1>
    %23 = mach.symbol @".Lprogram.table0" as "lo12"
    %24 = a64.add x %22, %23 : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    %25 = a64.ldrsw x_uxtw %24, %arg0 amount(2) invariant : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1>
    %26 = a64.add x %24, %25 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br_table %26 table ".Lprogram.table0" [0, 1, 2, 3, 4, 5, 6, 7] ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10, ^bb11 : !mach.reg<gpr x 1>
  ^bb3:  // no predecessors
    a64.unreachable
  ^bb4:  // pred: ^bb2
    %27 = neon.fmov_to_gpr b32 %11 : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %28 = a64.add w %27, %18 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%28 : !mach.reg<gpr x 1>)
  ^bb5:  // pred: ^bb2
    %29 = neon.mov_to_gpr i32 %11 lane(1) : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %30 = a64.sub w %29, %18 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%30 : !mach.reg<gpr x 1>)
  ^bb6:  // pred: ^bb2
    %31 = neon.mov_to_gpr i32 %11 lane(2) : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %32 = a64.mul w %31, %18 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%32 : !mach.reg<gpr x 1>)
  ^bb7:  // pred: ^bb2
    %33 = neon.mov_to_gpr i32 %11 lane(3) : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    %34 = a64.eor w %33, %18 : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%34 : !mach.reg<gpr x 1>)
  ^bb8:  // pred: ^bb2
    %35 = a64.lsl w %18, %c3 : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%35 : !mach.reg<gpr x 1>)
  ^bb9:  // pred: ^bb2
    %36 = a64.orr w %18, %c64 : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%36 : !mach.reg<gpr x 1>)
  ^bb10:  // pred: ^bb2
    %37 = a64.neg w %18 : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%37 : !mach.reg<gpr x 1>)
  ^bb11:  // pred: ^bb2
    %38 = a64.mvn w %18 : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.br ^bb12(%38 : !mach.reg<gpr x 1>)
  ^bb12(%39: !mach.reg<gpr x 1>):  // 9 preds: ^bb1, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10, ^bb11
    mach.return %39 : !mach.reg<gpr x 1>
  }
}

