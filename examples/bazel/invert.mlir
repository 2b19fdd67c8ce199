func.func @invert(%row: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %white = arith.constant dense<255> : vector<16xi8>
  scf.for %i = %c0 to %c64 step %c16 {
    %pixels = vector.load %row[%i] : memref<64xi8>, vector<16xi8>
    %inverted = arith.subi %white, %pixels : vector<16xi8>
    vector.store %inverted, %row[%i] : memref<64xi8>, vector<16xi8>
  }
  return
}
