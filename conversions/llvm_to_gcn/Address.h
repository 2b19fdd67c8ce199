#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_ADDRESS_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_ADDRESS_H

#include "mlir/IR/Value.h"

namespace lathe::gcn {

class GcnSelector;

/// A pointer as `base + index + offset`, the shape that memory instructions take. It is worked out
/// where the pointer is defined, so that nothing moves into a loop.
struct Address {
  /// A machine value as wide as the pointer.
  mlir::Value base;
  /// Null, or a VGPR of bytes, which is zero-extended. Only a scalar 64-bit base has one.
  mlir::Value index = {};
  /// The most that `index` can be.
  uint32_t highestIndex = 0;
  int64_t offset = 0;
  /// Where the memory is. A flat pointer may be known to point to global memory.
  unsigned space = 0;
  /// Nothing writes the memory while the kernel runs.
  bool isReadOnly = false;
  /// `base` is a multiple of 4.
  bool isWordAligned = false;
  /// A 32-bit `base` is known not to be negative.
  bool isBaseUnsigned = false;
  /// `base + index` lies in the same object as the whole address.
  bool isBaseInside = true;
};

Address getAddress(GcnSelector &s, mlir::Value pointer);
/// The same, but a 32-bit pointer to constant memory becomes a whole one.
Address getAccessedAddress(GcnSelector &s, mlir::Value pointer);
/// Moves `index` into the base.
void foldIndex(GcnSelector &s, Address &address);
/// Moves into the base as much of the offset as does not lie from `lowest` to `highest`.
void limitOffset(GcnSelector &s, Address &address, int64_t lowest, int64_t highest);
/// Maps a pointer, and computes its value if some user needs that.
void definePointer(GcnSelector &s, mlir::Value pointer, const Address &address);

} // namespace lathe::gcn

#endif
