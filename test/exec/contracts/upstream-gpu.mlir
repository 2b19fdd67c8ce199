// All four contracts on a kernel in upstream's dialects.

// RUN: %{run-gpu} %s --upstream --no-llc --kernel products --arg 'f32[256]=0' --arg i32=3 | FileCheck %s --check-prefix=RESULT
// RESULT: arg0: {{(48 ){255}48$}}
// RUN: %{compile-gcn} %s --emit=asm | FileCheck %s
// CHECK-NOT: v_accvgpr_mov
// CHECK:     v_mfma_f32_16x16x4_f32 a[8:11], {{.*}}, a[8:11]
// CHECK-NOT: v_accvgpr_mov

// RUN: sed 's/x 4 at 8/x 4 at 100/' %s | not %{compile-gcn} 2>&1 | FileCheck %s --check-prefix=HIGH
// HIGH: error: cannot reach an occupancy of 8: the function uses 104 'agpr' registers, {{[0-9]+}} too many

!v = !mach.reg<vgpr x 1>
!sums = !mach.reg<agpr x 4 at 8>

gpu.module @kernels {
  gpu.func @products(%out: memref<64x4xf32>, %n: i32) kernel attributes {mach.min_occupancy = 8, mach.no_spill} {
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
    } {mach.no_copy}
    %result = mach.from_reg %total : !sums to vector<4xf32>
    vector.store %result, %out[%i, %i0] : memref<64x4xf32>, vector<4xf32>
    gpu.return
  }
}
