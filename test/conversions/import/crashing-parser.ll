; LLVM's parser aborts here, which the sanitizers report before Lathe can recover.
; UNSUPPORTED: sanitized
; RUN: not %{lathe-llc-a64} %s -o - 2>&1 | FileCheck %s
; CHECK: error: cannot read LLVM IR: LLVM's parser crashed on it

define void @f() {
  call void asm "", "@"()
  ret void
}
