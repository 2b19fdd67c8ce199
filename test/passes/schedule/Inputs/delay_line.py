#!/usr/bin/env python3
"""Prints a kernel that loads many values and then stores them, one at a time."""

COUNT = 160

print("define amdgpu_kernel void @delay(ptr addrspace(1) %p) {")
for index in range(COUNT):
    print(f"  %v{index} = load volatile i32, ptr addrspace(3) null")
for index in range(COUNT):
    print(f"  store volatile i32 %v{index}, ptr addrspace(3) null")
print("  ret void\n}")
