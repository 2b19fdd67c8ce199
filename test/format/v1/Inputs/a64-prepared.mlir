module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i8 = dense<[8, 32]> : vector<2xi64>, i16 = dense<[16, 32]> : vector<2xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 128 : i64, "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>, llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32", llvm.module_asm = [], llvm.target_triple = "aarch64-unknown-linux-gnu", mach.target = #mach.target<a64, triple = "aarch64-unknown-linux-gnu", cpu = "generic", features = "+fp-armv8,+neon,+outline-atomics,+v8a,-fmv", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 2 : i32>, #llvm.mlir.module_flag<max, "frame-pointer", 4 : i32>]
  llvm.func local_unnamed_addr @program(%arg0: i32 {llvm.noundef}, %arg1: i32 {llvm.noundef}) -> i32 attributes {dso_local, frame_pointer = #llvm.framePointerKind<"non-leaf-no-reserve">, no_unwind, passthrough = [["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-cpu", "generic"]], target_cpu = "generic", target_features = #llvm.target_features<["+fp-armv8", "+neon", "+outline-atomics", "+v8a", "-fmv"]>, uwtable_kind = #llvm.uwtableKind<async>} {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.addressof @bias : !llvm.ptr
    %2 = llvm.mlir.constant(0 : i32) : i32
    %3 = llvm.mlir.constant(-1 : i32) : i32
    %4 = llvm.mlir.constant(64 : i32) : i32
    %5 = llvm.mlir.constant(3 : i32) : i32
    %6 = llvm.mlir.constant(3 : i64) : i64
    %7 = llvm.mlir.constant(2 : i64) : i64
    %8 = llvm.mlir.constant(1 : i64) : i64
    %9 = llvm.mlir.constant(0 : i64) : i64
    %10 = llvm.alloca %0 x vector<4xi32> {alignment = 16 : i64} : (i32) -> !llvm.ptr
    %11 = llvm.alloca %0 x vector<4xi32> {alignment = 16 : i64} : (i32) -> !llvm.ptr
    llvm.call @fill(%10, %arg1) {no_unwind} : (!llvm.ptr {llvm.nonnull, llvm.noundef}, i32 {llvm.noundef}) -> ()
    %12 = llvm.load %10 {alignment = 16 : i64} : !llvm.ptr -> vector<4xi32>
    %13 = llvm.mul %12, %12 : vector<4xi32>
    llvm.call @fill(%11, %arg0) {no_unwind} : (!llvm.ptr {llvm.nonnull, llvm.noundef}, i32 {llvm.noundef}) -> ()
    %14 = llvm.load %11 {alignment = 16 : i64} : !llvm.ptr -> vector<4xi32>
    %15 = llvm.add %14, %13 : vector<4xi32>
    %16 = llvm.sext %arg1 : i32 to i64
    %17 = llvm.load %1 {alignment = 4 : i64} : !llvm.ptr -> i32
    %18 = llvm.sext %17 : i32 to i64
    %19 = llvm.inline_asm asm_dialect = att "add $0, $0, $1", "=r,r,0" %18, %16 : (i64, i64) -> i64
    %20 = llvm.trunc %19 : i64 to i32
    %21 = llvm.mlir.constant(7 : i32) : i32
    %22 = llvm.icmp "ule" %arg0, %21 : i32
    llvm.cond_br %22, ^bb1, ^bb11(%2 : i32)
  ^bb1:  // pred: ^bb0
    llvm.switch %arg0 : i32, ^bb2 [
      0: ^bb3,
      1: ^bb4,
      2: ^bb5,
      3: ^bb6,
      4: ^bb7,
      5: ^bb8,
      6: ^bb9,
      7: ^bb10
    ]
  ^bb2:  // pred: ^bb1
    llvm.unreachable
  ^bb3:  // pred: ^bb1
    %23 = llvm.extractelement %15[%9 : i64] : vector<4xi32>
    %24 = llvm.add %23, %20 overflow<nsw> : i32
    llvm.br ^bb11(%24 : i32)
  ^bb4:  // pred: ^bb1
    %25 = llvm.extractelement %15[%8 : i64] : vector<4xi32>
    %26 = llvm.sub %25, %20 overflow<nsw> : i32
    llvm.br ^bb11(%26 : i32)
  ^bb5:  // pred: ^bb1
    %27 = llvm.extractelement %15[%7 : i64] : vector<4xi32>
    %28 = llvm.mul %27, %20 overflow<nsw> : i32
    llvm.br ^bb11(%28 : i32)
  ^bb6:  // pred: ^bb1
    %29 = llvm.extractelement %15[%6 : i64] : vector<4xi32>
    %30 = llvm.xor %29, %20 : i32
    llvm.br ^bb11(%30 : i32)
  ^bb7:  // pred: ^bb1
    %31 = llvm.shl %20, %5 : i32
    llvm.br ^bb11(%31 : i32)
  ^bb8:  // pred: ^bb1
    %32 = llvm.or %20, %4 : i32
    llvm.br ^bb11(%32 : i32)
  ^bb9:  // pred: ^bb1
    %33 = llvm.sub %2, %20 overflow<nsw> : i32
    llvm.br ^bb11(%33 : i32)
  ^bb10:  // pred: ^bb1
    %34 = llvm.xor %20, %3 : i32
    llvm.br ^bb11(%34 : i32)
  ^bb11(%35: i32):  // 9 preds: ^bb0, ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10
    llvm.return %35 : i32
  }
  llvm.func local_unnamed_addr @fill(!llvm.ptr {llvm.noundef}, i32 {llvm.noundef}) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf-no-reserve">, passthrough = [["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-cpu", "generic"]], target_cpu = "generic", target_features = #llvm.target_features<["+fp-armv8", "+neon", "+outline-atomics", "+v8a", "-fmv"]>}
}

