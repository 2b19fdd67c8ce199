// y = a * x + y, in upstream's dialects.
//
// RUN: %{run-gpu} %s --upstream --kernel saxpy --grid 2 --arg 'f32[128]=iota' \
// RUN:   --arg 'f32[128]=1000' --arg f32=2 --arg i32=3 | FileCheck %s
// CHECK: arg1: 1000 1002 1004 1000

!floats = memref<128xf32, #gpu.address_space<global>>

gpu.module @kernels {
  gpu.func @saxpy(%x: !floats, %y: !floats, %a: f32, %n: i32) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %item = gpu.thread_id x
    %group = gpu.block_id x
    %i = affine.apply affine_map<(item, group) -> (group * 64 + item)>(%item, %group)
    %end = arith.index_cast %n : i32 to index
    %inside = arith.cmpi slt, %i, %end : index
    scf.if %inside {
      %xi = memref.load %x[%i] : !floats
      %yi = memref.load %y[%i] : !floats
      %sum = math.fma %a, %xi, %yi : f32
      memref.store %sum, %y[%i] : !floats
    }
    gpu.return
  }
}
