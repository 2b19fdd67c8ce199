#ifndef LATHE_PASSES_GCN_PREPARE_ATOMICINSTRUCTIONS_H
#define LATHE_PASSES_GCN_PREPARE_ATOMICINSTRUCTIONS_H

#include "dialects/gcn/Gcn.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::gcn {

/// The instruction that updates a value of `type` and `bits` in an address space. The chip at hand
/// may lack it, or its variant that returns the old value.
std::optional<Opcode> findAtomicUpdate(mlir::LLVM::AtomicBinOp operation, mlir::Type type,
                                       unsigned bits, unsigned space);
std::optional<Opcode> findAtomicExchange(unsigned bits, unsigned space);

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_ATOMICINSTRUCTIONS_H
