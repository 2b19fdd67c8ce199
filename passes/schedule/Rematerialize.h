#ifndef LATHE_PASSES_SCHEDULE_REMATERIALIZE_H
#define LATHE_PASSES_SCHEDULE_REMATERIALIZE_H

#include "passes/schedule/Limits.h"

namespace lathe::mach {

/// Makes constants and invariant loads again near their uses, where that gains a wave or saves a
/// spill. Returns whether it changed the function. Needs split edges.
bool rematerialize(FuncOp func, const Limits &limits);

} // namespace lathe::mach

#endif
