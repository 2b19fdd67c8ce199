// The mean of `count` floats, a positive multiple of 4. The loop is written in neon and a64 ops,
// branches included. Lathe compiles the rest, and follows the calling convention.
//
// RUN: %{run-arm} %s --upstream --no-llc --target a64 --driver %S/Inputs/mean.c \
// RUN:   | FileCheck %s --check-prefix=RESULT
// RUN: lathe-opt %s --lathe-compile='triple=aarch64-linux-gnu' --emit=asm | FileCheck %s

!v = !mach.reg<vector x 1>
!x = !mach.reg<gpr x 1>
!flags = !mach.reg<nzcv x 1>

func.func @mean(%values: !llvm.ptr, %count: i32) -> f32 {
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %start = mach.to_reg %zeros : vector<4xf32> to !v
  %first = mach.to_reg %values : !llvm.ptr to !x
  %all = mach.to_reg %count : i32 to !x
  %c4 = mach.imm 4
  %c16 = mach.imm 16
  mach.br ^loop(%start, %first, %all : !v, !x, !x)

^loop(%sums: !v, %from: !x, %left: !x):
  %four, %next_from = neon.ldr b128_post %from, %c16 : (!x, !mach.imm) -> (!v, !x)
  %next_sums = neon.fadd f32x4 %sums, %four : (!v, !v) -> !v
  %next_left, %sign = a64.subs w %left, %c4 : (!x, !mach.imm) -> (!x, !flags)
  a64.b_cond %sign cond(gt) ^loop(%next_sums, %next_from, %next_left : !v, !x, !x), ^done
      : (!flags) -> ()

^done:
  %lanes = mach.from_reg %next_sums : !v to vector<4xf32>
  %sum = vector.reduction <add>, %lanes : vector<4xf32> into f32
  %n = arith.sitofp %count : i32 to f32
  %mean = arith.divf %sum, %n : f32
  return %mean : f32
}

// RESULT: 49.5

// The loop is as it was written.
// CHECK:      [[LOOP:.LBB0_[0-9]+]]:
// CHECK-DAG:  ldr q
// CHECK-DAG:  subs
// CHECK-DAG:  fadd v
// CHECK-NOT:  mov
// CHECK:      b.gt [[LOOP]]
