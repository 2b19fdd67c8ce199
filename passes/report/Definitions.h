#ifndef LATHE_PASSES_REPORT_DEFINITIONS_H
#define LATHE_PASSES_REPORT_DEFINITIONS_H

#include "passes/check/Origins.h"

namespace lathe::report {

/// Finds what a reader would say has computed the contents of a register.
class Definitions {
public:
  /// Looks through names, copies and slots. Null for undefined contents.
  mlir::Value getOrigin(mlir::Value value, unsigned unit) { return origins.get(value, unit).first; }

  /// Also looks through parameters, to the argument with the highest tag. For a value that goes
  /// round a loop, that is its update in the loop.
  mlir::Value get(mlir::Value value, unsigned unit);

  /// The value's location, or that of a near use if it has no line, as after hoisting.
  static mlir::Location locate(mlir::Value value);

private:
  mach::Origins origins;
  llvm::DenseMap<mach::Origin, mlir::Value> known;
};

/// Whether the op is an instruction that makes its one result from no register.
bool makesConstant(mlir::Operation *op);

} // namespace lathe::report

#endif
