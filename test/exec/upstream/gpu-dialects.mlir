// Each kernel is compared with llc's code for upstream's own lowering.

// DEFINE: %{run} = %{run-gpu} %s --upstream
// RUN: %{run} --kernel control --grid 3 --arg 'i32[192]=random:-50:50' --arg i32=7
// RUN: %{run} --kernel control --grid 3 --arg 'i32[192]=random:-50:50' --arg i32=-2 --cpu gfx908
// RUN: %{run} --kernel control --grid 3 --arg 'i32[192]=random:-50:50' --arg i32=5 --lathe-flag=opt-level=0
// RUN: %{run} --kernel lanes --arg 'f32[64]=random' --arg 'f32[256]=0'
// RUN: %{run} --kernel edges --grid 3,2 --block 16,4 --arg 'i32[280]=0' --arg 'i32[280]=iota'

!words = memref<192xi32, 1>

gpu.module @kernels {
  func.func private @step(%x: i32, %k: i32) -> i32 {
    %c3 = arith.constant 3 : i32
    %scaled = arith.muli %x, %c3 : i32
    %rounded = arith.floordivsi %k, %c3 : i32
    %sum = arith.addi %scaled, %rounded : i32
    return %sum : i32
  }

  gpu.func @control(%values: !words, %n: i32) kernel {
    %item = gpu.thread_id x
    %group = gpu.block_id x
    %i = affine.apply affine_map<(item, group) -> (group * 64 + item)>(%item, %group)
    %x = memref.load %values[%i] : !words
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %low = arith.constant -9 : i32
    // A loop that may not run, one with negative bounds that is unrolled, and a divergent one.
    %a = scf.for %k = %c0 to %n step %c2 iter_args(%sum = %x) -> i32 : i32 {
      %next = func.call @step(%sum, %k) : (i32, i32) -> i32
      scf.yield %next : i32
    }
    %b = scf.for %k = %low to %c2 step %c2 iter_args(%sum = %a) -> i32 : i32 {
      %next = func.call @step(%sum, %k) : (i32, i32) -> i32
      scf.yield %next : i32
    }
    %c = scf.for %k = %low to %x step %c1 iter_args(%sum = %b) -> i32 : i32 {
      %next = arith.xori %sum, %k : i32
      scf.yield %next : i32
    }
    %d = affine.for %k = 0 to 40 iter_args(%sum = %c) -> i32 {
      %at = affine.apply affine_map<(k)[i] -> ((k * 5 + i) mod 7)>(%k)[%i]
      %term = arith.index_cast %at : index to i32
      %next = func.call @step(%sum, %term) : (i32, i32) -> i32
      affine.yield %next : i32
    }
    memref.store %d, %values[%i] : !words
    gpu.return
  }

  // The two shuffles are alike, but different lanes take part in them.
  gpu.func @lanes(%in: memref<64xf32, 1>, %out: memref<64x4xf32, 1>) kernel {
    %i = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %one = arith.constant 1 : i32
    %width = arith.constant 64 : i32
    %zeros = arith.constant dense<0.0> : vector<4xf32>
    %x = amdgpu.raw_buffer_load %in[%one] : memref<64xf32, 1>, i32 -> f32
    %y = memref.load %in[%i] : memref<64xf32, 1>
    %low = arith.cmpi ult, %i, %c32 : index
    %z = scf.if %low -> f32 {
      %other, %valid = gpu.shuffle xor %y, %one, %width : f32
      scf.yield %other : f32
    } else {
      %other = amdgpu.dpp %x %y row_shr(1 : i32) : f32
      scf.yield %other : f32
    }
    %product = amdgpu.mfma 16x16x4 %z * %y + %zeros blgp = none : f32, f32, vector<4xf32>
    vector.store %product, %out[%i, %c0] : memref<64x4xf32, 1>, vector<4xf32>
    gpu.return
  }

  // Indices and bounds that are narrowed to 32 bits, one of which passes through a negative number.
  gpu.func @edges(%out: memref<7x40xi32, 1>, %in: memref<7x40xi32, 1>) kernel {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c7 = arith.constant 7 : index
    %c16 = arith.constant 16 : index
    %c39 = arith.constant 39 : index
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %x0 = arith.muli %bx, %c16 : index
    %y0 = arith.muli %by, %c4 : index
    %x = arith.addi %x0, %tx : index
    %y = arith.addi %y0, %ty : index
    %left = arith.subi %x, %c1 : index
    %has_row = arith.cmpi slt, %y, %c7 : index
    %has_left = arith.cmpi ult, %left, %c39 : index
    %inside = arith.andi %has_row, %has_left : i1
    scf.if %inside {
      %value = memref.load %in[%y, %left] : memref<7x40xi32, 1>
      memref.store %value, %out[%y, %x] : memref<7x40xi32, 1>
    }
    gpu.return
  }
}
