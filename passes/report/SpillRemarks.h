#ifndef LATHE_PASSES_REPORT_SPILLREMARKS_H
#define LATHE_PASSES_REPORT_SPILLREMARKS_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::report {

/// Runs `spill`. If the context has a remark engine, each value that is then in a slot gets a
/// missed-optimisation remark.
mlir::LogicalResult withSpillRemarks(mach::FuncOp func, const mach::TargetInfo &target,
                                     llvm::function_ref<mlir::LogicalResult()> spill);

} // namespace lathe::report

#endif
