// The loads, stores and atomics that the families of memory instructions have in common.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_ACCESSES_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_ACCESSES_H

#include "tools/lathe-sim/Instruction.h"

#include <vector>

namespace lathe::sim {

struct TransferRow {
  /// After `global_`, `flat_`, `scratch_` or `buffer_`, and after `ds_`.
  llvm::StringLiteral name, ldsName;
  Access access;
};

struct AtomicRow {
  /// After `global_` and its like; empty if only LDS has the operation.
  std::string name;
  /// The LDS instruction, if there is one, is `ds_OPERATION_TYPE` or `ds_OPERATION_rtn_TYPE`.
  llvm::StringRef ldsOperation;
  std::string ldsType;
  Access access;
  bool hasSecondLdsOperand = false;
};

llvm::ArrayRef<TransferRow> getTransferRows();
std::vector<AtomicRow> getAtomicRows();

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_ACCESSES_H
