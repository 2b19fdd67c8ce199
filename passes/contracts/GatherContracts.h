#ifndef LATHE_PASSES_CONTRACTS_GATHERCONTRACTS_H
#define LATHE_PASSES_CONTRACTS_GATHERCONTRACTS_H

#include "dialects/mach/Mach.h"

namespace lathe::mach {

/// Does the work of mach-gather-contracts. Afterwards the function has `mach.has_contracts` if it
/// has any.
mlir::LogicalResult gatherContracts(FuncOp func, const TargetInfo &target);

} // namespace lathe::mach

#endif
