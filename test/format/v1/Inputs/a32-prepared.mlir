module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<8, function_dependent = false>, "dlti.legal_int_widths" = array<i32: 32>, "dlti.stack_alignment" = 64 : i64>, llvm.data_layout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64", llvm.module_asm = [], llvm.target_triple = "armv7-unknown-linux-gnueabihf", mach.target = #mach.target<a32, triple = "armv7-unknown-linux-gnueabihf", cpu = "generic", features = "+armv7-a,+d32,+dsp,+fp16,+fp64,+neon,+read-tp-tpidruro,+vfp2,+vfp2sp,+vfp3,+vfp3d16,+vfp3d16sp,+vfp3sp,+vfp4,+vfp4d16,+vfp4d16sp,+vfp4sp,-aes,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16fml,-fullfp16,-sha2,-thumb-mode", relocation_model = "pic">} {
  llvm.mlir.global external local_unnamed_addr @bias() {addr_space = 0 : i32, alignment = 4 : i64} : i32
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<error, "min_enum_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<max, "PIE Level", 2 : i32>, #llvm.mlir.module_flag<max, "uwtable", 1 : i32>]
  llvm.func local_unnamed_addr @program(%arg0: i32 {llvm.noundef}, %arg1: i32 {llvm.noundef}) -> i32 attributes {dso_local, no_unwind, passthrough = [["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-cpu", "generic"]], target_cpu = "generic", target_features = #llvm.target_features<["+armv7-a", "+d32", "+dsp", "+fp16", "+fp64", "+neon", "+read-tp-tpidruro", "+vfp2", "+vfp2sp", "+vfp3", "+vfp3d16", "+vfp3d16sp", "+vfp3sp", "+vfp4", "+vfp4d16", "+vfp4d16sp", "+vfp4sp", "-aes", "-fp-armv8", "-fp-armv8d16", "-fp-armv8d16sp", "-fp-armv8sp", "-fp16fml", "-fullfp16", "-sha2", "-thumb-mode"]>, uwtable_kind = #llvm.uwtableKind<sync>} {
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
    %10 = llvm.alloca %0 x vector<4xi32> {alignment = 8 : i64} : (i32) -> !llvm.ptr
    %11 = llvm.alloca %0 x vector<4xi32> {alignment = 8 : i64} : (i32) -> !llvm.ptr
    llvm.call @fill(%10, %arg1) {no_unwind} : (!llvm.ptr {llvm.nonnull, llvm.noundef}, i32 {llvm.noundef}) -> ()
    %12 = llvm.load %10 {alignment = 8 : i64} : !llvm.ptr -> vector<4xi32>
    %13 = llvm.mul %12, %12 : vector<4xi32>
    llvm.call @fill(%11, %arg0) {no_unwind} : (!llvm.ptr {llvm.nonnull, llvm.noundef}, i32 {llvm.noundef}) -> ()
    %14 = llvm.load %11 {alignment = 8 : i64} : !llvm.ptr -> vector<4xi32>
    %15 = llvm.add %14, %13 : vector<4xi32>
    %16 = llvm.load %1 {alignment = 4 : i64} : !llvm.ptr -> i32
    %17 = llvm.inline_asm asm_dialect = att "add $0, $0, $1", "=r,r,0" %16, %arg1 : (i32, i32) -> i32
    %18 = llvm.mlir.constant(7 : i32) : i32
    %19 = llvm.icmp "ule" %arg0, %18 : i32
    llvm.cond_br %19, ^bb1, ^bb11(%2 : i32)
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
    %20 = llvm.extractelement %15[%9 : i64] : vector<4xi32>
    %21 = llvm.add %17, %20 overflow<nsw> : i32
    llvm.br ^bb11(%21 : i32)
  ^bb4:  // pred: ^bb1
    %22 = llvm.extractelement %15[%8 : i64] : vector<4xi32>
    %23 = llvm.sub %22, %17 overflow<nsw> : i32
    llvm.br ^bb11(%23 : i32)
  ^bb5:  // pred: ^bb1
    %24 = llvm.extractelement %15[%7 : i64] : vector<4xi32>
    %25 = llvm.mul %17, %24 overflow<nsw> : i32
    llvm.br ^bb11(%25 : i32)
  ^bb6:  // pred: ^bb1
    %26 = llvm.extractelement %15[%6 : i64] : vector<4xi32>
    %27 = llvm.xor %17, %26 : i32
    llvm.br ^bb11(%27 : i32)
  ^bb7:  // pred: ^bb1
    %28 = llvm.shl %17, %5 : i32
    llvm.br ^bb11(%28 : i32)
  ^bb8:  // pred: ^bb1
    %29 = llvm.or %17, %4 : i32
    llvm.br ^bb11(%29 : i32)
  ^bb9:  // pred: ^bb1
    %30 = llvm.sub %2, %17 overflow<nsw> : i32
    llvm.br ^bb11(%30 : i32)
  ^bb10:  // pred: ^bb1
    %31 = llvm.xor %17, %3 : i32
    llvm.br ^bb11(%31 : i32)
  ^bb11(%32: i32):  // 9 preds: ^bb0, ^bb3, ^bb4, ^bb5, ^bb6, ^bb7, ^bb8, ^bb9, ^bb10
    llvm.return %32 : i32
  }
  llvm.func local_unnamed_addr @fill(!llvm.ptr {llvm.noundef}, i32 {llvm.noundef}) attributes {passthrough = [["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-cpu", "generic"]], target_cpu = "generic", target_features = #llvm.target_features<["+armv7-a", "+d32", "+dsp", "+fp16", "+fp64", "+neon", "+read-tp-tpidruro", "+vfp2", "+vfp2sp", "+vfp3", "+vfp3d16", "+vfp3d16sp", "+vfp3sp", "+vfp4", "+vfp4d16", "+vfp4d16sp", "+vfp4sp", "-aes", "-fp-armv8", "-fp-armv8d16", "-fp-armv8d16sp", "-fp-armv8sp", "-fp16fml", "-fullfp16", "-sha2", "-thumb-mode"]>}
}

