// Ops that upstream's conversions leave alone, or leave to a library.

// DEFINE: %{run} = %{run-gpu} %s --upstream --no-llc
// RUN: %{run} --kernel sums --block 128 --arg 'i32[128]=iota' | FileCheck %s --check-prefix=SUMS
// RUN: %{run} --kernel clusters --block 4 --arg 'i64[8]=iota' | FileCheck %s --check-prefix=CLUSTERS
// RUN: %{run} --kernel private --grid 2 --block 2 --arg 'i32[4]=3,0,2,1' | FileCheck %s --check-prefix=PRIVATE
// RUN: %{run} --kernel copy --block 1 --arg 'i32[12]=iota' | FileCheck %s --check-prefix=COPY
// RUN: %{run} --kernel functions --block 2 --arg 'f32[2]=0.5,2.5' | FileCheck %s --check-prefix=FUNCTIONS
// RUN: %{run} --kernel approximate --block 2 --arg 'f32[2]=0.5,-1' | FileCheck %s --check-prefix=MATH
// RUN: %{run} --kernel checked --block 2 --arg 'i32[2]=1,2' | FileCheck %s --check-prefix=CHECKED
// RUN: not %{run} --kernel checked --block 2 --arg 'i32[2]=1,0' 2>&1 | FileCheck %s --check-prefix=TRAP
// RUN: %{run} --kernel far --block 1 --grid 70000 --arg 'i32[4]=0' | FileCheck %s --check-prefix=FAR

// 2016 + 8128 in the first wave, and 6112 + 8128 in the second.
// SUMS: arg0: {{(10144 ){64}(14240 ){63}14240$}}
gpu.module @kernels {
  gpu.func @sums(%values: memref<128xi32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %values[%i] : memref<128xi32>
    %wave = gpu.subgroup_reduce add %x : (i32) -> i32
    %group = gpu.all_reduce add %x uniform {} : (i32) -> i32
    %both = arith.addi %wave, %group : i32
    memref.store %both, %values[%i] : memref<128xi32>
    gpu.return
  }

  // Pairs of lanes add their vectors.
  // CLUSTERS: arg0: 2 4 2 4 10 12 10 12
  gpu.func @clusters(%values: memref<4x2xi64>) kernel {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %x = vector.load %values[%i, %c0] : memref<4x2xi64>, vector<2xi64>
    %sum = gpu.subgroup_reduce add %x cluster(size = 2) : (vector<2xi64>) -> vector<2xi64>
    vector.store %sum, %values[%i, %c0] : memref<4x2xi64>, vector<2xi64>
    gpu.return
  }

  // PRIVATE: arg0: 40 10 30 20
  gpu.func @private(%values: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %tens = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
    %table = memref.alloca() : memref<4xi32>
    vector.store %tens, %table[%c0] : memref<4xi32>, vector<4xi32>
    %i = gpu.global_id x
    %x = memref.load %values[%i] : memref<4xi32>
    %at = arith.index_cast %x : i32 to index
    %y = memref.load %table[%at] : memref<4xi32>
    %z = memref.get_global @zeros : memref<4xi32>
    %zero = memref.load %z[%at] : memref<4xi32>
    %sum = arith.addi %y, %zero : i32
    memref.store %sum, %values[%i] : memref<4xi32>
    gpu.return
  }
  memref.global "private" @zeros : memref<4xi32> = dense<0>

  // COPY: arg0: 3 1 2 3 7 5 6 7 11 9 10 11
  gpu.func @copy(%values: memref<3x4xi32>) kernel {
    %from = memref.subview %values[0, 3] [3, 1] [1, 1]
        : memref<3x4xi32> to memref<3x1xi32, strided<[4, 1], offset: 3>>
    %to = memref.subview %values[0, 0] [3, 1] [1, 1]
        : memref<3x4xi32> to memref<3x1xi32, strided<[4, 1]>>
    memref.copy %from, %to
        : memref<3x1xi32, strided<[4, 1], offset: 3>> to memref<3x1xi32, strided<[4, 1]>>
    gpu.return
  }

  // floor(x) + sqrt(ln 2), with no library.
  // FUNCTIONS: arg0: 0.83255{{[0-9]*}} 2.83255
  gpu.func @functions(%values: memref<2xf32, 1>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %values[%i] : memref<2xf32, 1>
    %a = math.exp %x : f32
    %b = math.log2 %a : f32
    %c = math.rsqrt %b : f32
    %d = math.sqrt %x : f32
    %e = math.floor %x : f32
    %f = math.fma %c, %d, %e : f32
    %g = arith.maximumf %f, %x : f32
    memref.store %g, %values[%i] : memref<2xf32, 1>
    gpu.return
  }

  // tanh(x) + erf(x)
  // MATH: arg0: 0.98261{{[0-9]*}} -1.60429
  gpu.func @approximate(%values: memref<2xf32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %values[%i] : memref<2xf32>
    %a = math.tanh %x fastmath<afn> : f32
    %b = math.erf %x fastmath<afn> : f32
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %values[%i] : memref<2xf32>
    gpu.return
  }

  // CHECKED: arg0: 1 4
  // TRAP:    s_trap
  gpu.func @checked(%values: memref<2xi32>) kernel {
    %i = gpu.thread_id x
    %c0 = arith.constant 0 : i32
    %x = memref.load %values[%i] : memref<2xi32>
    %positive = arith.cmpi sgt, %x, %c0 : i32
    cf.assert %positive, "not positive"
    %square = arith.muli %x, %x : i32
    memref.store %square, %values[%i] : memref<2xi32>
    gpu.return
  }

  // In 32 bits, workgroups 0 and 65536 would look alike.
  // FAR: arg0: 1 2 69999 0
  gpu.func @far(%counts: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c65536 = arith.constant 65536 : index
    %group = gpu.block_id x
    %wide = arith.muli %group, %c65536 : index
    %first = arith.cmpi ult, %wide, %c2 : index
    %early = arith.cmpi ult, %group, %c2 : index
    %late = arith.cmpi ne, %group, %c1 : index
    %a = arith.extui %first : i1 to i32
    %b = arith.extui %early : i1 to i32
    %c = arith.extui %late : i1 to i32
    memref.atomic_rmw addi %a, %counts[%c0] : (i32, memref<4xi32>) -> i32
    memref.atomic_rmw addi %b, %counts[%c1] : (i32, memref<4xi32>) -> i32
    memref.atomic_rmw addi %c, %counts[%c2] : (i32, memref<4xi32>) -> i32
    gpu.return
  }
}
