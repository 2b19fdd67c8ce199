#ifndef LATHE_PASSES_GCN_VIRTUALIZE_WAITS_H
#define LATHE_PASSES_GCN_VIRTUALIZE_WAITS_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// Removes the wait states, and the waits that serve only registers. Those that may order memory
/// become optional, and accesses that may be atomic become volatile.
void removeWaits(mach::FuncOp func, const mach::TargetInfo &target);

} // namespace lathe::gcn

#endif
