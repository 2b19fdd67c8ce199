; Each lane takes out what it loaded last. With few registers, that load must not be repeated after
; the loop, where the uniform address is that of the last iteration of all.
; RUN: %{differential} check %s --target=gfx942 --items=5 --flag=--max-registers=vgpr=12

define amdgpu_kernel void @run(ptr addrspace(1) %output, ptr addrspace(4) %input, i32 %a, i64 %b) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [256 x i8], ptr addrspace(1) %output, i32 %id
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %p = phi ptr addrspace(4) [%input, %entry], [%q, %latch]
  %odd = getelementptr i8, ptr addrspace(4) %p, i32 1
  %last = load <8 x i32>, ptr addrspace(4) %odd, align 1
  %skips = icmp eq i32 %a, 0
  br i1 %skips, label %latch, label %busy
busy:
  %wide = load volatile <8 x i32>, ptr addrspace(1) %own
  store volatile <8 x i32> %wide, ptr addrspace(1) %own
  br label %latch
latch:
  %q = getelementptr i8, ptr addrspace(4) %p, i32 32
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %done
done:
  store <8 x i32> %last, ptr addrspace(1) %own
  ret void
}
