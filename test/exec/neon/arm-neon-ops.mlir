// Each op of MLIR's arm_neon dialect runs on both ISAs.

// DEFINE: %{features} = -mattr=+v8.6a,+fp-armv8
// RUN: lathe-opt %s --convert-to-llvm -o %t.mlir
// RUN: %{lathe-llc-a32} %{features} %t.mlir -filetype=obj -o %t.o
// RUN: %{gcc-a32} %t.o %S/Inputs/print_lanes.c -o %t && %{qemu-a32} %t | FileCheck %s
// RUN: %{lathe-llc-a64} %{features} %t.mlir -filetype=obj -o %t.o
// RUN: %{gcc-a64} %t.o %S/Inputs/print_lanes.c -o %t && %{qemu-a64} %t | FileCheck %s

// RUN: lathe-opt %s --arm-neon-2d-to-intr --convert-vector-to-llvm --convert-to-llvm \
// RUN:   --reconcile-unrealized-casts | %{lathe-llc-a64} %{features} -filetype=obj -o %t.o
// RUN: %{gcc-a64} %t.o %S/Inputs/print_lanes.c -o %t && %{qemu-a64} %t | FileCheck %s

func.func private @print_lanes(vector<4xi32>)

func.func @main() -> i32 {
  %acc = arith.constant dense<[1000, 2000, 3000, 4000]> : vector<4xi32>
  %a = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, -1, 0, 0, 0, 0, 0, 0, 2]> : vector<16xi8>
  %b = arith.constant dense<[1, 1, 1, 1, 2, 2, 2, 2, -1, 3, 3, 3, 4, 4, 4, 4]> : vector<16xi8>

  // CHECK: 1 4 90000 1073741824
  %words = arith.constant dense<[1, -2, 300, -32768]> : vector<4xi16>
  %product = arm_neon.intr.smull %words, %words : vector<4xi16> to vector<4xi32>
  call @print_lanes(%product) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 1010 2052 3001 4008
  %dot = arm_neon.intr.sdot %acc, %a, %b : vector<16xi8>, vector<16xi8> to vector<4xi32>
  call @print_lanes(%dot) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 1030 2174 3001 4004
  %rows = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [-1, 0, 0, 0], [0, 0, 0, 2]]>
      : vector<4x4xi8>
  %squares = arm_neon.2d.sdot %acc, %rows, %rows : vector<4x4xi8>, vector<4x4xi8> to vector<4xi32>
  call @print_lanes(%squares) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 1062 2130 3003 4009
  %signed = arm_neon.intr.smmla %acc, %a, %b : vector<16xi8> to vector<4xi32>
  call @print_lanes(%signed) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 1062 2386 3259 69033
  %unsigned = arm_neon.intr.ummla %acc, %a, %b : vector<16xi8> to vector<4xi32>
  call @print_lanes(%unsigned) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 1062 2130 3259 3753
  %mixed = arm_neon.intr.usmmla %acc, %a, %b : vector<16xi8> to vector<4xi32>
  call @print_lanes(%mixed) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 31 71 71 175
  %ones = arith.constant dense<1.0> : vector<4xf32>
  %floats = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]> : vector<8xbf16>
  %sums = arm_neon.intr.bfmmla %ones, %floats, %floats : vector<8xbf16> to vector<4xf32>
  %whole = arith.fptosi %sums : vector<4xf32> to vector<4xi32>
  call @print_lanes(%whole) : (vector<4xi32>) -> ()

  %zero = arith.constant 0 : i32
  return %zero : i32
}
