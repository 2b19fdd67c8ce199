// A report has as much as the stage of its input allows, and lathe-opt writes the same one.

// DEFINE: %{llc} = %{lathe-llc-a64} -O0 --max-registers=gpr=3
// RUN: %{llc} %s -o %t.s --report=%t.json
// RUN: python3 %S/Inputs/show.py %t.json | FileCheck %s
// CHECK:      function f {"gpr": 3, "vector": 0} with 1 banks and 1 peaks
// CHECK-NEXT: spill (pressure) {{.*}} | %a = llvm.load
// CHECK-NEXT: reload (pressure)
// CHECK-NEXT: repeat (pressure) None to {{.*}} 5 gpr units are live at stages.mlir:
// CHECK-SAME:   | mov {{.*}}1234

// RUN: lathe-opt %s --emit=asm -o %t.opt.s --lathe-compile='triple=aarch64-linux-gnu \
// RUN:   features=+neon relocation-model=pic opt-level=0 max-registers=gpr=3 report=%t.opt.json'
// RUN: diff %t.s %t.opt.s
// RUN: diff %t.json %t.opt.json

// RUN: %{llc} %s -stop-after=mach-assign-registers -o %t.allocated.mlir
// RUN: %{llc} %t.allocated.mlir -o %t.s --report=%t.json
// RUN: python3 %S/Inputs/show.py %t.json | FileCheck %s --check-prefix=ALLOCATED
// ALLOCATED:      with 1 banks and 0 peaks
// ALLOCATED-NEXT: spill (input)

// RUN: %{llc} %s -stop-after=arm-finalize -o %t.final.mlir
// RUN: %{llc} %t.final.mlir -o %t.s --report=%t.json
// RUN: python3 %S/Inputs/show.py %t.json | FileCheck %s --check-prefix=FINAL
// FINAL: function f {"gpr": 3, "vector": 0} with 0 banks

llvm.func @f(%p: !llvm.ptr) {
  %k = llvm.mlir.constant(1234 : i64) : i64
  llvm.store volatile %k, %p : i64, !llvm.ptr
  %a = llvm.load volatile %p : !llvm.ptr -> i64
  %b = llvm.load volatile %p : !llvm.ptr -> i64
  %c = llvm.load volatile %p : !llvm.ptr -> i64
  llvm.store volatile %c, %p : i64, !llvm.ptr
  llvm.store volatile %b, %p : i64, !llvm.ptr
  llvm.store volatile %a, %p : i64, !llvm.ptr
  llvm.store volatile %k, %p : i64, !llvm.ptr
  llvm.return
}
