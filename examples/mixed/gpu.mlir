// Evaluates a polynomial at each x by Horner's rule. The loop is written in gcn ops, and Lathe
// compiles the rest and assigns the registers of both.
//
// RUN: %{run-gpu} %s --upstream --no-llc --kernel horner --arg 'f32[64]=iota' \
// RUN:   --arg 'f32[4]=2,0,-3,1' --arg i32=4 --arg i32=5 | FileCheck %s --check-prefix=RESULT
// RUN: lathe-opt %s --emit=asm \
// RUN:   --lathe-compile='triple=amdgcn-amd-amdhsa cpu=gfx942 bare-pointers=true' | FileCheck %s

!s = !mach.reg<sgpr x 1>
!pointer = !mach.reg<sgpr x 2>
!v = !mach.reg<vgpr x 1>

gpu.module @kernels {
  gpu.func @horner(%xs: memref<64xf32, 1>, %terms: memref<4xf32, 1>, %count: i32, %n: i32) kernel {
    %i = gpu.thread_id x
    %end = arith.index_cast %n : i32 to index
    %inside = arith.cmpi ult, %i, %end : index
    scf.if %inside {
      %value = memref.load %xs[%i] : memref<64xf32, 1>
      %zero = arith.constant 0.0 : f32

      %x = mach.to_reg %value : f32 to !v
      %start = mach.to_reg %zero : f32 to !v
      %base = mach.to_reg %terms : memref<4xf32, 1> to !pointer
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %total = scf.for %k = %c0 to %count step %c1 iter_args(%sum = %start) -> !v : i32 {
        %index = mach.to_reg %k : i32 to !s
        %two = mach.imm 2
        %offset = gcn.s_lshl_b32 %index, %two : (!s, !mach.imm) -> !s
        %term = gcn.s_load_dword indexed %base, %offset : (!pointer, !s) -> !s
        %next = gcn.v_fma_f32 %sum, %x, %term : (!v, !v, !s) -> !v
        scf.yield %next : !v
      }
      %result = mach.from_reg %total : !v to f32

      memref.store %result, %xs[%i] : memref<64xf32, 1>
    }
    gpu.return
  }
}

// 2x^3 - 3x + 1 for the first five.
// RESULT: arg0: 1 0 11 46 117 5 6

// The loop has no copy.
// CHECK:     s_lshl_b32
// CHECK-NOT: v_mov
// CHECK:     s_load_dword
// CHECK-NOT: v_mov
// CHECK:     v_fma_f32
// CHECK-NOT: v_mov
// CHECK:     s_cbranch_scc
