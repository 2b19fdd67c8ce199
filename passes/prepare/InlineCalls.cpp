// Inlines calls, and removes the functions left unused.
//
// Needs:  the LLVM dialect, and a data layout.
// Leaves: the same, with the variables of inlined bodies in their caller's entry block.
//
// Bodies are copied only into the functions that remain, so the work is proportional to the result.

#include "mlir/IR/IRMapping.h"
#include "passes/prepare/Carriers.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Passes.h"
#include "passes/prepare/Patterns.h"
#include "passes/prepare/TypeLayout.h"
#include "support/Walk.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_INLINECALLS
#include "passes/prepare/Passes.h.inc"

namespace {

/// Nested calls can multiply a function's size at each level.
constexpr uint64_t kMaxInlinedOps = 10'000'000, kMaxGrowth = 3 * kMaxInlinedOps;

class Inliner {
public:
  Inliner(ModuleOp module, StringRef discardablePrefix, unsigned threshold)
      : symbols(module), layout(module), discardablePrefix(discardablePrefix),
        threshold(threshold) {
    for (Operation &op : module.getOps())
      forEachReference(&op, [&](LLVM::LLVMFuncOp function) {
        ++uses[function];
        users.insert(&op);
      });
  }

  /// Finds code that is too large before any has been made.
  LogicalResult plan() {
    for (Operation *op : users)
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
          function && !isDiscardable(function) && failed(decide(function)))
        return failure();
    return success();
  }

  bool isDiscardable(LLVM::LLVMFuncOp function) const {
    using LLVM::Linkage;
    return llvm::is_contained({Linkage::Private, Linkage::Internal, Linkage::Linkonce,
                               Linkage::LinkonceODR, Linkage::AvailableExternally},
                              function.getLinkage()) ||
           (!discardablePrefix.empty() && function.getName().starts_with(discardablePrefix));
  }

  /// Visits the defined functions that an op of the module calls or names.
  void forEachReference(Operation *op, function_ref<void(LLVM::LLVMFuncOp)> visit) {
    auto note = [&](FlatSymbolRefAttr name) {
      if (LLVM::LLVMFuncOp function = lookupDefinition(name))
        visit(function);
    };
    auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (!function)
      return op->walk([&](Operation *nested) { nested->getAttrDictionary().walk(note); });
    walkOps(function.getBody(), [&](Operation *nested) {
      llvm::TypeSwitch<Operation *>(nested)
          .Case([&](LLVM::AddressOfOp address) { note(address.getGlobalNameAttr()); })
          .Case([&](LLVM::DSOLocalEquivalentOp address) { note(address.getFunctionNameAttr()); })
          .Case([&](mach::SymbolOp address) { note(address.getSymbolAttr()); })
          .Case<LLVM::CallOp, LLVM::InvokeOp>([&](auto call) { note(call.getCalleeAttr()); });
    });
  }

  LogicalResult inlineCalls(LLVM::LLVMFuncOp function) {
    SmallVector<LLVM::CallOp> calls = findCalls(function);
    if (calls.empty())
      return success();
    if (failed(decide(function)))
      return failure();
    // Taking the last call first keeps the part of a block that is split off short.
    while (!calls.empty())
      if (LLVM::CallOp call = calls.pop_back_val();
          decisions[lookupDefinition(call.getCalleeAttr())].isInlined)
        inlineCall(call, function, calls);
    return success();
  }

private:
  struct Decision {
    /// With its own calls inlined. Zero while the function is being visited.
    uint64_t size = 0;
    bool isRecursive = false, isInlined = false;
  };

  LLVM::LLVMFuncOp lookupDefinition(FlatSymbolRefAttr name) {
    auto function = name ? symbols.lookup<LLVM::LLVMFuncOp>(name.getAttr()) : nullptr;
    return function && !function.isExternal() ? function : nullptr;
  }

  bool callsDefinition(Operation &op) {
    auto call = dyn_cast<LLVM::CallOp>(op);
    return call && lookupDefinition(call.getCalleeAttr());
  }

  SmallVector<LLVM::CallOp> findCalls(LLVM::LLVMFuncOp function) {
    SmallVector<LLVM::CallOp> calls;
    for (Operation &op : getOps(function.getBody()))
      if (callsDefinition(op))
        calls.push_back(cast<LLVM::CallOp>(op));
    return calls;
  }

