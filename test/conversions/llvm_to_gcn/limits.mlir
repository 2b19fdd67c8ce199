// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-normalize-rocdl --llvm-to-gcn | FileCheck %s

// CHECK-LABEL: @from_rocdl
// CHECK-SAME:  max_workgroup_size = 128
// CHECK-SAME:  gcn.limits = #gcn.limits<min_waves = 6>
llvm.func @from_rocdl() attributes {rocdl.kernel, rocdl.max_flat_work_group_size = 128 : i32,
                                    rocdl.waves_per_eu = 6 : i32} {
  llvm.return
}

// CHECK-LABEL: @from_llvm
// CHECK-SAME:  #gcn.limits<vgprs = 16, sgprs = 48, min_agprs = 0, max_agprs = 8, min_waves = 2, max_waves = 4>
llvm.func amdgpu_kernelcc @from_llvm() attributes {passthrough = [
    ["amdgpu-num-vgpr", "16"], ["amdgpu-num-sgpr", "48"], ["amdgpu-agpr-alloc", "0,8"],
    ["amdgpu-waves-per-eu", "2,4"]]} {
  llvm.return
}

// CHECK-LABEL: @none
// CHECK-NOT:   gcn.limits
llvm.func amdgpu_kernelcc @none() {
  llvm.return
}
