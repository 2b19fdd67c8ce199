; DEFINE: %{expand} = lathe-llc -mtriple=amdgcn-amd-amdhsa %s -stop-after=gcn-expand-atomics \
; DEFINE:   --verify-each -o -
; RUN: %{expand} -mcpu=gfx942 | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: %{expand} -mcpu=gfx90a | FileCheck %s --check-prefixes=CHECK,OLD

; CHECK-LABEL: @loop
; CHECK:       %[[FIRST:.*]] = llvm.load %arg0 atomic syncscope("agent") monotonic
; CHECK:       llvm.br ^[[LOOP:.*]](%[[FIRST]] : i32)
; CHECK:       ^[[LOOP]](%[[SEEN:.*]]: i32)
; CHECK:       llvm.cmpxchg weak %arg0, %[[SEEN]], {{.*}} syncscope("agent") acq_rel acquire
; CHECK:       llvm.cond_br {{.*}}, ^[[LOOP]](
define amdgpu_kernel void @loop(ptr addrspace(1) %p) {
  atomicrmw nand ptr addrspace(1) %p, i32 1 syncscope("agent") acq_rel
  ret void
}

; CHECK-LABEL: @bits_need_no_loop
; CHECK-NOT:   llvm.cmpxchg
; CHECK:       llvm.atomicrmw _or {{.*}} : !llvm.ptr<3>, i32
define amdgpu_kernel void @bits_need_no_loop(ptr addrspace(3) %p) {
  atomicrmw or ptr addrspace(3) %p, i8 1 monotonic
  ret void
}

; CHECK-LABEL: @remote_integers
; CHECK:       llvm.atomicrmw add %arg0
; CHECK:       llvm.cmpxchg weak %arg1
; CHECK:       llvm.atomicrmw umax %arg2
; NEW:         llvm.atomicrmw umax %arg3
; OLD:         llvm.cmpxchg weak %arg3
define amdgpu_kernel void @remote_integers(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr addrspace(1) %d) {
  atomicrmw sub ptr addrspace(1) %a, i32 1 monotonic
  atomicrmw umax ptr addrspace(1) %b, i32 1 monotonic
  atomicrmw umax ptr addrspace(1) %c, i32 1 monotonic, !amdgpu.no.remote.memory !0
  atomicrmw umax ptr addrspace(1) %d, i32 1 syncscope("agent") monotonic
  ret void
}

; CHECK-LABEL: @floats
; CHECK:       llvm.cmpxchg weak %arg0
; NEW:         llvm.atomicrmw fadd %arg1
; OLD:         llvm.cmpxchg weak %arg1
; NEW:         llvm.atomicrmw fadd %arg2
; OLD:         llvm.cmpxchg weak %arg2
; CHECK:       llvm.atomicrmw fadd %arg3
define amdgpu_kernel void @floats(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr addrspace(1) %d) {
  atomicrmw fadd ptr addrspace(1) %a, double 1.0 monotonic
  atomicrmw fadd ptr addrspace(1) %b, double 1.0 monotonic, !amdgpu.no.remote.memory !0
  atomicrmw fadd ptr addrspace(1) %c, float 1.0 monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fadd ptr addrspace(1) %d, float 1.0 monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CHECK-LABEL: @flushing
; CHECK:       llvm.atomicrmw fadd
define amdgpu_kernel void @flushing(ptr addrspace(1) %p) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic, !amdgpu.no.fine.grained.memory !0
  ret void
}

; CHECK-LABEL: @may_be_private
; CHECK:       "llvm.amdgcn.is.private"
; CHECK:       llvm.store {{.*}} : i64, !llvm.ptr<5>
; CHECK:       llvm.atomicrmw add
; CHECK-NOT:   is.private
; CHECK:       llvm.atomicrmw xchg
define amdgpu_kernel void @may_be_private(ptr %global, i1 %which) {
  %variable = alloca i64, addrspace(5)
  %private = addrspacecast ptr addrspace(5) %variable to ptr
  %p = select i1 %which, ptr %private, ptr %global
  atomicrmw add ptr %p, i64 1 monotonic
  atomicrmw xchg ptr %p, i64 1 monotonic, !noalias.addrspace !{i32 5, i32 6}
  ret void
}

; CHECK-LABEL: @no_flat_instruction
; CHECK-NOT:   is.private
; NEW:         llvm.atomicrmw fadd {{.*}} : !llvm.ptr, f32
; OLD:         "llvm.amdgcn.is.shared"
; OLD:         llvm.atomicrmw fadd {{.*}} : !llvm.ptr<3>, f32
; OLD:         llvm.atomicrmw fadd {{.*}} : !llvm.ptr<1>, f32
define amdgpu_kernel void @no_flat_instruction(ptr addrspace(1) %table) {
  %p = load ptr, ptr addrspace(1) %table
  atomicrmw fadd ptr %p, float 1.0 monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

!0 = !{}
