module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>, !llvm.ptr<1> = dense<64> : vector<4xi64>, !llvm.ptr<2> = dense<32> : vector<4xi64>, !llvm.ptr<3> = dense<32> : vector<4xi64>, !llvm.ptr<4> = dense<64> : vector<4xi64>, !llvm.ptr<5> = dense<32> : vector<4xi64>, !llvm.ptr<6> = dense<32> : vector<4xi64>, !llvm.ptr<7> = dense<[160, 256, 256, 32]> : vector<4xi64>, !llvm.ptr<8> = dense<[128, 128, 128, 48]> : vector<4xi64>, !llvm.ptr<9> = dense<[192, 256, 256, 32]> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 32 : i64, "dlti.alloca_memory_space" = 5 : ui64, "dlti.global_memory_space" = 1 : ui64>, lathe.opencl_version = array<i32: 1, 2>, llvm.data_layout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9", llvm.module_asm = [], llvm.target_triple = "amdgcn-amd-amdhsa", mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  llvm.mlir.global external hidden local_unnamed_addr constant @primes(dense<[2, 3, 5, 7]> : tensor<4xi32>) {addr_space = 4 : i32, alignment = 4 : i64, dso_local} : !llvm.array<4 x i32>
  llvm.module_flags [#llvm.mlir.module_flag<error, "amdhsa_code_object_version", 600 : i32>, #llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>]
  mach.func protected @program(%arg0: !mach.reg<sgpr x 2 at 0>, %arg1: !mach.reg<vgpr x 1 at 0>) attributes {gcn.frame = #gcn.frame<size = 8>, gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workitem_id_x, args = [<global_buffer, offset = 0, size = 8, source = <type_name = "uint*">>, <by_value, offset = 8, size = 4, source = <type_name = "uint">>], max_workgroup_size = 256, uniform_workgroups = true>, gcn.limits = #gcn.limits<min_agprs = 0>, gcn.stack} {
    %c3 = mach.imm 3
    %c1 = mach.imm 1
    %c2 = mach.imm 2
    %c4 = mach.imm 4
    %c0 = mach.imm 0
    %0 = gcn.s_load_dwordx2 %arg0 invariant : (!mach.reg<sgpr x 2 at 0>) -> !mach.reg<sgpr x 2>
    %1 = mach.extract %0[0] : !mach.reg<sgpr x 2> -> !mach.reg<sgpr x 1>
    %2 = mach.extract %0[1] : !mach.reg<sgpr x 2> -> !mach.reg<sgpr x 1>
    %3 = gcn.s_load_dword %arg0 offset(8) invariant : (!mach.reg<sgpr x 2 at 0>) -> !mach.reg<sgpr x 1>
    %4 = gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !mach.reg<vgpr x 1>
    %5 = mach.pack %arg1, %4 : !mach.reg<vgpr x 1 at 0>, !mach.reg<vgpr x 1> -> !mach.reg<vgpr x 2>
    %6 = gcn.v_lshlrev_b32 %c2, %arg1 : (!mach.imm, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1>
    %7 = gcn.global_load_dword saddr %6, %0 : (!mach.reg<vgpr x 1>, !mach.reg<sgpr x 2>) -> !mach.reg<vgpr x 1>
    %8 = gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !mach.reg<vgpr x 1>
    gcn.scratch_store_dword off %8 offset(4) volatile : (!mach.reg<vgpr x 1>) -> ()
    %9 = gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !mach.reg<vgpr x 1>
    gcn.scratch_store_dword off %9 volatile : (!mach.reg<vgpr x 1>) -> ()
    %10 = gcn.v_cmp_gt_u32 %7, %c1 : (!mach.reg<vgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 2>
    %11 = gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !mach.reg<vgpr x 1>
    %12 = gcn.if %10 : !mach.reg<sgpr x 2> -> (!mach.reg<vgpr x 1>) {
      %19 = gcn.loop -> (!mach.reg<vgpr x 1>) {
        %20 = gcn.s_mov_b32 %c0 : (!mach.imm) -> !mach.reg<sgpr x 1>
        mach.br ^bb1(%20, %7 : !mach.reg<sgpr x 1>, !mach.reg<vgpr x 1>)
      ^bb1(%21: !mach.reg<sgpr x 1>, %22: !mach.reg<vgpr x 1>):  // 2 preds: ^bb0, ^bb2
        %23 = gcn.s_and_b32 %21, %c1 : (!mach.reg<sgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 1>
        %24 = gcn.s_lshl_b32 %23, %c2 : (!mach.reg<sgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 1>
        gcn.scratch_store_dword saddr %22, %24 volatile : (!mach.reg<vgpr x 1>, !mach.reg<sgpr x 1>) -> ()
        %25 = gcn.v_and_b32 %22, %c1 : (!mach.reg<vgpr x 1>, !mach.imm) -> !mach.reg<vgpr x 1>
        %26 = gcn.v_cmp_eq_u32 %25, %c0 : (!mach.reg<vgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 2>
        %27 = gcn.if %26 : !mach.reg<sgpr x 2> -> (!mach.reg<vgpr x 1>) {
          %31 = gcn.v_lshrrev_b32 %c1, %22 : (!mach.imm, !mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
          mach.yield %31 : !mach.reg<vgpr x 1>
        } else {
          %31 = gcn.v_lshl_add_u32 %22, %c1, %22 : (!mach.reg<vgpr x 1>, !mach.imm, !mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
          %32 = gcn.v_add_u32 %31, %c1 : (!mach.reg<vgpr x 1>, !mach.imm) -> !mach.reg<vgpr x 1>
          mach.yield %32 : !mach.reg<vgpr x 1>
        }
        %28 = gcn.s_add_i32 %21, %c1 : (!mach.reg<sgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 1>
        %29 = gcn.v_cmp_gt_u32 %27, %c1 : (!mach.reg<vgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 2>
        %30 = gcn.v_mov_b32 e32 %28 : (!mach.reg<sgpr x 1>) -> !mach.reg<vgpr x 1>
        gcn.repeat %29 : !mach.reg<sgpr x 2>, ^bb2, ^bb3
      ^bb2:  // pred: ^bb1
        mach.br ^bb1(%28, %27 : !mach.reg<sgpr x 1>, !mach.reg<vgpr x 1>)
      ^bb3:  // pred: ^bb1
        mach.yield %30 : !mach.reg<vgpr x 1>
      }
      mach.yield %19 : !mach.reg<vgpr x 1>
    } else {
      mach.yield %11 : !mach.reg<vgpr x 1>
    }
    %13 = gcn.v_and_b32 %arg1, %c1 : (!mach.reg<vgpr x 1 at 0>, !mach.imm) -> !mach.reg<vgpr x 1>
    %14 = gcn.v_cmp_eq_u32 %13, %c0 : (!mach.reg<vgpr x 1>, !mach.imm) -> !mach.reg<sgpr x 2>
    %15 = gcn.if %14 : !mach.reg<sgpr x 2> -> (!mach.reg<vgpr x 1>) {
      %19 = gcn.v_lshrrev_b32 %c1, %arg1 : (!mach.imm, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1>
      %20 = gcn.v_bfe_u32 %arg1, %c1, %c2 : (!mach.reg<vgpr x 1 at 0>, !mach.imm, !mach.imm) -> !mach.reg<vgpr x 1>
      %21 = gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !mach.reg<vgpr x 1>
      %22 = mach.pack %20, %21 : !mach.reg<vgpr x 1>, !mach.reg<vgpr x 1> -> !mach.reg<vgpr x 2>
      %23 = mach.symbol @primes
      %24 = gcn.s_address_of %23 : (!mach.imm) -> !mach.reg<sgpr x 2>
      %25 = gcn.v_lshlrev_b32 %c2, %20 : (!mach.imm, !mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
      %26 = gcn.global_load_dword saddr %25, %24 invariant : (!mach.reg<vgpr x 1>, !mach.reg<sgpr x 2>) -> !mach.reg<vgpr x 1>
      %27 = gcn.v_mul_lo_u32 %26, %12 : (!mach.reg<vgpr x 1>, !mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
      mach.yield %27 : !mach.reg<vgpr x 1>
    } else {
      %19 = mach.symbol @halve
      %20 = mach.call %19(%12) in (!mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0> : (!mach.imm, !mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
      mach.yield %20 : !mach.reg<vgpr x 1>
    }
    %16 = mach.inline_asm "v_lshlrev_b32 $0, $1, $0" ins(%3 : !mach.reg<sgpr x 1>, %15 : !mach.reg<vgpr x 1> tied 0) outs(!mach.reg<vgpr x 1>)
    %17 = gcn.scratch_load_dword off volatile : () -> !mach.reg<vgpr x 1>
    %18 = gcn.v_add_u32 %17, %16 : (!mach.reg<vgpr x 1>, !mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
    gcn.global_store_dword saddr %6, %18, %0 : (!mach.reg<vgpr x 1>, !mach.reg<vgpr x 1>, !mach.reg<sgpr x 2>) -> ()
    gcn.s_endpgm
  }
  mach.func local @halve(%arg0: !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0> attributes {gcn.limits = #gcn.limits<min_agprs = 0, min_waves = 1>} {
    %c100 = mach.imm 100
    %c1 = mach.imm 1
    %0 = gcn.v_lshrrev_b32 %c1, %arg0 : (!mach.imm, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1>
    %1 = gcn.v_add_u32 %0, %c100 : (!mach.reg<vgpr x 1>, !mach.imm) -> !mach.reg<vgpr x 1>
    mach.return %1 : !mach.reg<vgpr x 1>
  }
}

