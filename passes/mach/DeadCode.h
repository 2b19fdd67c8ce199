#ifndef LATHE_PASSES_MACH_DEADCODE_H
#define LATHE_PASSES_MACH_DEADCODE_H

#include "passes/analysis/ImplicitState.h"

namespace lathe::mach {

/// Removes the ops, block arguments and results that nothing observable depends on, through values
/// or through implicit state. The function must have no unreachable block.
void removeDeadCode(FuncOp func, const TargetInfo &target, const ImplicitState &state);

} // namespace lathe::mach

#endif
