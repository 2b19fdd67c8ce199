#ifndef LATHE_CONVERSIONS_UPSTREAM_PASSES_H
#define LATHE_CONVERSIONS_UPSTREAM_PASSES_H

#include "conversions/upstream/Dialects.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace lathe::upstream {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "conversions/upstream/Passes.h.inc"

/// The driver's default would merge the cross-lane operations of different branches.
inline mlir::GreedyRewriteConfig getSafeConfig() {
  return mlir::GreedyRewriteConfig().setRegionSimplificationLevel(
      mlir::GreedySimplifyRegionLevel::Normal);
}

/// The base of a pass that may make ops of any upstream dialect.
template <typename Base>
struct UpstreamPass : Base {
  using Base::Base;
  void getDependentDialects(mlir::DialectRegistry &registry) const final {
    registerUpstreamDialects(registry);
  }
};

} // namespace lathe::upstream

#endif
