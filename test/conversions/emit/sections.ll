; RUN: %{lathe-llc-a64} %s -filetype=obj -o %t.o && llvm-readelf -Ssg %t.o | FileCheck %s
; RUN: %{lathe-llc-a32} %s -filetype=obj -o %t.o && llvm-readelf -Ssg %t.o | FileCheck %s
; RUN: %{lathe-llc-a32} %s -stop-after=llvm-to-a32 -o %t.mlir
; RUN: %{lathe-llc-a32} %t.mlir -filetype=obj -o - | cmp - %t.o
; RUN: %{lathe-llc-a64} %s -function-sections -data-sections -o - | FileCheck %s --check-prefix=SPLIT
; RUN: lathe-llc -mtriple=aarch64 -relocation-model=static %s -o - | FileCheck %s --check-prefix=STATIC

; CHECK-DAG: .text.inline      PROGBITS   {{.*}} 00 AXG 0 0 64
; CHECK-DAG: .text.kept        PROGBITS   {{.*}} 00 AXR
; CHECK-DAG: .data             PROGBITS   {{.*}} 00 WAX
; CHECK-DAG: .rodata.str1.1    PROGBITS   {{.*}} 01 AMS
; CHECK-DAG: .rodata.str4.4    PROGBITS   {{.*}} 04 AMS
; CHECK-DAG: .rodata.cst8      PROGBITS   {{.*}} 08 AM
; CHECK-DAG: .data.rel.ro      PROGBITS   {{.*}} 00 WA
; CHECK-DAG: .bss.state        NOBITS     {{.*}} 00 WAG
; CHECK-DAG: .tdata            PROGBITS   {{.*}} 00 WAT
; CHECK-DAG: .tbss             NOBITS     {{.*}} 00 WAT
; CHECK-DAG: .note.own         NOTE       {{.*}} 00 A
; CHECK-DAG: .init_array.7     INIT_ARRAY {{.*}} 00 WAG
; CHECK-DAG: markers           PROGBITS   {{.*}} 000000 00 WA
; CHECK-DAG: by_pragma         PROGBITS   {{.*}} 00 WA
; CHECK-DAG: .deplibs          LLVM_DEPENDENT_LIBRARIES
; CHECK-DAG: .note.GNU-stack   PROGBITS   {{.*}} 000000 00 0
; CHECK:     Symbol table
; CHECK-NOT: string
; CHECK-DAG: FUNC   WEAK   DEFAULT   {{[0-9]+}} inline
; CHECK-DAG: FUNC   WEAK   PROTECTED {{[0-9]+}} nickname
; CHECK-DAG: {{IFUNC|<OS specific>: 10}} GLOBAL DEFAULT {{[0-9]+}} indirect
; CHECK-DAG: 6 OBJECT GLOBAL DEFAULT COM tentative
; CHECK-DAG: TLS    GLOBAL DEFAULT   {{[0-9]+}} counter
; CHECK-DAG: NOTYPE GLOBAL HIDDEN    UND elsewhere
; CHECK-DAG: NOTYPE WEAK   DEFAULT   UND optional
; CHECK-DAG: OBJECT GLOBAL DEFAULT   {{[0-9]+}} exact
; CHECK:     COMDAT group section {{.*}} [inline] contains
; CHECK:     .text.inline
; CHECK:     .bss.state
; CHECK:     .init_array.7

; SPLIT: .section .text.resolve,"ax"
; SPLIT: .section .rodata.str1.1,"aMS"
; SPLIT: .section .data.rel.ro.table,"aw"
; SPLIT: .section .tdata.counter,"awT"

; STATIC-NOT: .data.rel.ro

$inline = comdat any

@string = private unnamed_addr constant [3 x i8] c"ab\00", align 1
@wideString = private unnamed_addr constant [2 x i32] [i32 65, i32 0]
@number = internal unnamed_addr constant double 1.0
@table = constant [3 x ptr] [ptr @string, ptr @elsewhere, ptr @optional]
@state = linkonce_odr global i32 0, comdat($inline)
@counter = thread_local global i32 1
@zero = thread_local(initialexec) global i32 0
@note = constant i32 0, section ".note.own"
@marker = global [0 x i8] zeroinitializer, section "markers"
@moved = global i32 1 "bss-section"="not_this" "data-section"="by_pragma"
@tentative = common global [3 x i16] zeroinitializer
@elsewhere = external hidden global i32
@"\01exact" = global i8 1
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 7, ptr @inline, ptr @state }]

@nickname = weak protected alias void (), ptr @inline
@indirect = ifunc void (), ptr @resolve

declare extern_weak void @optional()

define linkonce_odr void @inline() comdat align 64 {
  ret void
}

define internal void @kept() {
  ret void
}

define void @inRam() section ".data" {
  ret void
}

define internal ptr @resolve() {
  ret ptr @inRam
}

!llvm.dependent-libraries = !{!0}
!0 = !{!"m"}
