// Assembles inline assembly, to find its size and its errors.
//
// Needs:  stage `linear` or `final`, without regions.
// Leaves: `mach.bytes` on each `mach.inline_asm`.

#include "conversions/emit/Measure.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Passes.h"

namespace lathe {
#define GEN_PASS_DEF_MEASUREASSEMBLYPASS
#include "passes/pipelines/Passes.h.inc"
} // namespace lathe

using namespace mlir;
using namespace lathe;

namespace {

struct MeasureAssemblyPass : lathe::impl::MeasureAssemblyPassBase<MeasureAssemblyPass> {
  void runOnOperation() final {
    ModuleOp module = getOperation();
    const mach::TargetInfo *target = mach::TargetInfo::require(module);
    const BackEnd *backEnd =
        target ? findBackEnd(llvm::Triple(target->getAttr().getTriple())) : nullptr;
    if (target && !backEnd)
      emitError(module.getLoc()) << "there is no assembler for " << target->getAttr().getTriple();
    if (!backEnd || failed(measureInlineAsm(module, backEnd->createPrinter)))
      signalPassFailure();
  }
};

} // namespace
