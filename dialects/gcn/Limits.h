// The register limits that a function asks for, and the budgets that follow from them.

#ifndef LATHE_DIALECTS_GCN_LIMITS_H
#define LATHE_DIALECTS_GCN_LIMITS_H

#include "dialects/gcn/Target.h"

namespace lathe::gcn {

constexpr unsigned kSimdsPerComputeUnit = 4;

/// Gives `func` a `gcn.limits` attribute if `find` has a value for `amdgpu-num-vgpr`,
/// `amdgpu-num-sgpr`, `amdgpu-agpr-alloc` or `amdgpu-waves-per-eu`. Reports a malformed one.
mlir::LogicalResult
importLimits(mach::FuncOp func,
             llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef name)> find);

bool usesAgprs(mach::FuncOp func, const Target &target);

/// The vector registers that each of `waves` waves on one SIMD can have.
unsigned getVectorShare(const Chip &chip, unsigned waves);
/// The same for the numbered SGPRs.
unsigned getScalarShare(const Target &target, mach::FuncOp func, unsigned waves);

struct VectorBudget {
  unsigned vgprs, agprs;
};
/// What the workgroup size and `gcn.limits` allow.
VectorBudget getVectorBudget(mach::FuncOp func, const Target &target, bool hasAgprValues);
/// The same for the numbered SGPRs.
unsigned getScalarBudget(mach::FuncOp func, const Target &target);

} // namespace lathe::gcn

#endif
