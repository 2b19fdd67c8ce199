target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @fill(ptr addrspace(1) %p, i32 %x) "target-cpu"="gfx942" {
  store i32 %x, ptr addrspace(1) %p
  ret void
}
