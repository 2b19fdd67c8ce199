; RUN: lathe-translate --import-asm %s -o %t.mlir
; RUN: lathe-opt %t.mlir | FileCheck %s
; RUN: FileCheck %s --check-prefix=PLACE < %t.mlir

; Lathe pads the end of the code with s_nop.
; RUN: lathe-llc %t.mlir -filetype=obj -o %t.o
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %s -o %t.original.o
; RUN: llvm-objdump -d -r %t.o | tail -n +3 | grep -v 's_nop 0' > %t.ours
; RUN: llvm-objdump -d -r %t.original.o | tail -n +3 | diff - %t.ours

.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.set sum, 2
.macro clear first
  v_mov_b32 v[\first], 0
  v_mov_b32 v[\first + 1], 0
.endm

.text
.globl count
.p2align 8
.type count,@function
; CHECK: mach.func final @count({{.*}}sgpr x 2 at 0>, {{.*}}sgpr x 1 at 2>, {{.*}}vgpr x 1 at 0>)
; CHECK-SAME: gcn.kernel
count:
; A load may overwrite its own address.
; CHECK: gcn.s_load_dwordx2 %sgpr0-1 {{.*}} -> !mach.reg<sgpr x 2 at 0>
; PLACE: gcn.s":[[#@LINE+1]]:3)
  s_load_dwordx2 s[0:1], s[0:1], 0
; CHECK: gcn.v_mov_b32 e32 %c0 {{.*}}vgpr x 1 at 2>
; CHECK: gcn.v_mov_b32 e32 %c0 {{.*}}vgpr x 1 at 3>
  clear sum
  s_mov_b32 s4, 4
; CHECK: ^[[LOOP:bb[0-9]+]]:
1:
; CHECK-COUNT-2: gcn.v_add_u32
.rept 2
  v_add_u32 v[sum], v0, v[sum]
.endr
  s_sub_u32 s4, s4, 1
  s_cmp_lg_u32 s4, 0
; CHECK: gcn.s_cbranch_scc1 %scc{{.*}} ^[[LOOP]], ^
  s_cbranch_scc1 1b
; A distance in place of a label.
; CHECK: gcn.s_cbranch_execz {{.*}} ^[[PAST:bb[0-9]+]], ^
  s_cbranch_execz 1
; CHECK: mach.inline_asm volatile{{.*}} "s_mov_b32 ttmp0, s4"
  s_mov_b32 ttmp0, s4
; CHECK: ^[[PAST]]:
; CHECK-NEXT: gcn.s_waitcnt lgkmcnt(0)
  s_waitcnt lgkmcnt(0)
  global_store_dword v3, v2, s[0:1]
; CHECK: gcn.s_endpgm
  s_endpgm

; CHECK: mach.func final local @helper()
.type helper,@function
helper:
; CHECK: gcn.s_address_of
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, table@rel32@lo+12
  s_addc_u32 s5, s5, table@rel32@hi+20
; CHECK: gcn.s_return
  s_setpc_b64 s[30:31]

.rodata
table:
  .long 1, 2, 3
.p2align 6
.amdhsa_kernel count
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_next_free_vgpr sum + 2
  .amdhsa_next_free_sgpr 6
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
