target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) "target-cpu"="gfx942" {
  store i32 175596910, ptr addrspace(1) %a ; "new\n"
  store i32 175596910, ptr addrspace(1) %b
  ret void
}
