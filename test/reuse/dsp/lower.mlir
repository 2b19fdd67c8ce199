// RUN: split-file %s %t
// RUN: dsp-opt %t/words.mlir --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --dsp-to-gcn | FileCheck %s --check-prefix=GCN
// RUN: dsp-opt %t/vectors.mlir --lathe-set-target='triple=aarch64-linux-gnu features=+dotprod' \
// RUN:   --dsp-to-neon | FileCheck %s --check-prefix=NEON

// Casts stand only at the edges.
// GCN:      %[[A:.*]] = mach.to_reg %arg0 : i32 to !mach.reg<vgpr x 1>
// GCN-NOT:  {{from_reg|v_add_u32}}
// GCN:      %[[SUM:.*]] = gcn.v_sad_u32 %[[A]]
// GCN-NOT:  {{from_reg|v_add_u32}}
// GCN:      %[[DOT:.*]] = gcn.v_dot4_u32_u8 %{{.*}}, %{{.*}}, %[[SUM]]
// GCN-NEXT: %[[RESULT:.*]] = mach.from_reg %[[DOT]] : !mach.reg<vgpr x 1> to i32
// GCN-NEXT: return %[[RESULT]]

// NEON:      mach.to_reg %arg0 : vector<4xi32> to !mach.reg<vector x 1>
// NEON:      %[[DISTANCE:.*]] = neon.uabd i32x4
// NEON-NEXT: %[[DOT:.*]] = neon.udot i32x4 %[[DISTANCE]]
// NEON-NEXT: %[[RESULT:.*]] = mach.from_reg %[[DOT]] : !mach.reg<vector x 1> to vector<4xi32>
// NEON-NEXT: return %[[RESULT]]

// A chip that lacks an instruction fails the pass.
// RUN: not dsp-opt %t/words.mlir --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx900' \
// RUN:   --dsp-to-gcn 2>&1 | FileCheck %s --check-prefix=GFX900
// RUN: not dsp-opt %t/vectors.mlir --lathe-set-target='triple=aarch64-linux-gnu' \
// RUN:   --dsp-to-neon 2>&1 | FileCheck %s --check-prefix=ARMV8

// GFX900: words.mlir:4:{{.*}} error: 'gcn.v_dot4_u32_u8' {{.*}}gfx900
// GFX900: error: 'dsp.dot' op has no lowering for this chip
// ARMV8:  vectors.mlir:3:{{.*}} error: 'neon.udot{{.*}}dotprod
// ARMV8:  error: failed to legalize operation 'dsp.dot'

//--- words.mlir
func.func @words(%a: i32, %b: i32, %c: i32) -> i32 {
  %distance = dsp.abs_diff %a, %b : i32
  %sum = dsp.add %c, %distance : i32
  %dot = dsp.dot %a, %b, %sum : i32
  return %dot : i32
}

//--- vectors.mlir
func.func @vectors(%a: vector<4xi32>, %b: vector<4xi32>) -> vector<4xi32> {
  %distance = dsp.abs_diff %a, %b : vector<4xi32>
  %dot = dsp.dot %a, %b, %distance : vector<4xi32>
  return %dot : vector<4xi32>
}
