; RUN: sed 's/^define/define amdgpu_kernel/' %s > %t.locations.ll
; RUN: not %{lathe-llc-gcn} %t.locations.ll -o - 2>&1 | FileCheck %s
; RUN: not %{lathe-llc-a32} %s -o - 2>&1 | FileCheck %s
; RUN: not %{lathe-llc-a64} %s -o - 2>&1 | FileCheck %s
; RUN: llvm-as-22 %s -o %t.bc
; RUN: not %{lathe-llc-a64} %t.bc -o - 2>&1 | FileCheck %s --check-prefix=BITCODE

; With no debug information, a pass's error has the line of the input and the function's name.
; BITCODE: .bc: error: {{.*}} (in function 'timed')
define void @timed(ptr %p) {
  ; CHECK:      locations.ll:[[#@LINE+2]]:3: error: {{.*}}llvm.x86.rdtsc{{.*}} (in function 'timed')
  ; CHECK-NEXT: %now = call
  %now = call i64 @llvm.x86.rdtsc()
  store i64 %now, ptr %p
  ret void
}
