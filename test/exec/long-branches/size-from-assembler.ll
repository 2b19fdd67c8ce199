; Only the assembler knows how long these statements are: a module's macro and a symbol that another
; statement sets decide it.
;
; DEFINE: %{run} = %{run-gpu} %s --no-llc --kernel repeats --block 2 --arg 'i32[2]=0'
; RUN: %{run} --arg i32=0 | FileCheck %s --check-prefix=SKIPPED
; RUN: %{run} --arg i32=1 --cpu gfx900 | FileCheck %s --check-prefix=ENTERED
; SKIPPED: 0 1
; ENTERED: 33000 33001

module asm ".macro bump register"
module asm "v_add_u32 \5Cregister, 1, \5Cregister"
module asm ".endm"

define amdgpu_kernel void @repeats(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  call void asm sideeffect ".set times, 33000", ""()
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %join, label %long
long:
  %bumped = call i32 asm sideeffect ".rept times\0Abump $0\0A.endr", "=v,0"(i32 %lane)
  br label %join
join:
  %value = phi i32 [ %lane, %entry ], [ %bumped, %long ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
