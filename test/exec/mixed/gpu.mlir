// Registers cross every kind of control flow.

// DEFINE: %{run} = %{run-gpu} %s --upstream --no-llc --block 4
// RUN: %{run} --kernel divergent --arg 'i32[4]=0,1,5,2' | FileCheck %s --check-prefix=DIVERGENT
// RUN: %{run} --kernel divergent --arg 'i32[4]=0,1,5,2' --lathe-flag=opt-level=0 \
// RUN:   | FileCheck %s --check-prefix=DIVERGENT
// RUN: %{run} --kernel choices --arg 'i32[4]=0' --arg i32=1 | FileCheck %s --check-prefix=CHOICES
// RUN: %{run} --kernel two_exits --arg 'i32[4]=0,1,9,2' --arg i32=0 | FileCheck %s --check-prefix=EXITS
// RUN: %{run} --kernel two_exits --arg 'i32[4]=0,1,9,2' --arg i32=1 | FileCheck %s --check-prefix=STOPPED
// RUN: %{run} --kernel types --arg 'i32[24]=iota' | FileCheck %s --check-prefix=TYPES
// RUN: %{run} --kernel workgroup --arg 'i32[4]=iota' | FileCheck %s --check-prefix=WORKGROUP
// RUN: %{run} --kernel matrix --block 64 --arg 'f32[256]=0' --arg i32=3 | FileCheck %s --check-prefix=MATRIX
// RUN: lathe-opt %s --lathe-compile='triple=amdgcn-amd-amdhsa cpu=gfx942' --emit=asm | FileCheck %s

!s = !mach.reg<sgpr x 1>
!mask = !mach.reg<sgpr x 2>
!scc = !mach.reg<scc x 1>
!v = !mach.reg<vgpr x 1>
!v2 = !mach.reg<vgpr x 2>
!v6 = !mach.reg<vgpr x 6>
!sums = !mach.reg<agpr x 4 at 8>

