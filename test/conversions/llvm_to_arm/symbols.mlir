// RUN: %{compile-a32} %s --emit=asm | FileCheck %s --check-prefix=PIC
// RUN: %{compile-a64} %s --emit=asm | FileCheck %s --check-prefix=A64
// RUN: lathe-opt %s --lathe-compile='triple=thumbv7a-linux-gnueabi cpu=cortex-a15' --emit=asm \
// RUN:   | tee %t.s | FileCheck %s --check-prefix=STATIC
// RUN: llvm-mc -triple=thumbv7a-linux-gnueabi %t.s -filetype=obj -o %t.o

// STATIC:     .arch_extension idiv
// STATIC-NOT: Tag_ABI_VFP_args
// STATIC:     .arm

llvm.mlir.global internal @own(7 : i32) : i32
llvm.mlir.global external @foreign() : i32

// PIC:    movw r0, #:lower16:(own-(.+16))
// STATIC: movw r0, #:lower16:own
// A64:    add x0, x{{[0-9]+}}, #:lo12:own
llvm.func @local() -> !llvm.ptr {
  %p = llvm.mlir.addressof @own : !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// PIC:    .long foreign(GOT_PREL)
// STATIC: movw r0, #:lower16:foreign
// A64:    ldr x0, [x{{[0-9]+}}, :got_lo12:foreign]
llvm.func @preemptible() -> !llvm.ptr {
  %p = llvm.mlir.addressof @foreign : !llvm.ptr
  llvm.return %p : !llvm.ptr
}
