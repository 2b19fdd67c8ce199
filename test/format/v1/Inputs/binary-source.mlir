module attributes {gpu.container_module} {
  gpu.module @kernels [#gcn.target<>,
      #gcn.target<O = 3, triple = "amdgcn-amd-amdhsa", chip = "gfx90a", features = "-xnack",
                  abi = "500", flags = {daz}, link = []>] {
    gpu.func @nothing() kernel {
      gpu.return
    }
  }
}