gpu.module @kernels {
  // 2^x in a loop whose count differs between lanes, and then 100 more if x is odd.
  // DIVERGENT: arg0: 1 102 132 4
  gpu.func @divergent(%values: memref<4xi32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %values[%i] : memref<4xi32>
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %one = mach.imm 1
    %start = gcn.v_mov_b32 %one : (!mach.imm) -> !v
    %power = scf.for %k = %c0 to %x step %c1 iter_args(%p = %start) -> !v : i32 {
      %next = gcn.v_lshlrev_b32 %one, %p : (!mach.imm, !v) -> !v
      scf.yield %next : !v
    }
    %odd = arith.trunci %x : i32 to i1
    %hundred = mach.imm 100
    %more = gcn.v_add_u32 %hundred, %power : (!mach.imm, !v) -> !v
    %chosen = scf.if %odd -> !v {
      scf.yield %more : !v
    } else {
      scf.yield %power : !v
    }
    %result = builtin.unrealized_conversion_cast %chosen : !v to i32
    memref.store %result, %values[%i] : memref<4xi32>
    gpu.return
  }

  // Lanes below %n take the first of each pair: 10 or 20, and then 1 or 2 for the whole wave.
  // CHOICES: arg0: 12 22 22 22
  gpu.func @choices(%values: memref<4xi32>, %n: i32) kernel {
    %i = gpu.thread_id x
    %lane = arith.index_cast %i : index to i32
    %c0 = arith.constant 0 : i32
    %c10 = arith.constant 10 : i32
    %c20 = arith.constant 20 : i32
    %low = arith.cmpi ult, %lane, %n : i32
    %none = arith.cmpi eq, %n, %c0 : i32
    %ten = mach.to_reg %c10 : i32 to !mach.reg<agpr x 1>
    %twenty = mach.to_reg %c20 : i32 to !mach.reg<agpr x 1>
    %tens = arith.select %low, %ten, %twenty : !mach.reg<agpr x 1>
    %one = mach.imm 1
    %two = mach.imm 2
    %s1 = gcn.s_mov_b32 %one : (!mach.imm) -> !s
    %s2 = gcn.s_mov_b32 %two : (!mach.imm) -> !s
    %ones = arith.select %none, %s1, %s2 : !s
    %a = mach.from_reg %tens : !mach.reg<agpr x 1> to i32
    %b = mach.from_reg %ones : !s to i32
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %values[%i] : memref<4xi32>
    gpu.return
  }

  // Lanes leave the loop one by one, and all at once by a machine branch if %stop is not 0.
  // EXITS:   arg0: 0 10 90 20
  // STOPPED: arg0: 0 10 10 10
  gpu.func @two_exits(%values: memref<4xi32>, %stop: i32) kernel {
    %i = gpu.thread_id x
    %x = memref.load %values[%i] : memref<4xi32>
    %flag = mach.to_reg %stop : i32 to !s
    %zero = mach.imm 0
    %one = mach.imm 1
    %ten = mach.imm 10
    %start = gcn.v_mov_b32 %zero : (!mach.imm) -> !v
    mach.br ^head(%start, %start : !v, !v)
  ^head(%k: !v, %sum: !v):
    %round = mach.from_reg %k : !v to i32
    %enough = arith.cmpi eq, %round, %x : i32
    cf.cond_br %enough, ^done(%sum : !v), ^body
  ^body:
    %next_sum = gcn.v_add_u32 %ten, %sum : (!mach.imm, !v) -> !v
    %next_k = gcn.v_add_u32 %one, %k : (!mach.imm, !v) -> !v
    %again = gcn.s_cmp_eq_u32 %flag, %zero : (!s, !mach.imm) -> !scc
    gcn.s_cbranch_scc1 %again ^head(%next_k, %next_sum : !v, !v), ^done(%next_sum : !v) : (!scc) -> ()
  ^done(%total: !v):
    %result = mach.from_reg %total : !v to i32
    memref.store %result, %values[%i] : memref<4xi32>
    gpu.return
  }

  // Each lane rotates its six words, and then those of lanes 2 and 3 replace the first by their id.
  // TYPES: arg0: 4 5 0 1 2 3 10 11 6 7 8 9 2 17 12 13 14 15 3 23 18 19 20 21
  gpu.func @types(%values: memref<4x6xi32>) kernel {
    %i = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %six = vector.load %values[%i, %c0] : memref<4x6xi32>, vector<6xi32>
    %tuple = mach.to_reg %six : vector<6xi32> to !v6
    %front = mach.extract %tuple[0] : !v6 -> !mach.reg<vgpr x 4>
    %fifth = mach.extract %tuple[4] : !v6 -> !v
    %sixth = mach.extract %tuple[5] : !v6 -> !v
    %late = arith.cmpi ugt, %i, %c1 : index
    %lanes = mach.to_reg %late : i1 to !mask
    %wide = mach.to_reg %i : index to !v2
    %id = mach.extract %wide[0] : !v2 -> !v
    %first = gcn.v_cndmask_b32 %fifth, %id, %lanes : (!v, !v, !mask) -> !v
    %rotated = mach.pack %first, %sixth, %front : !v, !v, !mach.reg<vgpr x 4> -> !v6
    %result = mach.from_reg %rotated : !v6 to vector<6xi32>
    vector.store %result, %values[%i, %c0] : memref<4x6xi32>, vector<6xi32>
    gpu.return
  }

  // An instruction reads what ordinary code has written, at the address of a view.
  // WORKGROUP: arg0: 2 2 2 2
  gpu.func @workgroup(%values: memref<4xi32>) workgroup(%shared: memref<4xi32, 3>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %values[%i] : memref<4xi32>
    memref.store %x, %shared[%i] : memref<4xi32, 3>
    gpu.barrier
    %view = memref.subview %shared[2] [1] [1]
        : memref<4xi32, 3> to memref<1xi32, strided<[1], offset: 2>, 3>
    %address = mach.to_reg %view : memref<1xi32, strided<[1], offset: 2>, 3> to !v
    %third = gcn.ds_read_b32 %address : (!v) -> !v
    %result = mach.from_reg %third : !v to i32
    memref.store %result, %values[%i] : memref<4xi32>
    gpu.return
  }

  // Three rounds of four products of 2 by 2, in pinned accumulators that the loop never copies.
  // MATRIX: arg0: {{(48 ){255}48$}}
  // CHECK-LABEL: matrix:
  // CHECK-NOT:   v_accvgpr_mov
  // CHECK:       [[LOOP:.LBB[0-9_]+]]:
  // CHECK:       v_mfma_f32_16x16x4_f32 a[8:11], {{.*}}, a[8:11]
  // CHECK-NOT:   v_accvgpr
  // CHECK:       s_cbranch_scc
  // CHECK-NOT:   v_accvgpr_mov
  // CHECK:       s_endpgm
  gpu.func @matrix(%out: memref<64x4xf32>, %n: i32) kernel {
    %i = gpu.thread_id x
    %i0 = arith.constant 0 : index
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %two = arith.constant 2.0 : f32
    %zeros = arith.constant dense<0.0> : vector<4xf32>
    %factor = mach.to_reg %two : f32 to !v
    %start = mach.to_reg %zeros : vector<4xf32> to !sums
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sums = %start) -> !sums : i32 {
      %next = gcn.v_mfma_f32_16x16x4_f32 %factor, %factor, %sums : (!v, !v, !sums) -> !sums
      scf.yield %next : !sums
    }
    %result = mach.from_reg %total : !sums to vector<4xf32>
    vector.store %result, %out[%i, %i0] : memref<64x4xf32>, vector<4xf32>
    gpu.return
  }
}
