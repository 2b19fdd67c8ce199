// The registers and the scratch memory that a kernel needs, its callees included.

#ifndef LATHE_CONVERSIONS_EMIT_GCNUSAGE_H
#define LATHE_CONVERSIONS_EMIT_GCNUSAGE_H

#include "dialects/gcn/Target.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace lathe::gcn {

struct Usage {
  /// Where a0 lies in a unified register file.
  unsigned getAccumOffset() const { return llvm::alignTo(std::max(vgprs, 1U), kAgprGranule); }
  unsigned getTotalVgprs(const Target &target) const;

  unsigned sgprs = 0, vgprs = 0, agprs = 0;
  bool usesVcc = false;
  /// In bytes for each lane. A dynamic stack may need more, which the runtime is left to guess.
  unsigned stackSize = 0;
  bool hasDynamicStack = false;
  /// The highest `mach.min_occupancy`.
  uint64_t promisedWaves = 0;
};

/// What one function uses itself.
struct FunctionUsage : Usage {
  FunctionUsage(mach::FuncOp func, const Target &target);

  /// Null for an indirect call.
  llvm::SmallVector<mlir::StringAttr, 0> callees;
};

using FunctionUsages = llvm::DenseMap<mlir::Operation *, FunctionUsage>;

class ModuleUsage {
public:
  /// `known` has the functions whose code is gone.
  ModuleUsage(mlir::ModuleOp module, const Target &target, const FunctionUsages &known);

  /// Reports a kernel whose workgroup would not fit.
  mlir::FailureOr<Usage> getTotal(mach::FuncOp kernel) const;

private:
  struct Node {
    Usage own;
    llvm::SmallSetVector<Node *, 4> callees;
    /// The frames on the deepest path. Nothing if a cycle can be reached.
    std::optional<uint64_t> depth;
  };

  void findDepths();

  const Target &target;
  llvm::MapVector<mlir::StringAttr, Node> nodes;
  /// Calls every function that another module or a pointer may lead to.
  Node anyFunction;
};

} // namespace lathe::gcn

#endif
