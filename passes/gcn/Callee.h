// Finds the function that a call through registers reaches.

#ifndef LATHE_PASSES_GCN_CALLEE_H
#define LATHE_PASSES_GCN_CALLEE_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

struct Callee {
  /// Null if the address is not known.
  mach::SymbolOp symbol;
  /// Whether the address comes from the global offset table.
  bool isLoaded = false;
};

/// `findWriter` gives the instruction whose result an op reads in a source, or null.
inline Callee
findCallee(mlir::Operation *call, mlir::Value address,
           llvm::function_ref<mach::InstOp(mlir::Value, mlir::Operation *)> findWriter) {
  bool isLoaded = false;
  mach::InstOp writer;
  while (!address.getDefiningOp<mach::SymbolOp>()) {
    writer = findWriter(address, writer ? writer : call);
    if (!writer)
      return {};
    if (writer.is(Opcode::s_load_dwordx2)) {
      if (std::exchange(isLoaded, true) || writer->getNumOperands() != 1 ||
          !writer.hasDefaultFields())
        return {};
    } else if (!writer.is(Opcode::s_address_of) && !writer.is(Opcode::s_mov_b64)) {
      return {};
    }
    address = writer->getOperand(0);
  }
  auto symbol = address.getDefiningOp<mach::SymbolOp>();
  // A load from anywhere but the global offset table reads a variable.
  if (writer && (!writer.is(Opcode::s_address_of) || symbol.getOffset() != 0 ||
                 isLoaded != (writer.getVariant<Variant>() == Variant::got)))
    return {};
  return {symbol, isLoaded};
}

} // namespace lathe::gcn

#endif
