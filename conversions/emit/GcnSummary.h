#ifndef LATHE_CONVERSIONS_EMIT_GCNSUMMARY_H
#define LATHE_CONVERSIONS_EMIT_GCNSUMMARY_H

#include "conversions/emit/GcnKernelInfo.h"
#include "conversions/emit/Summary.h"

namespace lathe::gcn {

/// For a kernel, these are the figures of its metadata.
Summary summarizeUsage(mach::FuncOp func, const Target &target, const KernelInfo &info);

} // namespace lathe::gcn

#endif
