; A no-break space in the last line of a text is an error, and the assembler comes to an end.
; RUN: not %{lathe-llc-gcn} %s -o - 2>&1 | FileCheck %s
; RUN: printf 's_cmp_eq_u32 s0, \302\240\n' > %t.s
; RUN: not lathe-translate --import-asm -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=IMPORT
; IMPORT: .s:1:{{[0-9]+}}: error:

define amdgpu_kernel void @f() {
  ; CHECK: gcn-last-line.ll:[[#@LINE+1]]:3: error:
  call void asm sideeffect "s_cmp_eq_u32 s0, \C2\A0", ""()
  ret void
}
