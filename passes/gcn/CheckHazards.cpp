// Reports the waits and wait states that finished code lacks, and waits that are too strong.
//
// Needs stage `final`, and changes nothing.
//
// It applies the models of gcn-insert-waits and gcn-pad-hazards, less the margins that those keep.
// After an error it goes on as if the fix had been made, so each fault is reported once.

#include "passes/gcn/Findings.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNCHECKHAZARDS
#include "passes/gcn/Passes.h.inc"

LogicalResult Findings::report(mach::FuncOp func) {
  bool hasError = false;
  for (Operation &op : func.getOps()) {
    auto found = byOp.find(&op);
    if (found == byOp.end())
      continue;
    for (Diagnostic &finding : found->second) {
      hasError |= finding.getSeverity() == DiagnosticSeverity::Error;
      func.getContext()->getDiagEngine().emit(std::move(finding));
    }
  }
  return failure(hasError);
}

bool isCallable(mach::FuncOp func) {
  return !getKernel(func) && llvm::any_of(func.getBody(), [](Block &block) {
    auto exit = dyn_cast<mach::InstOp>(block.back());
    return exit && (exit.is(Opcode::s_return) || exit.is(Opcode::s_setpc_b64));
  });
}

namespace {
struct CheckHazards : impl::GcnCheckHazardsBase<CheckHazards> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    SmallVector<mach::FuncOp> functions;
    Findings findings;
    WalkResult walk = getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto func = dyn_cast<mach::FuncOp>(op);
      if (auto other = dyn_cast<FunctionOpInterface>(op); other && !func && !other.isExternal()) {
        emitError(op->getLoc()) << getArgument() << " needs machine code: compile this first";
        return WalkResult::interrupt();
      }
      if (!func)
        return WalkResult::advance();
      const Target *target = Target::require(func);
      if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Final)))
        return WalkResult::interrupt();
      checkWaits(func, *target, findings);
      functions.push_back(func);
      return WalkResult::skip();
    });
    if (walk.wasInterrupted())
      return signalPassFailure();
    checkWaitStates(functions, findings);
    for (mach::FuncOp func : functions)
      if (failed(findings.report(func)))
        signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
