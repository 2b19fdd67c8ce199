// A host function and the kernel that it launches, as in upstream's flow for ROCm.
//
// RUN: lathe-opt %s --gcn-attach-target=chip=gfx942 --gpu-module-to-binary | FileCheck %s
// CHECK: gpu.binary @kernels {{.*}}#rocdl.target<chip = "gfx942">{{.*}}ELF

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%out: !llvm.ptr<1>, %value: i32) kernel {
      %i = gpu.thread_id x
      %lane = arith.index_cast %i : index to i32
      %sum = arith.addi %value, %lane : i32
      %address = llvm.getelementptr %out[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
      llvm.store %sum, %address : i32, !llvm.ptr<1>
      gpu.return
    }
  }

  func.func @launch(%out: !llvm.ptr<1>, %value: i32) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    gpu.launch_func @kernels::@fill blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%out : !llvm.ptr<1>, %value : i32)
    return
  }
}
