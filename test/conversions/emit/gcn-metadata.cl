// The metadata says what llc's does of a kernel's source, its target and its version.
//
// RUN: %{clang-gcn} -cl-std=CL2.0 -cl-kernel-arg-info -O2 -mcode-object-version=5 -S -emit-llvm %s -o %t.ll
// RUN: %{lathe-llc-gcn} -mattr=-xnack,+sramecc %t.ll -filetype=obj -o %t.o
// RUN: %{llc-gcn} -mattr=-xnack,+sramecc %t.ll -filetype=obj -o %t.llc.o
// DEFINE: %{facts} = grep -Ev 'gpr_count|Size|Start of|Number of|index|File:|segment_align|0x0000'
// RUN: llvm-readelf -h --notes %t.llc.o | %{facts} > %t.wanted
// RUN: llvm-readelf -h --notes %t.o | %{facts} | tee %t.got | FileCheck %s
// RUN: diff %t.got %t.wanted
//
// CHECK: ABI Version: 3
// CHECK: Flags: {{.*}} gfx942, xnack-, sramecc+
// CHECK: .is_restrict: true
// CHECK: .value_kind: image
// CHECK: .vec_type_hint: uint4

struct Pair {
  short a, b;
};

__attribute__((work_group_size_hint(8, 4, 1), vec_type_hint(uint4))) kernel void
described(global const float *restrict in, global volatile int *out, local int *shared,
          constant int *table, struct Pair pair, read_only image2d_t image, sampler_t sampler) {
  *shared = *table;
  *out = *in + pair.b;
}

// RUN: not lathe-llc -mcpu=gfx90a %t.ll -o - 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: error: '{{.*}}described' was made for gfx942, not for gfx90a
