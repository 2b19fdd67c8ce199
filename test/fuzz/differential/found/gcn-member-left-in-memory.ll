; One member cannot become a value, so it must stay in private memory.
; RUN: %{differential} check %s --target=gfx942

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"

define amdgpu_kernel void @run(ptr addrspace(1) %output, ptr addrspace(1) %input, i32 %a, i64 %b) {
  %slot = alloca {i32}, addrspace(5)
  store i32 %a, ptr addrspace(5) %slot
  %whole = load {i32}, ptr addrspace(5) %slot
  store {i32} %whole, ptr addrspace(1) %output
  ret void
}
