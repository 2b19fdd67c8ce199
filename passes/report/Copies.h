#ifndef LATHE_PASSES_REPORT_COPIES_H
#define LATHE_PASSES_REPORT_COPIES_H

#include "passes/report/Demand.h"

namespace lathe::report {

/// Why the allocator has made this result of a `mach.parallel_copy`.
Cause explainCopy(mlir::OpResult copy, const mach::TargetInfo &target);

} // namespace lathe::report

#endif
