// RUN: lathe-opt %s --gcn-structurize --split-input-file --verify-diagnostics | FileCheck %s

// A branch stays exactly when its condition is uniform.
llvm.func @work()

// CHECK-LABEL: @sources
llvm.func amdgpu_kernelcc @sources(%global: !llvm.ptr<1>, %private: !llvm.ptr<5>, %n: i32) {
  // CHECK:      llvm.load %arg0
  // CHECK-NEXT: llvm.icmp
  // CHECK-NEXT: llvm.cond_br
  %0 = llvm.load %global : !llvm.ptr<1> -> i32
  %c0 = llvm.icmp "eq" %0, %n : i32
  llvm.cond_br %c0, ^first_lane, ^end
^first_lane:
  // CHECK:      readfirstlane
  // CHECK-NEXT: llvm.icmp
  // CHECK-NEXT: llvm.cond_br
  %id = llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32
  %1 = llvm.call_intrinsic "llvm.amdgcn.readfirstlane"(%id) : (i32) -> i32
  %c1 = llvm.icmp "eq" %1, %n : i32
  llvm.cond_br %c1, ^private, ^end
^private:
  // CHECK:      llvm.load %arg1
  // CHECK-NEXT: llvm.icmp
  // CHECK-NEXT: simt.if
  %2 = llvm.load %private : !llvm.ptr<5> -> i32
  %c2 = llvm.icmp "eq" %2, %n : i32
  llvm.cond_br %c2, ^atomic, ^end
^atomic:
  // CHECK:      llvm.atomicrmw
  // CHECK-NEXT: llvm.icmp
  // CHECK-NEXT: simt.if
  %3 = llvm.atomicrmw add %global, %n monotonic : !llvm.ptr<1>, i32
  %c3 = llvm.icmp "eq" %3, %n : i32
  llvm.cond_br %c3, ^lane, ^end
^lane:
  // CHECK:      mbcnt
  // CHECK-NEXT: llvm.icmp
  // CHECK-NEXT: simt.if
  %4 = llvm.call_intrinsic "llvm.amdgcn.mbcnt.lo"(%n, %n) : (i32, i32) -> i32
  %c4 = llvm.icmp "eq" %4, %n : i32
  llvm.cond_br %c4, ^work, ^end
^work:
  llvm.call @work() : () -> ()
  llvm.br ^end
^end:
  llvm.return
}

// -----

llvm.func @switch_is_refused(%x: i32) {
  // expected-error @below {{cannot be structurised: only llvm.br and llvm.cond_br may branch here}}
  llvm.switch %x : i32, ^end [0: ^end]
^end:
  llvm.return
}