  bool shouldInline(LLVM::LLVMFuncOp callee, const Decision &decision) {
    if (decision.isRecursive || callee.getNoInline() || callee.isVarArg() ||
        callee.getLinkage() == LLVM::Linkage::Weak ||
        callee.getLinkage() == LLVM::Linkage::Linkonce)
      return false;
    // Only a return frees such a variable.
    for (auto slot : callee.getBody().getOps<LLVM::AllocaOp>())
      if (!slot->getBlock()->isEntryBlock() || !matchInteger(slot.getArraySize()))
        return false;
    return callee.getAlwaysInline() || decision.size <= threshold ||
           (isDiscardable(callee) && uses[callee] == 1);
  }

  /// Decides for each function below `root`, callees first. One function of each cycle stays.
  LogicalResult decide(LLVM::LLVMFuncOp root) {
    struct Frame {
      LLVM::LLVMFuncOp function;
      SmallVector<LLVM::CallOp> calls;
      uint64_t size;
    };
    SmallVector<Frame> stack;
    auto enter = [&](LLVM::LLVMFuncOp function) {
      if (!decisions.try_emplace(function).second)
        return false;
      stack.push_back(
          {function, findCalls(function), llvm::range_size(function.getBody().getOps())});
      return true;
    };
    enter(root);
    while (!stack.empty()) {
      Frame &frame = stack.back();
      if (frame.size > kMaxInlinedOps)
        return frame.function.emitError()
               << "inlining its calls would give this function more than " << kMaxInlinedOps
               << " operations";
      if (frame.calls.empty()) {
        Decision &decision = decisions[frame.function];
        decision.size = frame.size;
        decision.isInlined = shouldInline(frame.function, decision);
        stack.pop_back();
        continue;
      }
      LLVM::LLVMFuncOp callee = lookupDefinition(frame.calls.back().getCalleeAttr());
      if (enter(callee))
        continue;
      Decision &decision = decisions[callee];
      decision.isRecursive |= decision.size == 0;
      uint64_t added = decision.isInlined ? decision.size : 0;
      frame.size += added;
      growth += isDiscardable(frame.function) ? 0 : added;
      if (growth > kMaxGrowth)
        return frame.function.emitError()
               << "inlining would add more than " << kMaxGrowth << " operations to the module";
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
    // If the entry returns, the other blocks are unreachable, and go with their calls.
    auto copied = llvm::make_range(body.begin(), isa<LLVM::ReturnOp>(body.front().back())
                                                     ? std::next(body.begin())
                                                     : body.end());

    for (Block &block : copied) {
      for (Operation &op : llvm::make_early_inc_range(block)) {
        // A scope speaks of one call of the callee, and does not hold between two.
        if (auto access = dyn_cast<LLVM::AliasAnalysisOpInterface>(op)) {
          access.setAliasScopes({});
          access.setNoAliasScopes({});
        }
        if (callsDefinition(op))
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
  StringRef discardablePrefix;
  unsigned threshold;
  DenseMap<Operation *, unsigned> uses;
  llvm::SetVector<Operation *> users;
  /// What inlining adds to the functions that are sure to remain.
  uint64_t growth = 0;
  DenseMap<Operation *, Decision> decisions;
};

class InlineCallsPass : public impl::InlineCallsBase<InlineCallsPass> {
public:
  using Base::Base;

private:
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(TypeLayout::verify(module)))
      return signalPassFailure();
    Inliner inliner(module, discardablePrefix, threshold);
    if (failed(inliner.plan()))
      return signalPassFailure();
    llvm::SetVector<Operation *> kept;
    for (Operation &op : module.getOps())
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
          !function || function.isExternal() || !inliner.isDiscardable(function))
        kept.insert(&op);
    for (size_t index = 0; index < kept.size(); ++index) {
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(kept[index]);
          function && failed(inliner.inlineCalls(function)))
        return signalPassFailure();
      inliner.forEachReference(kept[index], [&](LLVM::LLVMFuncOp used) { kept.insert(used); });
    }
    auto functions = module.getOps<LLVM::LLVMFuncOp>();
    for (auto function : llvm::make_early_inc_range(functions))
      if (!kept.contains(function))
        function.erase();
  }
};

} // namespace
} // namespace lathe::prepare
