// Inlines every direct call to a defined function, and removes the functions left unused.
//
// Bodies are copied only into the functions that remain, so the work is proportional to the result.

#include "mlir/IR/IRMapping.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Passes.h"
#include "passes/prepare/Patterns.h"
#include "passes/prepare/TypeLayout.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_INLINECALLS
#include "passes/prepare/Passes.h.inc"

namespace {

/// Nested calls can multiply a function's size at each level.
constexpr uint64_t kMaxInlinedOps = 10'000'000;

class Inliner {
public:
  explicit Inliner(ModuleOp module) : symbols(module), layout(module) {}

  LLVM::LLVMFuncOp lookupDefinition(FlatSymbolRefAttr name) {
    auto function = name ? symbols.lookup<LLVM::LLVMFuncOp>(name.getAttr()) : nullptr;
    return function && !function.isExternal() ? function : nullptr;
  }

  LogicalResult inlineAllCalls(LLVM::LLVMFuncOp function) {
    SmallVector<LLVM::CallOp> calls = findCalls(function);
    if (calls.empty())
      return success();
    if (failed(checkCallTree(function)))
      return failure();
    // Taking the last call first keeps the part of a block that is split off short.
    while (!calls.empty())
      inlineCall(calls.pop_back_val(), function, calls);
    return success();
  }

private:
  bool isInlinable(Operation &op) {
    auto call = dyn_cast<LLVM::CallOp>(op);
    return call && lookupDefinition(call.getCalleeAttr());
  }

  SmallVector<LLVM::CallOp> findCalls(LLVM::LLVMFuncOp function) {
    SmallVector<LLVM::CallOp> calls;
    for (Operation &op : function.getBody().getOps())
      if (isInlinable(op))
        calls.push_back(cast<LLVM::CallOp>(op));
    return calls;
  }

  /// Reports recursion, variadic callees and excessive growth below `root`.
  LogicalResult checkCallTree(LLVM::LLVMFuncOp root) {
    struct Frame {
      LLVM::LLVMFuncOp function;
      SmallVector<LLVM::CallOp> calls;
      uint64_t size;
    };
    SmallVector<Frame> stack;
    auto enter = [&](LLVM::LLVMFuncOp function) {
      inlinedSizes[function] = 0;
      stack.push_back(
          {function, findCalls(function), llvm::range_size(function.getBody().getOps())});
    };
    enter(root);
    while (!stack.empty()) {
      Frame &frame = stack.back();
      if (frame.size > kMaxInlinedOps)
        return frame.function.emitError()
               << "inlining its calls would give this function more than " << kMaxInlinedOps
               << " operations";
      if (frame.calls.empty()) {
        inlinedSizes[frame.function] = frame.size;
        stack.pop_back();
        continue;
      }
      LLVM::CallOp call = frame.calls.back();
      LLVM::LLVMFuncOp callee = lookupDefinition(call.getCalleeAttr());
      auto known = inlinedSizes.find(callee);
      if (known == inlinedSizes.end()) {
        enter(callee);
        continue;
      }
      if (known->second == 0 || callee.isVarArg())
        return call.emitError() << "cannot inline the "
                                << (callee.isVarArg() ? "variadic" : "recursive") << " call to '"
                                << callee.getName() << "', and this target makes no calls";
      frame.size += known->second;
      frame.calls.pop_back();
    }
    return success();
  }

  static Value createSlot(LLVM::LLVMFuncOp function, Location loc, Type pointer, Type element,
                          const APInt &count, uint64_t alignment) {
    auto builder = OpBuilder::atBlockBegin(&function.getBody().front());
    Value size =
        LLVM::ConstantOp::create(builder, loc, builder.getIntegerType(count.getBitWidth()), count);
    return LLVM::AllocaOp::create(builder, loc, pointer, element, size, alignment);
  }

  /// A `byval` argument is the callee's own copy of what the pointer points to.
  Value passArgument(LLVM::CallOp call, LLVM::LLVMFuncOp caller, LLVM::LLVMFuncOp callee,
                     unsigned index) {
    Value argument = call.getArgOperands()[index];
    auto type = callee.getArgAttrOfType<TypeAttr>(index, LLVM::LLVMDialect::getByValAttrName());
    if (!type)
      return argument;
    uint64_t alignment = layout.getAlignment(type.getValue());
    if (auto asked =
            callee.getArgAttrOfType<IntegerAttr>(index, LLVM::LLVMDialect::getAlignAttrName()))
      alignment = std::max<uint64_t>(alignment, asked.getInt());
    Location loc = call.getLoc();
    Value copy =
        createSlot(caller, loc, argument.getType(), type.getValue(), APInt(32, 1), alignment);
    OpBuilder builder(call);
    Value size = LLVM::ConstantOp::create(builder, loc, builder.getI64Type(),
                                          layout.getAllocSize(type.getValue()));
    Value isVolatile = LLVM::ConstantOp::create(builder, loc, builder.getI1Type(), 0);
    createIntrinsic(builder, loc, llvm::Intrinsic::memcpy, {}, {copy, argument, size, isVolatile});
    return copy;
  }

