// The hints that ask for groups of instructions in a certain order.

#ifndef LATHE_PASSES_SCHEDULE_GROUPS_H
#define LATHE_PASSES_SCHEDULE_GROUPS_H

#include "passes/schedule/Dag.h"

namespace lathe::mach {

/// Reorders the function so that the members of each group come just before its marker.
void formGroups(FuncOp func, const TargetInfo &target);

/// Calls `order` with the pairs of tasks that must keep their order for the groups to stay as they
/// are. Needs only the tasks and the markers of `dag`.
void bindGroups(const Dag &dag, llvm::function_ref<void(unsigned earlier, unsigned later)> order);

} // namespace lathe::mach

#endif
