; Carries 128 scalar and 288 vector words round a loop. Tests replace ATTRIBUTES.

define amdgpu_kernel void @pressure(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %rounds) ATTRIBUTES {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [512 x i32], ptr addrspace(1) %out, i32 %id
  %firstScalars = load i4096, ptr addrspace(4) %in, align 4
  %firstVectors = load <288 x i32>, ptr addrspace(1) %own, align 4
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %scalars = phi i4096 [%firstScalars, %entry], [%newScalars, %loop]
  %vectors = phi <288 x i32> [%firstVectors, %entry], [%newVectors, %loop]
  %shifted = shl i4096 %scalars, 1
  %newScalars = xor i4096 %scalars, %shifted
  %newVectors = mul <288 x i32> %vectors, %vectors
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %done
done:
  %rest = getelementptr i32, ptr addrspace(1) %own, i32 288
  store <288 x i32> %newVectors, ptr addrspace(1) %own, align 4
  store i4096 %newScalars, ptr addrspace(1) %rest, align 4
  ret void
}
