; The comments after each function. llc finds the same occupancies.

; RUN: lathe-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s

@tile = addrspace(3) global [4096 x i32] poison

; CHECK-LABEL: {{^}}small:
; OURS:        ; Registers: 4 sgpr
; CHECK:       ; Occupancy: 10
; OURS-SAME:   of 10 waves{{$}}
; OURS-NEXT:   .section
define amdgpu_kernel void @small() #0 {
  ret void
}

; Four waves have 64 each.
; CHECK-LABEL: {{^}}vectors:
; OURS:        ; Registers: 70 vgpr
; CHECK:       ; Occupancy: 3
; OURS-SAME:   of 10 waves; one more needs 6 fewer VGPRs{{$}}
define amdgpu_kernel void @vectors() #0 {
  call void asm sideeffect "", "~{v69}"()
  ret void
}

; Ten waves have 80 each.
; CHECK-LABEL: {{^}}scalars:
; OURS:        ; Registers: 85 sgpr
; CHECK:       ; Occupancy: 9
; OURS-SAME:   of 10 waves; one more needs 5 fewer SGPRs{{$}}
define amdgpu_kernel void @scalars() #0 {
  call void asm sideeffect "", "~{s80}"()
  ret void
}

; A fifth workgroup fits with 13,107 bytes each.
; CHECK-LABEL: {{^}}shared:
; CHECK:       ; Occupancy: 4
; OURS-SAME:   of 10 waves; one more needs 3277 fewer bytes of LDS{{$}}
; OURS-NEXT:   ; LDS: 16384 bytes
define amdgpu_kernel void @shared() #0 {
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}

; OURS-LABEL: {{^}}callee:
; OURS:       ; Registers: 40 vgpr
; OURS-NEXT:  ; Stack: [[#FRAME:]] bytes{{$}}
define internal void @callee() noinline {
  %slot = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  call void asm sideeffect "", "~{v39}"()
  ret void
}

; OURS-LABEL: {{^}}caller:
; OURS:       ; Registers: 40 vgpr
; OURS:       ; Stack: [[#FRAME]] bytes{{$}}
define amdgpu_kernel void @caller() #0 {
  call void @callee()
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