  void inlineCall(LLVM::CallOp call, LLVM::LLVMFuncOp caller,
                  SmallVectorImpl<LLVM::CallOp> &calls) {
    LLVM::LLVMFuncOp callee = lookupDefinition(call.getCalleeAttr());
    IRMapping mapping;
    for (BlockArgument argument : callee.getArguments())
      mapping.map(argument, passArgument(call, caller, callee, argument.getArgNumber()));
    Region body;
    callee.getBody().cloneInto(&body, mapping);

    for (Block &block : body) {
      for (Operation &op : llvm::make_early_inc_range(block)) {
        // A scope speaks of one call of the callee, and does not hold between two.
        if (auto access = dyn_cast<LLVM::AliasAnalysisOpInterface>(op)) {
          access.setAliasScopes({});
          access.setNoAliasScopes({});
        }
        if (isInlinable(op))
          calls.push_back(cast<LLVM::CallOp>(op));
        if (auto slot = dyn_cast<LLVM::AllocaOp>(op); slot && &block == &body.front())
          hoistIfStatic(slot, caller);
      }
    }
    splice(body, call);
  }

  static void hoistIfStatic(LLVM::AllocaOp slot, LLVM::LLVMFuncOp caller) {
    std::optional<APInt> count = matchInteger(slot.getArraySize());
    if (!count)
      return;
    slot.replaceAllUsesWith(createSlot(caller, slot.getLoc(), slot.getType(), slot.getElemType(),
                                       *count, slot.getAlignment().value_or(0)));
    slot.erase();
  }

  /// Puts `body`, whose entry has no arguments, in the place of `call`.
  static void splice(Region &body, LLVM::CallOp call) {
    Block *before = call->getBlock();
    Block &entry = body.front();
    if (auto exit = dyn_cast<LLVM::ReturnOp>(entry.back())) {
      call->replaceAllUsesWith(exit.getOperands());
      exit.erase();
      before->getOperations().splice(call->getIterator(), entry.getOperations());
      body.dropAllReferences();
      call.erase();
      return;
    }
    Block *after = before->splitBlock(call);
    for (Value result : call.getResults())
      result.replaceAllUsesWith(after->addArgument(result.getType(), call.getLoc()));
    call.erase();
    for (Block &block : body) {
      if (auto exit = dyn_cast<LLVM::ReturnOp>(block.back())) {
        OpBuilder builder(exit);
        LLVM::BrOp::create(builder, exit.getLoc(), exit.getOperands(), after);
        exit.erase();
      }
    }
    before->getOperations().splice(before->end(), entry.getOperations());
    entry.erase();
    before->getParent()->getBlocks().splice(after->getIterator(), body.getBlocks());
  }

  SymbolTable symbols;
  TypeLayout layout;
  /// Zero while the function is being visited.
  DenseMap<Operation *, uint64_t> inlinedSizes;
};

bool isDiscardable(LLVM::LLVMFuncOp function) {
  using LLVM::Linkage;
  return llvm::is_contained({Linkage::Private, Linkage::Internal, Linkage::Linkonce,
                             Linkage::LinkonceODR, Linkage::AvailableExternally},
                            function.getLinkage());
}

class InlineCallsPass : public impl::InlineCallsBase<InlineCallsPass> {
public:
  using Base::Base;

private:
  bool isEntry(LLVM::LLVMFuncOp function) {
    return LLVM::cconv::stringifyCConv(function.getCConv()) == entryConvention;
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(TypeLayout::verify(module)))
      return signalPassFailure();
    auto functions = module.getOps<LLVM::LLVMFuncOp>();
    bool hasEntries = llvm::any_of(functions, [&](auto function) { return isEntry(function); });

    llvm::SetVector<Operation *> kept;
    for (Operation &op : module.getOps()) {
      auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
      if (!function || function.isExternal() || isEntry(function) ||
          (!hasEntries && !isDiscardable(function)))
        kept.insert(&op);
    }

    Inliner inliner(module);
    auto keep = [&](FlatSymbolRefAttr name) {
      if (LLVM::LLVMFuncOp function = inliner.lookupDefinition(name))
        kept.insert(function);
    };
    for (size_t index = 0; index < kept.size(); ++index) {
      Operation *op = kept[index];
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op)) {
        if (failed(inliner.inlineAllCalls(function)))
          return signalPassFailure();
        for (auto address : function.getBody().getOps<LLVM::AddressOfOp>())
          keep(address.getGlobalNameAttr());
        for (auto invoke : function.getBody().getOps<LLVM::InvokeOp>())
          keep(invoke.getCalleeAttr());
      } else {
        op->walk([&](Operation *nested) { nested->getAttrDictionary().walk(keep); });
      }
    }
    for (auto function : llvm::make_early_inc_range(functions))
      if (!kept.contains(function))
        function.erase();
  }
};

} // namespace
} // namespace lathe::prepare
