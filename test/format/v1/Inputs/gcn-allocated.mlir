module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>, !llvm.ptr<1> = dense<64> : vector<4xi64>, !llvm.ptr<2> = dense<32> : vector<4xi64>, !llvm.ptr<3> = dense<32> : vector<4xi64>, !llvm.ptr<4> = dense<64> : vector<4xi64>, !llvm.ptr<5> = dense<32> : vector<4xi64>, !llvm.ptr<6> = dense<32> : vector<4xi64>, !llvm.ptr<7> = dense<[160, 256, 256, 32]> : vector<4xi64>, !llvm.ptr<8> = dense<[128, 128, 128, 48]> : vector<4xi64>, !llvm.ptr<9> = dense<[192, 256, 256, 32]> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 32, 64>, "dlti.stack_alignment" = 32 : i64, "dlti.alloca_memory_space" = 5 : ui64, "dlti.global_memory_space" = 1 : ui64>, lathe.opencl_version = array<i32: 1, 2>, llvm.data_layout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9", llvm.module_asm = [], llvm.target_triple = "amdgcn-amd-amdhsa", mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  llvm.mlir.global external hidden local_unnamed_addr constant @primes(dense<[2, 3, 5, 7]> : tensor<4xi32>) {addr_space = 4 : i32, alignment = 4 : i64, dso_local} : !llvm.array<4 x i32>
  llvm.module_flags [#llvm.mlir.module_flag<error, "amdhsa_code_object_version", 600 : i32>, #llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "PIC Level", 2 : i32>]
  mach.func allocated protected @program(%arg0: !mach.reg<sgpr x 2 at 0>, %arg1: !mach.reg<vgpr x 1 at 0>) attributes {gcn.frame = #gcn.frame<size = 8>, gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workitem_id_x, args = [<global_buffer, offset = 0, size = 8, source = <type_name = "uint*">>, <by_value, offset = 8, size = 4, source = <type_name = "uint">>], max_workgroup_size = 256, uniform_workgroups = true>, gcn.limits = #gcn.limits<min_agprs = 0>, gcn.stack} {
    %sgpr126-127 = mach.physreg : !mach.reg<sgpr x 2 at 126>
    %c1 = mach.imm 1
    %c2 = mach.imm 2
    %c0 = mach.imm 0
    %0 = mach.parallel_copy %arg1 : (!mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 1>
    %1 = gcn.s_load_dwordx2 %arg0 invariant : (!mach.reg<sgpr x 2 at 0>) -> !mach.reg<sgpr x 2 at 34>
    %2 = gcn.s_load_dword %arg0 offset(8) invariant : (!mach.reg<sgpr x 2 at 0>) -> !mach.reg<sgpr x 1 at 38>
    %3 = gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !mach.reg<vgpr x 1 at 0>
    %4 = gcn.v_lshlrev_b32 %c2, %0 : (!mach.imm, !mach.reg<vgpr x 1 at 1>) -> !mach.reg<vgpr x 1 at 40>
    %5 = gcn.global_load_dword saddr %4, %1 : (!mach.reg<vgpr x 1 at 40>, !mach.reg<sgpr x 2 at 34>) -> !mach.reg<vgpr x 1 at 2>
    gcn.scratch_store_dword off %3 offset(4) volatile : (!mach.reg<vgpr x 1 at 0>) -> ()
    gcn.scratch_store_dword off %3 volatile : (!mach.reg<vgpr x 1 at 0>) -> ()
    %6 = gcn.v_cmp_gt_u32 %5, %c1 : (!mach.reg<vgpr x 1 at 2>, !mach.imm) -> !mach.reg<sgpr x 2 at 106>
    %7 = gcn.s_mov_b64 %sgpr126-127 : (!mach.reg<sgpr x 2 at 126>) -> !mach.reg<sgpr x 2 at 0>
    %8 = gcn.if %6 : !mach.reg<sgpr x 2 at 106> save %7 : !mach.reg<sgpr x 2 at 0> -> (!mach.reg<vgpr x 1 at 0>) {
      %16 = gcn.s_mov_b64 %sgpr126-127 : (!mach.reg<sgpr x 2 at 126>) -> !mach.reg<sgpr x 2 at 2>
      %17 = gcn.loop -> (!mach.reg<vgpr x 1 at 0>) {
        %18 = gcn.s_mov_b32 %c0 : (!mach.imm) -> !mach.reg<sgpr x 1 at 6>
        mach.br ^bb1(%18, %5 : !mach.reg<sgpr x 1 at 6>, !mach.reg<vgpr x 1 at 2>)
      ^bb1(%19: !mach.reg<sgpr x 1 at 6>, %20: !mach.reg<vgpr x 1 at 2>):  // 2 preds: ^bb0, ^bb2
        %21 = gcn.s_and_b32 %19, %c1 : (!mach.reg<sgpr x 1 at 6>, !mach.imm) -> !mach.reg<sgpr x 1 at 4>
        %22 = gcn.s_lshl_b32 %21, %c2 : (!mach.reg<sgpr x 1 at 4>, !mach.imm) -> !mach.reg<sgpr x 1 at 4>
        gcn.scratch_store_dword saddr %20, %22 volatile : (!mach.reg<vgpr x 1 at 2>, !mach.reg<sgpr x 1 at 4>) -> ()
        %23 = gcn.v_and_b32 %20, %c1 : (!mach.reg<vgpr x 1 at 2>, !mach.imm) -> !mach.reg<vgpr x 1 at 0>
        %24 = gcn.v_cmp_eq_u32 %23, %c0 : (!mach.reg<vgpr x 1 at 0>, !mach.imm) -> !mach.reg<sgpr x 2 at 106>
        %25 = gcn.s_mov_b64 %sgpr126-127 : (!mach.reg<sgpr x 2 at 126>) -> !mach.reg<sgpr x 2 at 4>
        %26 = gcn.if %24 : !mach.reg<sgpr x 2 at 106> save %25 : !mach.reg<sgpr x 2 at 4> -> (!mach.reg<vgpr x 1 at 2>) {
          %30 = gcn.v_lshrrev_b32 %c1, %20 : (!mach.imm, !mach.reg<vgpr x 1 at 2>) -> !mach.reg<vgpr x 1 at 2>
          mach.yield %30 : !mach.reg<vgpr x 1 at 2> restore %25 : !mach.reg<sgpr x 2 at 4>
        } else {
          %30 = gcn.v_lshl_add_u32 %20, %c1, %20 : (!mach.reg<vgpr x 1 at 2>, !mach.imm, !mach.reg<vgpr x 1 at 2>) -> !mach.reg<vgpr x 1 at 2>
          %31 = gcn.v_add_u32 %30, %c1 : (!mach.reg<vgpr x 1 at 2>, !mach.imm) -> !mach.reg<vgpr x 1 at 2>
          mach.yield %31 : !mach.reg<vgpr x 1 at 2> restore %25 : !mach.reg<sgpr x 2 at 4>
        }
        %27 = gcn.s_add_i32 %19, %c1 : (!mach.reg<sgpr x 1 at 6>, !mach.imm) -> !mach.reg<sgpr x 1 at 6>
        %28 = gcn.v_cmp_gt_u32 %26, %c1 : (!mach.reg<vgpr x 1 at 2>, !mach.imm) -> !mach.reg<sgpr x 2 at 106>
        %29 = gcn.v_mov_b32 e32 %27 : (!mach.reg<sgpr x 1 at 6>) -> !mach.reg<vgpr x 1 at 0>
        gcn.repeat %28 : !mach.reg<sgpr x 2 at 106> restore %16 : !mach.reg<sgpr x 2 at 2>, ^bb2, ^bb3
      ^bb2:  // pred: ^bb1
        mach.br ^bb1(%27, %26 : !mach.reg<sgpr x 1 at 6>, !mach.reg<vgpr x 1 at 2>)
      ^bb3:  // pred: ^bb1
        mach.yield %29 : !mach.reg<vgpr x 1 at 0>
      }
      mach.yield %17 : !mach.reg<vgpr x 1 at 0> restore %7 : !mach.reg<sgpr x 2 at 0>
    } else {
      %16 = gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !mach.reg<vgpr x 1 at 0>
      mach.yield %16 : !mach.reg<vgpr x 1 at 0> restore %7 : !mach.reg<sgpr x 2 at 0>
    }
    %9 = gcn.v_and_b32 %0, %c1 : (!mach.reg<vgpr x 1 at 1>, !mach.imm) -> !mach.reg<vgpr x 1 at 2>
    %10 = gcn.v_cmp_eq_u32 %9, %c0 : (!mach.reg<vgpr x 1 at 2>, !mach.imm) -> !mach.reg<sgpr x 2 at 106>
    %11 = gcn.s_mov_b64 %sgpr126-127 : (!mach.reg<sgpr x 2 at 126>) -> !mach.reg<sgpr x 2 at 36>
    %12 = gcn.if %10 : !mach.reg<sgpr x 2 at 106> save %11 : !mach.reg<sgpr x 2 at 36> -> (!mach.reg<vgpr x 1 at 0>) {
      %16 = gcn.v_bfe_u32 %0, %c1, %c2 : (!mach.reg<vgpr x 1 at 1>, !mach.imm, !mach.imm) -> !mach.reg<vgpr x 1 at 1>
      %17 = mach.symbol @primes
      %18 = gcn.s_address_of %17 : (!mach.imm) -> !mach.reg<sgpr x 2 at 0>
      %19 = gcn.v_lshlrev_b32 %c2, %16 : (!mach.imm, !mach.reg<vgpr x 1 at 1>) -> !mach.reg<vgpr x 1 at 1>
      %20 = gcn.global_load_dword saddr %19, %18 invariant : (!mach.reg<vgpr x 1 at 1>, !mach.reg<sgpr x 2 at 0>) -> !mach.reg<vgpr x 1 at 1>
      %21 = gcn.v_mul_lo_u32 %20, %8 : (!mach.reg<vgpr x 1 at 1>, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0>
      mach.yield %21 : !mach.reg<vgpr x 1 at 0> restore %11 : !mach.reg<sgpr x 2 at 36>
    } else {
      %16 = mach.symbol @halve
      %17 = mach.call %16(%8) in (!mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0> : (!mach.imm, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0>
      mach.yield %17 : !mach.reg<vgpr x 1 at 0> restore %11 : !mach.reg<sgpr x 2 at 36>
    }
    %13 = mach.inline_asm "v_lshlrev_b32 $0, $1, $0" ins(%2 : !mach.reg<sgpr x 1 at 38>, %12 : !mach.reg<vgpr x 1 at 0> tied 0) outs(!mach.reg<vgpr x 1 at 0>)
    %14 = gcn.scratch_load_dword off volatile : () -> !mach.reg<vgpr x 1 at 1>
    %15 = gcn.v_add_u32 %14, %13 : (!mach.reg<vgpr x 1 at 1>, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0>
    gcn.global_store_dword saddr %4, %15, %1 : (!mach.reg<vgpr x 1 at 40>, !mach.reg<vgpr x 1 at 0>, !mach.reg<sgpr x 2 at 34>) -> ()
    gcn.s_endpgm
  }
  mach.func allocated local @halve(%arg0: !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0> attributes {gcn.limits = #gcn.limits<min_agprs = 0, min_waves = 1>, mach.max_registers = {vgpr = 255 : i64}} {
    %c100 = mach.imm 100
    %c1 = mach.imm 1
    %0 = gcn.v_lshrrev_b32 %c1, %arg0 : (!mach.imm, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0>
    %1 = gcn.v_add_u32 e32 %c100, %0 : (!mach.imm, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1 at 0>
    mach.return %1 : !mach.reg<vgpr x 1 at 0>
  }
}

