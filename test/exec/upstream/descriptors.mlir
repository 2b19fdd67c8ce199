// By default a memref is passed as upstream's descriptor, whose integers are as wide as a pointer.
// The driver checks each result against C.

// RUN: %{run-arm} %s --upstream --no-llc --lathe-flag=bare-pointers=false \
// RUN:   --driver %S/Inputs/descriptors.c | FileCheck %s
// RUN: %{run-arm} %s --upstream --no-llc --lathe-flag=bare-pointers=false \
// RUN:   --lathe-flag=opt-level=0 --driver %S/Inputs/descriptors.c | FileCheck %s

// CHECK-COUNT-2: 0 wrong

!matrix = memref<?x?xf32, strided<[?, 1], offset: ?>>

// Adds each row up, four at a time and with a ragged end, through memory from the heap.
func.func @row_sums(%in: !matrix, %out: memref<?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %rows = memref.dim %in, %c0 : !matrix
  %columns = memref.dim %in, %c1 : !matrix
  %sums = memref.alloc(%rows) : memref<?xf32>
  scf.parallel (%row) = (%c0) to (%rows) step (%c1) {
    %lanes = scf.for %column = %c0 to %columns step %c4 iter_args(%sum = %zeros) -> vector<4xf32> {
      %four = vector.transfer_read %in[%row, %column], %zero : !matrix, vector<4xf32>
      %next = arith.addf %sum, %four : vector<4xf32>
      scf.yield %next : vector<4xf32>
    }
    %sum = vector.multi_reduction <add>, %lanes, %zero [0] : vector<4xf32> to f32
    memref.store %sum, %sums[%row] : memref<?xf32>
  }
  memref.copy %sums, %out : memref<?xf32> to memref<?xf32>
  memref.dealloc %sums : memref<?xf32>
  return
}

func.func @transpose(%tile: memref<4x4xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = vector.transfer_read %tile[%c0, %c0], %zero : memref<4x4xf32>, vector<4x4xf32>
  %columns = vector.transpose %rows, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
  vector.transfer_write %columns, %tile[%c0, %c0] : vector<4x4xf32>, memref<4x4xf32>
  return
}

func.func @functions(%x: f32) -> f32 {
  %a = math.expm1 %x : f32
  %b = math.erf %a : f32
  %c = math.sin %b : f32
  return %c : f32
}

func.func @products(%a: vector<8xi8>, %b: vector<8xi8>) -> i32 {
  %wide = arm_neon.intr.smull %a, %b : vector<8xi8> to vector<8xi16>
  %words = arith.extsi %wide : vector<8xi16> to vector<8xi32>
  %sum = vector.reduction <add>, %words : vector<8xi32> into i32
  return %sum : i32
}

func.func @power(%base: i32, %exponent: i32) -> i32 {
  %power = math.ipowi %base, %exponent : i32
  return %power : i32
}

func.func @limit(%x: f32, %low: f32, %high: f32) -> f32 {
  %limited = math.clampf %x to [%low, %high] : f32
  return %limited : f32
}

// Squares the first `n` rows and columns of a matrix; the rest of the result is 0.
func.func @square(%tile: memref<4x4xf32>, %n: index) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<4x4xf32>
  %x = vector.load %tile[%c0, %c0] : memref<4x4xf32>, vector<4x4xf32>
  %mask = vector.create_mask %n, %n, %n : vector<4x4x4xi1>
  %product = vector.mask %mask {
    vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]
    } %x, %x, %zeros : vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>
  } : vector<4x4x4xi1> -> vector<4x4xf32>
  vector.store %product, %tile[%c0, %c0] : memref<4x4xf32>, vector<4x4xf32>
  return
}

func.func @above(%i: index) -> index {
  %c1 = arith.constant 1 : index
  %next = index.add %i, %c1
  return %next : index
}
