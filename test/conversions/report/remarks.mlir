// RUN: lathe-opt %s -o /dev/null --remarks-filter=spill --verify-diagnostics \
// RUN:   --lathe-compile='triple=aarch64-linux-gnu max-registers=gpr=3'
// RUN: %{lathe-llc-a64} --max-registers=gpr=3 %s -o %t.s --remarks-filter=spill 2>&1 | FileCheck %s

// They change no code, and come only on request.
// RUN: %{lathe-llc-a64} --max-registers=gpr=3 %s -o - 2>&1 | diff - %t.s
// RUN: %{lathe-llc-a64} --max-registers=gpr=3 %s -o - --remarks-filter=other 2>&1 | diff - %t.s

// Nor do they disturb a report.
// RUN: %{lathe-llc-a64} --max-registers=gpr=3 %s -o %t.s --report=%t.alone.json
// RUN: %{lathe-llc-a64} --max-registers=gpr=3 %s -o %t.s --report=%t.json --remarks-filter=spill \
// RUN:   2>&1 | FileCheck %s
// RUN: diff %t.alone.json %t.json

// The pass makes them when it runs alone, in any of MLIR's formats.
// RUN: %{lathe-llc-a64} --max-registers=gpr=3 %s -stop-after=mach-schedule | lathe-opt --mach-spill \
// RUN:   --remarks-filter-missed=spill --remark-format=yaml --remarks-output-file=%t.yaml -o /dev/null
// RUN: FileCheck %s --check-prefix=YAML < %t.yaml
// YAML: --- !Missed
// YAML: Function: spills
// YAML: Units: '1'

// RUN: not %{lathe-llc-a64} %s -o %t.s --remarks-filter='(' 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: for the --remarks-filter option: parentheses not balanced

llvm.func @spills(%p: !llvm.ptr) {
  // CHECK:      remarks.mlir:[[#@LINE+4]]:8: remark: [Missed] Spill | Category:spill | Function=spills
  // CHECK-SAME:   Bank=gpr, Reason="4 gpr units are live at remarks.mlir:[[#@LINE+5]], and the budget is 3"
  // CHECK-SAME:   Units=1
  // expected-remark @below {{and the budget is 3}}
  %a = llvm.load volatile %p : !llvm.ptr -> i64
  %b = llvm.load volatile %p : !llvm.ptr -> i64
  %c = llvm.load volatile %p : !llvm.ptr -> i64
  llvm.store volatile %c, %p : i64, !llvm.ptr
  llvm.store volatile %b, %p : i64, !llvm.ptr
  llvm.store volatile %a, %p : i64, !llvm.ptr
  llvm.return
}

// CHECK-NOT: remark:
llvm.func @fits(%p: !llvm.ptr) {
  %a = llvm.load volatile %p : !llvm.ptr -> i64
  llvm.store volatile %a, %p : i64, !llvm.ptr
  llvm.return
}
