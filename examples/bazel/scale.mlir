!data = memref<256xf32, #gpu.address_space<global>>

gpu.module @kernels {
  gpu.func @scale(%data: !data, %factor: f32) kernel {
    %i = gpu.thread_id x
    %value = memref.load %data[%i] : !data
    %scaled = arith.mulf %value, %factor : f32
    memref.store %scaled, %data[%i] : !data
    gpu.return
  }
}
