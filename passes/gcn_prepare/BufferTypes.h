// What stands for the pointers to buffers: a *resource* (address space 8) is a descriptor of 128
// bits, and a *fat* pointer (7) is a resource and a 32-bit offset.
//
// Within a function each is the integer that `ptrtoint` gives, with the offset in its low bits.
// Where it is passed, a resource is a `vector<4xi32>` and a fat pointer is a struct of that and the
// offset, which have the registers and the layout that llc gives them.

#ifndef LATHE_PASSES_GCN_PREPARE_BUFFERTYPES_H
#define LATHE_PASSES_GCN_PREPARE_BUFFERTYPES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::gcn {

constexpr unsigned kResourceBits = 128, kOffsetBits = 32;

/// Whether `type` is a pointer to `space`, or a vector of them.
bool pointsTo(mlir::Type type, unsigned space);

class BufferTypes {
public:
  /// Both return `type` itself if it holds no pointer to a buffer.
  mlir::Type getInner(mlir::Type type) { return convert(type, /*isPassed=*/false); }
  mlir::Type getPassed(mlir::Type type) { return convert(type, /*isPassed=*/true); }
  bool holdsPointer(mlir::Type type) { return getInner(type) != type; }

private:
  mlir::Type convert(mlir::Type type, bool isPassed);
  mlir::Type convertAnew(mlir::Type type, bool isPassed);

  llvm::DenseMap<mlir::Type, mlir::Type> known[2];
};

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_BUFFERTYPES_H
