; An emulator shows no missing barrier, so these are read.
; RUN: %{lathe-llc-a32} %s -o - | FileCheck %s --check-prefixes=CHECK,A32 --implicit-check-not=dmb
; RUN: %{lathe-llc-a64} %s -o - | FileCheck %s --check-prefixes=CHECK,A64 --implicit-check-not=dmb

; CHECK-LABEL: loads:
; CHECK: ldr {{[rw]}}
; A32: ldrh
; A32-NEXT: dmb ish
; A32: ldrexd
; A32-NEXT: dmb ish
; A64: ldarh
; A64: ldar x
define void @loads(ptr %p) {
  load atomic volatile i32, ptr %p monotonic, align 4
  load atomic volatile i16, ptr %p acquire, align 2
  load atomic volatile double, ptr %p seq_cst, align 8
  ret void
}

; CHECK-LABEL: stores:
; A32: dmb ish
; A32-NEXT: str r
; A32-NEXT: dmb ish
; A32-NEXT: strb
; A32-NEXT: dmb ish
; A64: stlr w
; A64-NEXT: stlrb
define void @stores(ptr %p, i32 %word, i8 %byte) {
  store atomic i32 %word, ptr %p release, align 4
  store atomic i8 %byte, ptr %p seq_cst, align 1
  ret void
}

; CHECK-LABEL: updates:
; A32: ldrex
; A32: bne
; A32-NEXT: dmb ish
; A32-NEXT: dmb ish
; A32-NEXT: ldrex
; A64: ldaxr
; A64: stxr
; A64: ldxr
; A64: stlxr
define void @updates(ptr %p, i32 %x) {
  atomicrmw add ptr %p, i32 %x acquire
  atomicrmw xchg ptr %p, i32 %x release
  ret void
}

; CHECK-LABEL: failure_acquires:
; A32: dmb ish
; A32-NEXT: ldrex
; A32: dmb ish
; A64: ldaxr
; A64: stlxr
define void @failure_acquires(ptr %p, i32 %x, i32 %y) {
  cmpxchg ptr %p, i32 %x, i32 %y release acquire
  ret void
}

; CHECK-LABEL: fences:
; A32: dmb ish
; A64: dmb #9
; CHECK-NEXT: compiler barrier
; CHECK-NEXT: dmb ish
define void @fences() {
  fence acquire
  fence syncscope("singlethread") seq_cst
  fence release
  ret void
}
