module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>, !llvm.ptr<1> = dense<64> : vector<4xi64>, !llvm.ptr<2> = dense<32> : vector<4xi64>, !llvm.ptr<3> = dense<32> : vector<4xi64>, !llvm.ptr<4> = dense<64> : vector<4xi64>, !llvm.ptr<5> = dense<32> : vector<4xi64>, !llvm.ptr<6> = dense<32> : vector<4xi64>, !llvm.ptr<7> = dense<[160, 256, 256, 32]> : vector<4xi64>, !llvm.ptr<8> = dense<[128, 128, 128, 48]> : vector<4xi64>, !llvm.ptr<9> = dense<[192, 256, 256, 32]> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 32 : i64, "dlti.alloca_memory_space" = 5 : ui64, "dlti.global_memory_space" = 1 : ui64>, lathe.opencl_version = array<i32: 1, 2>, llvm.data_layout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9", llvm.module_asm = [], llvm.target_triple = "amdgcn-amd-amdhsa", mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  llvm.mlir.global external hidden local_unnamed_addr constant @primes(dense<[2, 3, 5, 7]> : tensor<4xi32>) {addr_space = 4 : i32, alignment = 4 : i64, dso_local} : !llvm.array<4 x i32>
  llvm.module_flags [#llvm.mlir.module_flag<error, "amdhsa_code_object_version", 600 : i32>, #llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>]
  llvm.func protected local_unnamed_addr amdgpu_kernelcc @program(%arg0: !llvm.ptr<1> {lathe.base_type_name = "uint*", lathe.type_name = "uint*", llvm.align = 4 : i64, llvm.nocapture, llvm.noundef}, %arg1: i32 {lathe.base_type_name = "uint", lathe.type_name = "uint", llvm.noundef}) attributes {convergent, dso_local, memory_effects = #llvm.memory_effects<other = none, argMem = readwrite, inaccessibleMem = readwrite, errnoMem = none, targetMem0 = none, targetMem1 = none>, no_unwind, passthrough = ["norecurse", ["amdgpu-agpr-alloc", "0"], ["amdgpu-flat-work-group-size", "1,256"], "amdgpu-no-cluster-id-x", "amdgpu-no-cluster-id-y", "amdgpu-no-cluster-id-z", "amdgpu-no-completion-action", "amdgpu-no-default-queue", "amdgpu-no-dispatch-id", "amdgpu-no-dispatch-ptr", "amdgpu-no-flat-scratch-init", "amdgpu-no-heap-ptr", "amdgpu-no-hostcall-ptr", "amdgpu-no-implicitarg-ptr", "amdgpu-no-lds-kernel-id", "amdgpu-no-multigrid-sync-arg", "amdgpu-no-queue-ptr", "amdgpu-no-workgroup-id-x", "amdgpu-no-workgroup-id-y", "amdgpu-no-workgroup-id-z", "amdgpu-no-workitem-id-x", "amdgpu-no-workitem-id-y", "amdgpu-no-workitem-id-z", ["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-cpu", "gfx942"], ["uniform-work-group-size", "true"]], target_cpu = "gfx942", target_features = #llvm.target_features<["+16-bit-insts", "+atomic-buffer-global-pk-add-f16-insts", "+atomic-ds-pk-add-16-insts", "+atomic-fadd-rtn-insts", "+atomic-flat-pk-add-16-insts", "+atomic-fmin-fmax-global-f64", "+atomic-global-pk-add-bf16-inst", "+ci-insts", "+cube-insts", "+cvt-pknorm-vop2-insts", "+dl-insts", "+dot1-insts", "+dot10-insts", "+dot2-insts", "+dot3-insts", "+dot4-insts", "+dot5-insts", "+dot6-insts", "+dot7-insts", "+dpp", "+fp8-conversion-insts", "+fp8-insts", "+gfx8-insts", "+gfx9-insts", "+gfx90a-insts", "+gfx940-insts", "+lerp-inst", "+mai-insts", "+qsad-insts", "+s-memrealtime", "+s-memtime-inst", "+sad-insts", "+wavefrontsize64", "+xf32-insts"]>} {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(4 : i32) : i32
    %2 = llvm.mlir.constant(0 : i32) : i32
    %3 = llvm.mlir.constant(3 : i32) : i32
    %4 = llvm.mlir.addressof @primes : !llvm.ptr<4>
    %5 = llvm.alloca %0 x !llvm.array<2 x i32> {alignment = 4 : i64} : (i32) -> !llvm.ptr<5>
    %6 = llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32
    %7 = llvm.zext nneg %6 : i32 to i64
    %8 = llvm.getelementptr inbounds|nuw %arg0[%7] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i32
    %9 = llvm.load %8 {alignment = 4 : i64, lathe.noclobber} : !llvm.ptr<1> -> i32
    %10 = llvm.getelementptr inbounds|nuw %5[%1] : (!llvm.ptr<5>, i32) -> !llvm.ptr<5>, i8
    llvm.store volatile %2, %10 {alignment = 4 : i64} : i32, !llvm.ptr<5>
    llvm.store volatile %2, %5 {alignment = 4 : i64} : i32, !llvm.ptr<5>
    %11 = llvm.icmp "ugt" %9, %0 : i32
    %12 = simt.if %11 -> (i32) {
      %19 = simt.loop -> (i32) {
        llvm.br ^bb1(%2, %9 : i32, i32)
      ^bb1(%20: i32, %21: i32):  // 2 preds: ^bb0, ^bb1
        %22 = llvm.and %20, %0 : i32
        %23 = llvm.getelementptr inbounds|nuw %5[%22] : (!llvm.ptr<5>, i32) -> !llvm.ptr<5>, i32
        llvm.store volatile %21, %23 {alignment = 4 : i64} : i32, !llvm.ptr<5>
        %24 = llvm.and %21, %0 : i32
        %25 = llvm.icmp "eq" %24, %2 : i32
        %26 = simt.if %25 -> (i32) {
          %29 = llvm.lshr exact %21, %0 : i32
          simt.yield %29 : i32
        } else {
          %29 = llvm.mul %21, %3 : i32
          %30 = llvm.add %29, %0 : i32
          simt.yield %30 : i32
        }
        %27 = llvm.add %20, %0 : i32
        %28 = llvm.icmp "ugt" %26, %0 : i32
        simt.repeat %28, ^bb1(%27, %26 : i32, i32), ^bb2
      ^bb2:  // pred: ^bb1
        simt.yield %27 : i32
      }
      simt.yield %19 : i32
    } else {
      simt.yield %2 : i32
    }
    %13 = llvm.and %6, %0 : i32
    %14 = llvm.icmp "eq" %13, %2 : i32
    %15 = simt.if %14 -> (i32) {
      %19 = llvm.lshr exact %6, %0 : i32
      %20 = llvm.and %19, %3 : i32
      %21 = llvm.zext nneg %20 : i32 to i64
      %22 = llvm.getelementptr inbounds|nuw %4[%21] : (!llvm.ptr<4>, i64) -> !llvm.ptr<4>, i32
      %23 = llvm.load %22 {alignment = 4 : i64} : !llvm.ptr<4> -> i32
      %24 = llvm.mul %23, %12 : i32
      simt.yield %24 : i32
    } else {
      %19 = llvm.call fastcc @halve(%12) : (i32 {llvm.noundef}) -> i32
      simt.yield %19 : i32
    }
    %16 = llvm.inline_asm tail_call_kind = <tail> asm_dialect = att "v_lshlrev_b32 $0, $1, $0", "=v,s,0" %arg1, %15 : (i32, i32) -> i32
    %17 = llvm.load volatile %5 {alignment = 4 : i64} : !llvm.ptr<5> -> i32
    %18 = llvm.add %17, %16 : i32
    llvm.store %18, %8 {alignment = 4 : i64} : i32, !llvm.ptr<1>
    llvm.return
  }
  llvm.func internal unnamed_addr fastcc @halve(%arg0: i32 {llvm.noundef}) -> (i32 {llvm.range = #llvm.constant_range<i32, 100, -2147483548>}) attributes {dso_local, memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>, no_inline, no_unwind, passthrough = ["mustprogress", "nofree", "norecurse", "nosync", ["amdgpu-agpr-alloc", "0"], ["amdgpu-flat-work-group-size", "1,256"], "amdgpu-no-cluster-id-x", "amdgpu-no-cluster-id-y", "amdgpu-no-cluster-id-z", "amdgpu-no-completion-action", "amdgpu-no-default-queue", "amdgpu-no-dispatch-id", "amdgpu-no-dispatch-ptr", "amdgpu-no-flat-scratch-init", "amdgpu-no-heap-ptr", "amdgpu-no-hostcall-ptr", "amdgpu-no-implicitarg-ptr", "amdgpu-no-lds-kernel-id", "amdgpu-no-multigrid-sync-arg", "amdgpu-no-queue-ptr", "amdgpu-no-workgroup-id-x", "amdgpu-no-workgroup-id-y", "amdgpu-no-workgroup-id-z", "amdgpu-no-workitem-id-x", "amdgpu-no-workitem-id-y", "amdgpu-no-workitem-id-z", ["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-cpu", "gfx942"], ["uniform-work-group-size", "true"]], target_cpu = "gfx942", target_features = #llvm.target_features<["+16-bit-insts", "+atomic-buffer-global-pk-add-f16-insts", "+atomic-ds-pk-add-16-insts", "+atomic-fadd-rtn-insts", "+atomic-flat-pk-add-16-insts", "+atomic-fmin-fmax-global-f64", "+atomic-global-pk-add-bf16-inst", "+ci-insts", "+cube-insts", "+cvt-pknorm-vop2-insts", "+dl-insts", "+dot1-insts", "+dot10-insts", "+dot2-insts", "+dot3-insts", "+dot4-insts", "+dot5-insts", "+dot6-insts", "+dot7-insts", "+dpp", "+fp8-conversion-insts", "+fp8-insts", "+gfx8-insts", "+gfx9-insts", "+gfx90a-insts", "+gfx940-insts", "+lerp-inst", "+mai-insts", "+qsad-insts", "+s-memrealtime", "+s-memtime-inst", "+sad-insts", "+wavefrontsize64", "+xf32-insts"]>, will_return} {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(100 : i32) : i32
    %2 = llvm.lshr %arg0, %0 : i32
    %3 = llvm.add %2, %1 overflow<nuw> : i32
    llvm.return %3 : i32
  }
}

