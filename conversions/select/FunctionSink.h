#ifndef LATHE_CONVERSIONS_SELECT_FUNCTIONSINK_H
#define LATHE_CONVERSIONS_SELECT_FUNCTIONSINK_H

#include "dialects/mach/Mach.h"

namespace lathe {

/// Gets each function as soon as it is selected, with the count of those before it. Calls come from
/// several threads at once, so it must leave the rest of the module alone.
using FunctionSink = llvm::function_ref<mlir::LogicalResult(mach::FuncOp, unsigned number)>;

} // namespace lathe

#endif
