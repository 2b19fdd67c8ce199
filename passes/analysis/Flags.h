#ifndef LATHE_PASSES_ANALYSIS_FLAGS_H
#define LATHE_PASSES_ANALYSIS_FLAGS_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// The bank of `value` if that is a flag bank.
std::optional<unsigned> getFlagBank(mlir::Value value, const TargetInfo &target);

/// A bit for each flag bank that `op` overwrites, whether or not it has a result there.
unsigned getOverwrittenFlags(mlir::Operation *op, const TargetInfo &target);

} // namespace lathe::mach

#endif
