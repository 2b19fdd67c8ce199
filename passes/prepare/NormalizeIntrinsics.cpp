// Gives every intrinsic one spelling, so that each rule for it is written once.
//
// Needs:  the LLVM dialect.
// Leaves: `llvm.call_intrinsic` ops with valid arguments, and no hints.

#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "passes/prepare/Attributes.h"
#include "passes/prepare/IntrinsicOps.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Passes.h"
#include "passes/prepare/Patterns.h"
#include "passes/prepare/VectorIntrinsics.h"
#include "support/Walk.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"

using namespace mlir;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::prepare {

#define GEN_PASS_DEF_NORMALIZEINTRINSICS
#include "passes/prepare/Passes.h.inc"

namespace {

/// Checks calls against LLVM's table of intrinsics, once for each signature.
class SignatureChecker {
public:
  LogicalResult check(LLVM::CallIntrinsicOp call, Intrinsic::ID id) {
    auto type =
        FunctionType::get(call.getContext(), call.getArgs().getTypes(), call->getResultTypes());
    auto [entry, isNew] = immediates.try_emplace({id, type});
    if (isNew && failed(findImmediates(id, type, entry->second)))
      return call.emitError() << "intrinsic '" << call.getIntrin() << "' cannot have the type "
                              << type;
    for (unsigned index : entry->second)
      if (!isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp>(call.getArgs()[index].getDefiningOp()))
        return call.emitError() << "argument " << index << " of intrinsic '" << call.getIntrin()
                                << "' must be a constant";
    return success();
  }

private:
  LogicalResult findImmediates(Intrinsic::ID id, FunctionType type,
                               SmallVectorImpl<unsigned> &indices) {
    SmallVector<llvm::Type *> inputs;
    for (Type input : type.getInputs())
      inputs.push_back(translator.translateType(input));
    llvm::Type *result = type.getNumResults() == 0 ? llvm::Type::getVoidTy(context)
                                                   : translator.translateType(type.getResult(0));
    auto *signature = llvm::FunctionType::get(result, inputs, /*isVarArg=*/false);
    SmallVector<llvm::Type *> overloads;
    if (!Intrinsic::getIntrinsicSignature(id, signature, overloads))
      return failure();
    llvm::AttributeList attributes = Intrinsic::getAttributes(context, id, signature);
    for (unsigned index = 0; index < inputs.size(); ++index)
      if (attributes.hasParamAttr(index, llvm::Attribute::ImmArg))
        indices.push_back(index);
    return success();
  }

  llvm::LLVMContext context;
  LLVM::TypeToLLVMIRTranslator translator{context};
  DenseMap<std::pair<unsigned, Type>, SmallVector<unsigned, 4>> immediates;
};

/// Removes `op` if the intrinsic `id` only informs an optimiser.
bool removeHint(Operation *op, Intrinsic::ID id) {
  OpBuilder builder(op);
  auto replaceWith = [&](Value value) { op->getResult(0).replaceAllUsesWith(value); };
  auto replaceWithInteger = [&](bool allOnes) {
    Type type = op->getResult(0).getType();
    unsigned width = type.getIntOrFloatBitWidth();
    replaceWith(LLVM::ConstantOp::create(builder, op->getLoc(), type,
                                         APInt::getLowBitsSet(width, allOnes ? width : 0)));
  };
  switch (id) {
  case Intrinsic::assume:
  case Intrinsic::dbg_declare:
  case Intrinsic::dbg_label:
  case Intrinsic::dbg_value:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::invariant_end:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::sideeffect:
  case Intrinsic::var_annotation:
    break;
  case Intrinsic::arithmetic_fence:
    // Contraction is all that could cross it.
    if (auto source = op->getOperand(0).getDefiningOp<LLVM::FastmathFlagsInterface>())
      source->setAttr(source.getFastmathAttrName(),
                      LLVM::FastmathFlagsAttr::get(op->getContext(),
                                                   bitEnumClear(source.getFastmathAttr().getValue(),
                                                                LLVM::FastmathFlags::contract)));
    [[fallthrough]];
  case Intrinsic::annotation:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::ssa_copy:
  case Intrinsic::strip_invariant_group:
    replaceWith(op->getOperand(0));
    break;
  case Intrinsic::invariant_start:
    replaceWith(LLVM::PoisonOp::create(builder, op->getLoc(), op->getResult(0).getType()));
    break;
  case Intrinsic::allow_ubsan_check:
  case Intrinsic::experimental_widenable_condition:
    replaceWithInteger(true);
    break;
  case Intrinsic::ubsantrap:
    createIntrinsic(builder, op->getLoc(), Intrinsic::trap, nullptr, {});
    break;
  case Intrinsic::is_constant:
    replaceWithInteger(op->getOperand(0).getDefiningOp<LLVM::ConstantOp>() != nullptr);
    break;
  case Intrinsic::objectsize:
    // An unknown size is 0 as a lower bound and -1 as an upper one.
    replaceWithInteger(matchInteger(op->getOperand(1)) == APInt(1, 0));
    break;
  default:
    return false;
  }
  op->erase();
  return true;
}

class NormalizeIntrinsicsPass : public impl::NormalizeIntrinsicsBase<NormalizeIntrinsicsPass> {
  using Base::Base;

  void runOnOperation() override {
    std::optional<SignatureChecker> checker;
    for (auto function : llvm::make_early_inc_range(getOperation().getOps<LLVM::LLVMFuncOp>())) {
      for (Operation &op : llvm::make_early_inc_range(getOps(function.getBody())))
        if (failed(normalize(&op, checker)))
          return signalPassFailure();
      if (function.isExternal() && function.getName().starts_with("llvm."))
        function.erase();
    }
  }

  LogicalResult normalize(Operation *op, std::optional<SignatureChecker> &checker) {
    if (op->getName().getStringRef().starts_with("llvm.intr."))
      return rewriteIntrinsicOp(op);
    if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op)) {
      normalizeInlineAsm(assembly);
      return success();
    }
    if (auto call = dyn_cast<LLVM::CallOp>(op))
      op = rewriteCall(call);
    auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
    if (!call)
      return success();

    Intrinsic::ID id = getIntrinsicId(call);
    if (id == Intrinsic::not_intrinsic)
      return call.emitError() << "unknown intrinsic '" << call.getIntrin() << "'";
    if (!checker)
      checker.emplace();
    if (failed(checker->check(call, id)))
      return failure();
    if (isCompoundVectorIntrinsic(id))
      return expandVectorIntrinsic(call);
    bool hasBundles = !call.getOpBundleOperands().empty();
    bool isKept = (id == Intrinsic::prefetch && keepPrefetches) || !removeHint(call, id);
    if (isKept && hasBundles)
      return call.emitError("operand bundles are not supported");
    return success();
  }

  static void normalizeInlineAsm(LLVM::InlineAsmOp op) {
    // MLIR takes the op to be pure otherwise, whatever its constraints say of memory.
    if (op.getConstraints().contains('*') || op.getConstraints().contains_insensitive("~{memory}"))
      op.setHasSideEffects(true);
    if (!op.getRes() || !isa<LLVM::LLVMVoidType>(op.getRes().getType()) || !op->use_empty())
      return;
    OpBuilder builder(op);
    LLVM::InlineAsmOp::create(builder, op.getLoc(), TypeRange(), op->getOperands(), op->getAttrs());
    op.erase();
  }

  static LogicalResult rewriteIntrinsicOp(Operation *op) {
    StringRef suffix = op->getName().getStringRef().drop_front(StringRef("llvm.intr.").size());
    std::string name = isa<LLVM::VaStartOp, LLVM::VaCopyOp, LLVM::VaEndOp>(op)
                           ? ("llvm.va_" + suffix.drop_front(2)).str()
                           : ("llvm." + suffix).str();
    if (removeHint(op, Intrinsic::lookupIntrinsicID(name)))
      return success();
    if (auto load = dyn_cast<LLVM::MaskedLoadOp>(op); load && !load.getPassThru()) {
      OpBuilder builder(op);
      load.getPassThruMutable().assign(
          LLVM::PoisonOp::create(builder, op->getLoc(), load.getType()));
    }
    if (auto gather = dyn_cast<LLVM::masked_gather>(op); gather && gather.getPassThru().empty()) {
      OpBuilder builder(op);
      gather.getPassThruMutable().assign(
          LLVM::PoisonOp::create(builder, op->getLoc(), gather.getType()));
    }
    if (StringRef plain = suffix; plain.consume_front("experimental.constrained.")) {
      OperationState state(op->getLoc(), ("llvm." + plain).str(), op->getOperands(),
                           op->getResultTypes());
      state.addAttribute(kStrictAttrName, UnitAttr::get(op->getContext()));
      op->replaceAllUsesWith(OpBuilder(op).create(state));
      op->erase();
      return success();
    }
    Operation *next = op->getNextNode();
    if (failed(replaceWithIntrinsic(
            op, name,
            {"len", "isVolatile", "rows", "columns", "lhs_rows", "lhs_columns", "rhs_columns"})))
      return failure();
    auto call = cast<LLVM::CallIntrinsicOp>(next->getPrevNode());
    return isCompoundVectorIntrinsic(getIntrinsicId(call)) ? expandVectorIntrinsic(call)
                                                           : success();
  }

  static Operation *rewriteCall(LLVM::CallOp call) {
    FlatSymbolRefAttr callee = call.getCalleeAttr();
    if (!callee || !callee.getValue().starts_with("llvm."))
      return call;
    OpBuilder builder(call);
    auto intrinsic = LLVM::CallIntrinsicOp::create(builder, call.getLoc(), call.getResultTypes(),
                                                   callee.getAttr(), call.getArgOperands(),
                                                   call.getFastmathFlagsAttr());
    intrinsic.setArgAttrsAttr(call.getArgAttrsAttr());
    intrinsic.setResAttrsAttr(call.getResAttrsAttr());
    intrinsic->setDiscardableAttrs(call->getDiscardableAttrDictionary());
    call->replaceAllUsesWith(intrinsic);
    call.erase();
    return intrinsic;
  }
};

} // namespace
} // namespace lathe::prepare
