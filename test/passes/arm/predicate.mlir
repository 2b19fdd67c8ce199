// RUN: lathe-opt %s --arm-predicate --arm-finalize --emit=asm | FileCheck %s
// RUN: sed 's|// MISUSE ||' %s | not lathe-opt 2>&1 | FileCheck %s --check-prefix=MISUSE

!r0 = !mach.reg<gpr x 1 at 0>
!r1 = !mach.reg<gpr x 1 at 1>
!r2 = !mach.reg<gpr x 1 at 2>
!flags = !mach.reg<nzcv x 1 at 0>

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  // CHECK-LABEL: diamond:
  // CHECK:      addlo r0, r0, r1
  // CHECK-NEXT: subhs r0, r0, r1
  // CHECK-NEXT: bx lr
  mach.func linear @diamond() {
    %r0 = mach.physreg : !r0
    %r1 = mach.physreg : !r1
    %flags = mach.physreg : !flags
    a32.b_cond %flags cond(lo) ^low, ^high : (!flags) -> ()
  ^high:
    a32.sub %r0, %r1 : (!r0, !r1) -> !r0
    mach.br ^done
  ^low:
    a32.add %r0, %r1 : (!r0, !r1) -> !r0
    mach.br ^done
  ^done:
    // MISUSE a32.it %flags cond(eq) : (!flags) -> ()
    // MISUSE: must be followed by an instruction that can be conditional
    mach.return
  }

  // CHECK-LABEL: arm_sets_flags:
  // CHECK: blo
  mach.func linear @arm_sets_flags() {
    %r0 = mach.physreg : !r0
    %flags = mach.physreg : !flags
    a32.b_cond %flags cond(lo) ^done, ^arm : (!flags) -> ()
  ^arm:
    a32.cmp %r0, %r0 : (!r0, !r0) -> !flags
    a32.add %r0, %r0 : (!r0, !r0) -> !r0
    mach.br ^done
  ^done:
    mach.return
  }

  // The sum cannot wait for the first move, and is needed after the second.
  // CHECK-LABEL: moves:
  // CHECK:      add r2, r0, r1
  // CHECK-NEXT: mvn r1, r0
  // CHECK-NEXT: moveq r0, r2
  // CHECK-NEXT: add r2, r1, r1
  // CHECK-NEXT: movne r0, r2
  // CHECK-NEXT: subgt r0, r2, r1
  // CHECK-NEXT: bx lr
  mach.func linear @moves() {
    %r0 = mach.physreg : !r0
    %r1 = mach.physreg : !r1
    %r2 = mach.physreg : !r2
    %flags = mach.physreg : !flags
    a32.add %r0, %r1 : (!r0, !r1) -> !r2
    a32.mvn %r0 : (!r0) -> !r1
    a32.mov_cond %r2, %r0, %flags cond(eq) : (!r2, !r0, !flags) -> !r0
    a32.add %r1, %r1 : (!r1, !r1) -> !r2
    a32.mov_cond %r2, %r0, %flags cond(ne) : (!r2, !r0, !flags) -> !r0
    a32.sub %r2, %r1 : (!r2, !r1) -> !r2
    a32.mov_cond %r2, %r0, %flags cond(gt) : (!r2, !r0, !flags) -> !r0
    mach.return
  }
}
