// The kernel of docs/walkthrough.md, with the lines that the page shows for each stage.
//
// RUN: %{clang-gcn} -O2 -S -emit-llvm %s -o %t.ll
// RUN: lathe-llc %t.ll -stop-after=gcn-structurize | FileCheck %s --check-prefix=PREPARED
// RUN: lathe-llc %t.ll -stop-after=gcn-save-masks | FileCheck %s --check-prefix=VIRTUAL
// RUN: lathe-llc %t.ll -stop-after=gcn-lower-regions | FileCheck %s --check-prefix=LINEAR
// RUN: lathe-llc %t.ll -stop-after=mach-assign-registers -o %t.mlir
// RUN: sed 's/vgpr x 1 at 1>/vgpr x 1 at 9>/g' %t.mlir \
// RUN:   | lathe-llc -start-after=mach-assign-registers --check-allocation -o - \
// RUN:   | FileCheck %s --check-prefix=EDITED
// RUN: sed 's/vgpr x 1 at 1>/vgpr x 1 at 0>/g' %t.mlir \
// RUN:   | not lathe-llc -start-after=mach-assign-registers --check-allocation -o - 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG

kernel void scale(global float *data, float factor, unsigned n) {
  unsigned i = __builtin_amdgcn_workitem_id_x();
  if (i < n)
    data[i] *= factor;
}

// PREPARED: simt.if
// VIRTUAL:  gcn.if %{{.*}} save
// LINEAR:   gcn.s_and_saveexec_b64
// EDITED:   v_mul_f32_e32 v9, s{{[0-9]+}}, v9
// WRONG:    error: wrong allocation: v0 does not hold the value that is read from it
