module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i8 = dense<[8, 32]> : vector<2xi64>, i16 = dense<[16, 32]> : vector<2xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 128 : i64, "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>, llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", llvm.module_asm = [], llvm.target_triple = "aarch64-unknown-linux-gnu", mach.target = #mach.target<a64, triple = "aarch64-unknown-linux-gnu", cpu = "generic", features = "+fp-armv8,+neon,+outline-atomics,+v8a,-fmv", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 2 : i32>, #llvm.mlir.module_flag<max, "frame-pointer", 4 : i32>]
  mach.func allocated @program(%arg0: !mach.reg<gpr x 1 at 0>, %arg1: !mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 0> attributes {arm.frame_record, arm.unwind_table, mach.max_registers = {vector_slot = 2 : i64}} {
    %c3 = mach.imm 3
    %c64 = mach.imm 64
    %c7 = mach.imm 7
    %c0 = mach.imm 0
    %0 = mach.slot 16 align 16
    %1 = mach.slot 16 align 16
    %2 = mach.symbol @fill
    %3 = mach.symbol @bias as "got"
    %4 = mach.symbol @bias
    %5:2 = mach.parallel_copy %arg0, %arg1 : (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> (!mach.reg<gpr x 1 at 19>, !mach.reg<gpr x 1 at 20>)
    %6 = a64.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1 at 21>
    %7 = a64.slot_address %1 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %8 = mach.parallel_copy %5#1 : (!mach.reg<gpr x 1 at 20>) -> !mach.reg<gpr x 1 at 1>
    mach.call %2(%7, %arg1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %9 = a64.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1 at 22>
    %10 = a64.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %11 = neon.ldr b128 %6 : (!mach.reg<gpr x 1 at 21>) -> !mach.reg<vector x 1 at 0>
    %12 = mach.spill %11 : !mach.reg<vector x 1 at 0> -> !mach.reg<vector_slot x 1 at 0>
    %13 = mach.parallel_copy %5#0 : (!mach.reg<gpr x 1 at 19>) -> !mach.reg<gpr x 1 at 1>
    mach.call %2(%10, %13) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %14 = neon.ldr b128 %9 : (!mach.reg<gpr x 1 at 22>) -> !mach.reg<vector x 1 at 0>
    %15 = a64.adrp %3 : (!mach.imm) -> !mach.reg<gpr x 1 at 8>
    %16 = a64.ldr_got %15, %4 : (!mach.reg<gpr x 1 at 8>, !mach.imm) -> !mach.reg<gpr x 1 at 8>
    %17 = mach.moved %arg1 : !mach.reg<gpr x 1 at 1> -> !mach.reg<gpr x 1 at 20>
    %18 = a64.sbfx x %17 width(32) : (!mach.reg<gpr x 1 at 20>) -> !mach.reg<gpr x 1 at 9>
    %19 = mach.reload %12 : !mach.reg<vector_slot x 1 at 0> -> !mach.reg<vector x 1 at 1>
    %20 = neon.mla i32x4 %14, %19, %19 : (!mach.reg<vector x 1 at 0>, !mach.reg<vector x 1 at 1>, !mach.reg<vector x 1 at 1>) -> !mach.reg<vector x 1 at 0>
    %21 = a64.ldrsw x %16 : (!mach.reg<gpr x 1 at 8>) -> !mach.reg<gpr x 1 at 8>
    %22 = mach.inline_asm "add $0, $0, $1" ins(%21 : !mach.reg<gpr x 1 at 8>, %18 : !mach.reg<gpr x 1 at 9> tied 0) outs(!mach.reg<gpr x 1 at 9>)
    %23 = mach.moved %arg0 : !mach.reg<gpr x 1 at 0> -> !mach.reg<gpr x 1 at 19>
    %24 = a64.cmp w %23, %c7 : (!mach.reg<gpr x 1 at 19>, !mach.imm) -> !mach.reg<nzcv x 1 at 0>
    a64.b_cond %24 cond(ls) ^bb2, ^bb1 : (!mach.reg<nzcv x 1 at 0>) -> ()
  ^bb1:  // pred: ^bb0
    %25 = a64.mov w_imm %c0 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%25 : !mach.reg<gpr x 1 at 0>)
  ^bb2:  // pred: ^bb0
    %26 = mach.symbol @".Lprogram.table0"
    %27 = a64.adrp %26 : (!mach.imm) -> !mach.reg<gpr x 1 at 8>
    %28 = mach.symbol @".Lprogram.table0" as "lo12"
    %29 = a64.add x %27, %28 : (!mach.reg<gpr x 1 at 8>, !mach.imm) -> !mach.reg<gpr x 1 at 8>
    %30 = mach.moved %arg0 : !mach.reg<gpr x 1 at 0> -> !mach.reg<gpr x 1 at 19>
    %31 = a64.ldrsw x_uxtw %29, %30 amount(2) invariant : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 19>) -> !mach.reg<gpr x 1 at 19>
    %32 = a64.add x %29, %31 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 19>) -> !mach.reg<gpr x 1 at 8>
    mach.br_table %32 table ".Lprogram.table0" [0, 1, 2, 3, 4, 5, 6, 7] ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10 : !mach.reg<gpr x 1 at 8>
  ^bb3:  // pred: ^bb2
    %33 = neon.fmov_to_gpr b32 %20 : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %34 = a64.add w %33, %22 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%34 : !mach.reg<gpr x 1 at 0>)
  ^bb4:  // pred: ^bb2
    %35 = neon.mov_to_gpr i32 %20 lane(1) : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %36 = a64.sub w %35, %22 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%36 : !mach.reg<gpr x 1 at 0>)
  ^bb5:  // pred: ^bb2
    %37 = neon.mov_to_gpr i32 %20 lane(2) : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %38 = a64.mul w %37, %22 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%38 : !mach.reg<gpr x 1 at 0>)
  ^bb6:  // pred: ^bb2
    %39 = neon.mov_to_gpr i32 %20 lane(3) : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %40 = a64.eor w %39, %22 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%40 : !mach.reg<gpr x 1 at 0>)
  ^bb7:  // pred: ^bb2
    %41 = a64.lsl w %22, %c3 : (!mach.reg<gpr x 1 at 9>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%41 : !mach.reg<gpr x 1 at 0>)
  ^bb8:  // pred: ^bb2
    %42 = a64.orr w %22, %c64 : (!mach.reg<gpr x 1 at 9>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%42 : !mach.reg<gpr x 1 at 0>)
  ^bb9:  // pred: ^bb2
    %43 = a64.neg w %22 : (!mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%43 : !mach.reg<gpr x 1 at 0>)
  ^bb10:  // pred: ^bb2
    %44 = a64.mvn w %22 : (!mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11(%44 : !mach.reg<gpr x 1 at 0>)
  ^bb11(%45: !mach.reg<gpr x 1 at 0>):  // 9 preds: ^bb1, ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10
    mach.return %45 : !mach.reg<gpr x 1 at 0>
  }
}

