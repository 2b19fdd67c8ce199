// DEFINE: %{attach} = lathe-opt %s --gcn-attach-target

// RUN: %{attach}='module=^fi chip=gfx90a O=3 abi=500 daz=true l=a.bc' --gcn-attach-target \
// RUN:   --gcn-attach-target --verify-roundtrip | FileCheck %s --check-prefix=ATTACHED
// ATTACHED: @first [#gcn.target<O = 3, chip = "gfx90a", abi = "500", flags = {daz}, link = ["a.bc"]>, #gcn.target] {
// ATTACHED: @second [#gcn.target] {

// Each target gives an object.
// RUN: %{attach}='chip=gfx90a abi=500' --gcn-attach-target=chip=gfx950 \
// RUN:   --gpu-module-to-binary=format=isa | FileCheck %s --check-prefix=ISA
// ISA:      gpu.binary @first [#gpu.object<#rocdl.target<chip = "gfx90a", abi = "500">, assembly = "
// ISA-SAME: --gfx90a
// ISA-SAME: .amdhsa_code_object_version 5
// ISA-SAME: v_sqrt_f32
// ISA-SAME: #gpu.object<#rocdl.target<chip = "gfx950">, assembly = "
// ISA-SAME: --gfx950
// ISA-SAME: .amdhsa_code_object_version 6
// ISA:      gpu.binary @second

// ROCm's libraries are found in the toolkit, and read the target's flags.
// RUN: rm -rf %t && mkdir -p %t/amdgcn/bitcode
// RUN: llvm-as-22 %S/Inputs/ocml.ll -o %t/amdgcn/bitcode/ocml.bc
// RUN: %{attach}=daz=true --gpu-module-to-binary='format=isa toolkit=%t' | FileCheck %s --check-prefix=DAZ
// RUN: env ROCM_PATH=%t %{attach} --gpu-module-to-binary=format=isa | FileCheck %s --check-prefix=STRICT
// RUN: %{attach} --gpu-module-to-binary='format=isa l=%S/Inputs/ocml.ll' | FileCheck %s --check-prefix=STRICT
// DAZ:    @second {{.*}}v_floor_f32
// STRICT: @second {{.*}}v_ceil_f32

// RUN: not %{attach} --gpu-module-to-binary=toolkit=%t/none 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// RUN: not %{attach} --gpu-module-to-binary=format=llvm 2>&1 | FileCheck %s --check-prefix=FORMAT
// RUN: not %{attach}=wave64=false --gpu-module-to-binary 2>&1 | FileCheck %s --check-prefix=WAVE
// RUN: not %{attach}=chip=gfx1 --gpu-module-to-binary 2>&1 | FileCheck %s --check-prefix=CHIP
// RUN: not %{attach}=abi=400 2>&1 | FileCheck %s --check-prefix=ABI
// RUN: not %{attach}=O=4 2>&1 | FileCheck %s --check-prefix=LEVEL
// RUN: not %{attach}='module=a+*' 2>&1 | FileCheck %s --check-prefix=REGEX
// FORMAT: error: #gcn.target makes no LLVM bitcode
// WAVE:   error: #gcn.target compiles only for waves of 64 lanes
// CHIP:   error: {{.*}}gfx1
// ABI:    error: the ABI version must be 500 or 600
// LEVEL:  error: the optimisation level must be from 0 to 3
// REGEX:  error: 'a+*' is no regular expression

gpu.module @first {
  gpu.func @root(%value: memref<f32>) kernel {
    %x = memref.load %value[] : memref<f32>
    %y = math.rsqrt %x : f32
    memref.store %y, %value[] : memref<f32>
    gpu.return
  }
}

gpu.module @second {
  gpu.func @sine(%value: memref<f32>) kernel {
    %x = memref.load %value[] : memref<f32>
    // UNDEFINED: gpu-binary.mlir:[[#@LINE+1]]:10: error: undefined symbol '__ocml_sin_f32'
    %y = math.sin %x : f32
    memref.store %y, %value[] : memref<f32>
    gpu.return
  }
}
