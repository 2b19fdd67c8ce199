// The passes that carry contracts from ordinary code to selection.
//
// Needs:  a module in any dialects.
// Leaves: outside `mach.func`, a marker in place of each contract's attribute; and, if there is a
//         marker, variables promoted from memory.

#include "dialects/mach/InlineAsm.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Pass/PassManager.h"
#include "passes/contracts/Passes.h"
#include "passes/prepare/Passes.h"

namespace lathe::mach {
#define GEN_PASS_DEF_MARKCONTRACTS
#define GEN_PASS_DEF_PROMOTEFORCONTRACTS
#include "passes/contracts/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

static void mark(Operation *op, StringRef name, Attribute value) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  bool isFunction = isa<FunctionOpInterface>(op);
  if (isFunction || isa<LoopLikeOpInterface>(op)) {
    Region &body =
        isFunction ? op->getRegion(0) : *cast<LoopLikeOpInterface>(op).getLoopRegions()[0];
    if (body.empty())
      return;
    builder.setInsertionPointToStart(&body.front());
  }
  SmallVector<Value, 1> operands;
  if (auto number = dyn_cast<IntegerAttr>(value))
    operands.push_back(LLVM::ConstantOp::create(builder, builder.getI64Type(),
                                                number.getValue().getLimitedValue(INT64_MAX)));
  Twine scope = isFunction ? " function" : " loop";
  NamedAttrList attributes;
  attributes.append("asm_string",
                    builder.getStringAttr(getMarkerText(name.split('.').second + scope)));
  attributes.append("constraints", builder.getStringAttr(operands.empty() ? "" : "i"));
  attributes.append("has_side_effects", builder.getUnitAttr());
  LLVM::InlineAsmOp::create(builder, TypeRange(), operands, attributes.getAttrs());
}

namespace {

struct MarkContractsPass : lathe::mach::impl::MarkContractsBase<MarkContractsPass> {
  void runOnOperation() override {
    getOperation().walk<WalkOrder::PreOrder>([](Operation *op) {
      if (isa<FuncOp>(op))
        return WalkResult::skip();
      if (!op->getRawDictionaryAttrs().empty())
        for (StringRef name : {kNoSpillAttrName, kNoCopyAttrName, kMinOccupancyAttrName})
          if (Attribute value = op->removeDiscardableAttr(name))
            mark(op, name, value);
      return WalkResult::advance();
    });
  }
};

struct PromoteForContractsPass
    : lathe::mach::impl::PromoteForContractsBase<PromoteForContractsPass> {
  void runOnOperation() override {
    bool hasMarker = false;
    walkOps(getOperation().getBodyRegion(), [&](LLVM::InlineAsmOp op) {
      hasMarker |= getMarkerWords(op.getAsmString()).has_value();
    });
    if (!hasMarker)
      return;
    OpPassManager manager(ModuleOp::getOperationName());
    manager.addPass(prepare::createPromoteAllocas());
    if (failed(runPipeline(manager, getOperation())))
      signalPassFailure();
  }
};

} // namespace
