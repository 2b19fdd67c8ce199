module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i8 = dense<[8, 32]> : vector<2xi64>, i16 = dense<[16, 32]> : vector<2xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 128 : i64, "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>, llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", llvm.module_asm = [], llvm.target_triple = "aarch64-unknown-linux-gnu", mach.target = #mach.target<a64, triple = "aarch64-unknown-linux-gnu", cpu = "generic", features = "+fp-armv8,+neon,+outline-atomics,+v8a,-fmv", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 2 : i32>, #llvm.mlir.module_flag<max, "frame-pointer", 4 : i32>]
  mach.func linear @program(%arg0: !mach.reg<gpr x 1 at 0>, %arg1: !mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 0> attributes {arm.frame_record, arm.unwind_table, mach.max_registers = {vector_slot = 2 : i64}} {
    %nzcv0 = mach.physreg : !mach.reg<nzcv x 1 at 0>
    %gpr9 = mach.physreg : !mach.reg<gpr x 1 at 9>
    %vector1 = mach.physreg : !mach.reg<vector x 1 at 1>
    %vector_slot0 = mach.physreg : !mach.reg<vector_slot x 1 at 0>
    %gpr8 = mach.physreg : !mach.reg<gpr x 1 at 8>
    %gpr22 = mach.physreg : !mach.reg<gpr x 1 at 22>
    %gpr19 = mach.physreg : !mach.reg<gpr x 1 at 19>
    %vector0 = mach.physreg : !mach.reg<vector x 1 at 0>
    %gpr21 = mach.physreg : !mach.reg<gpr x 1 at 21>
    %gpr20 = mach.physreg : !mach.reg<gpr x 1 at 20>
    %gpr1 = mach.physreg : !mach.reg<gpr x 1 at 1>
    %gpr0 = mach.physreg : !mach.reg<gpr x 1 at 0>
    %c3 = mach.imm 3
    %c64 = mach.imm 64
    %c7 = mach.imm 7
    %c0 = mach.imm 0
    %0 = mach.slot 16 align 16
    %1 = mach.symbol @fill
    %2 = mach.symbol @bias as "got"
    %3 = mach.symbol @bias
    %4 = mach.symbol @".Lprogram.table0"
    %5 = mach.symbol @".Lprogram.table0" as "lo12"
    %6 = mach.slot 16 align 16
    %7 = a64.mov x %gpr0 : (!mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 19>
    %8 = a64.mov x %gpr1 : (!mach.reg<gpr x 1 at 1>) -> !mach.reg<gpr x 1 at 20>
    %9 = a64.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1 at 21>
    %10 = a64.slot_address %0 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %11 = a64.mov x %gpr20 : (!mach.reg<gpr x 1 at 20>) -> !mach.reg<gpr x 1 at 1>
    mach.call %1(%gpr0, %gpr1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %12 = a64.slot_address %6 : (!mach.imm) -> !mach.reg<gpr x 1 at 22>
    %13 = a64.slot_address %6 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    %14 = neon.ldr b128 %gpr21 : (!mach.reg<gpr x 1 at 21>) -> !mach.reg<vector x 1 at 0>
    %15 = mach.spill %vector0 : !mach.reg<vector x 1 at 0> -> !mach.reg<vector_slot x 1 at 0>
    %16 = a64.mov x %gpr19 : (!mach.reg<gpr x 1 at 19>) -> !mach.reg<gpr x 1 at 1>
    mach.call %1(%gpr0, %gpr1) in (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> () : (!mach.imm, !mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 1>) -> ()
    %17 = neon.ldr b128 %gpr22 : (!mach.reg<gpr x 1 at 22>) -> !mach.reg<vector x 1 at 0>
    %18 = a64.adrp %2 : (!mach.imm) -> !mach.reg<gpr x 1 at 8>
    %19 = a64.ldr_got %gpr8, %3 : (!mach.reg<gpr x 1 at 8>, !mach.imm) -> !mach.reg<gpr x 1 at 8>
    %20 = a64.sbfx x %gpr20 width(32) : (!mach.reg<gpr x 1 at 20>) -> !mach.reg<gpr x 1 at 9>
    %21 = mach.reload %vector_slot0 : !mach.reg<vector_slot x 1 at 0> -> !mach.reg<vector x 1 at 1>
    %22 = neon.mla i32x4 %vector0, %vector1, %vector1 : (!mach.reg<vector x 1 at 0>, !mach.reg<vector x 1 at 1>, !mach.reg<vector x 1 at 1>) -> !mach.reg<vector x 1 at 0>
    %23 = a64.ldrsw x %gpr8 : (!mach.reg<gpr x 1 at 8>) -> !mach.reg<gpr x 1 at 8>
    %24 = mach.inline_asm "add $0, $0, $1" ins(%gpr8 : !mach.reg<gpr x 1 at 8>, %gpr9 : !mach.reg<gpr x 1 at 9> tied 0) outs(!mach.reg<gpr x 1 at 9>)
    %25 = a64.cmp w %gpr19, %c7 : (!mach.reg<gpr x 1 at 19>, !mach.imm) -> !mach.reg<nzcv x 1 at 0>
    a64.b_cond %nzcv0 cond(ls) ^bb2, ^bb1 : (!mach.reg<nzcv x 1 at 0>) -> ()
  ^bb1:  // pred: ^bb0
    %26 = a64.mov w_imm %c0 : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb2:  // pred: ^bb0
    %27 = a64.adrp %4 : (!mach.imm) -> !mach.reg<gpr x 1 at 8>
    %28 = a64.add x %gpr8, %5 : (!mach.reg<gpr x 1 at 8>, !mach.imm) -> !mach.reg<gpr x 1 at 8>
    %29 = a64.ldrsw x_uxtw %gpr8, %gpr19 amount(2) invariant : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 19>) -> !mach.reg<gpr x 1 at 19>
    %30 = a64.add x %gpr8, %gpr19 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 19>) -> !mach.reg<gpr x 1 at 8>
    mach.br_table %gpr8 table ".Lprogram.table0" [0, 1, 2, 3, 4, 5, 6, 7] ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10 : !mach.reg<gpr x 1 at 8>
  ^bb3:  // pred: ^bb2
    %31 = neon.fmov_to_gpr b32 %vector0 : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %32 = a64.add w %gpr8, %gpr9 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb4:  // pred: ^bb2
    %33 = neon.mov_to_gpr i32 %vector0 lane(1) : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %34 = a64.sub w %gpr8, %gpr9 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb5:  // pred: ^bb2
    %35 = neon.mov_to_gpr i32 %vector0 lane(2) : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %36 = a64.mul w %gpr8, %gpr9 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb6:  // pred: ^bb2
    %37 = neon.mov_to_gpr i32 %vector0 lane(3) : (!mach.reg<vector x 1 at 0>) -> !mach.reg<gpr x 1 at 8>
    %38 = a64.eor w %gpr8, %gpr9 : (!mach.reg<gpr x 1 at 8>, !mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb7:  // pred: ^bb2
    %39 = a64.lsl w %gpr9, %c3 : (!mach.reg<gpr x 1 at 9>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb8:  // pred: ^bb2
    %40 = a64.orr w %gpr9, %c64 : (!mach.reg<gpr x 1 at 9>, !mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb9:  // pred: ^bb2
    %41 = a64.neg w %gpr9 : (!mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb10:  // pred: ^bb2
    %42 = a64.mvn w %gpr9 : (!mach.reg<gpr x 1 at 9>) -> !mach.reg<gpr x 1 at 0>
    mach.br ^bb11
  ^bb11:  // 9 preds: ^bb1, ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10
    mach.return %gpr0 : !mach.reg<gpr x 1 at 0>
  }
}

