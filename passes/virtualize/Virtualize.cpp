// Turns physical registers back into values.
//
// Needs:  stage `linear` or `final`, no regions.
// Leaves: stage `virtual`, with no dead code and no move within a bank.
//
// Each unit is a variable. A call writes its results alone: the old code may count on a register
// that the ABI gives up but that this callee leaves, and as a value it survives any call. Registers
// that the function saves for its caller start undefined, since the new frame saves them again.

#include "mlir/IR/IRMapping.h"
#include "passes/mach/DeadCode.h"
#include "passes/mach/Reshape.h"
#include "passes/raised/Attributes.h"
#include "passes/raised/Release.h"
#include "passes/virtualize/Conventions.h"
#include "passes/virtualize/Passes.h"

namespace lathe::mach {
#define GEN_PASS_DEF_VIRTUALIZE
#include "passes/virtualize/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

namespace {

/// By name, for the functions of the module that have one.
using Signatures = llvm::DenseMap<StringAttr, FunctionType>;

/// Writes the function anew, from the code that it had.
class Rewriter {
public:
  Rewriter(FuncOp func, const Conventions &conventions, const Signatures &signatures)
      : func(func), target(*TargetInfo::lookup(func)), conventions(conventions),
        signatures(signatures), lanes(conventions.getLanes()), builder(func, target),
        variables(builder, lanes) {}

  LogicalResult run();

private:
  /// Whether it is a register of the old code that becomes a value.
  bool isVariable(Value value) const;
  Span getSpan(Type type) const;
  Type getVirtualType(Type type) const;
  FunctionType getSignature(CallOp call) const;
  SmallVector<Value> read(TypeRange registers);
  void write(TypeRange registers, ValueRange values);
  Value read(Value operand, bool allLanes = false);

  void survey();
  bool forward(Operation *op);
  void rewriteCall(CallOp call);
  Operation *copy(Operation *op, bool readsAllLanes);
  void addEdges(Operation *branch, unsigned from);
  void rewrite(Operation *op);

  FuncOp func;
  const TargetInfo &target;
  const Conventions &conventions;
  const Signatures &signatures;
  const LaneModel *lanes;
  Region old;
  InstBuilder builder;
  Variables variables;
  /// By bank. A slot is a variable of the bank whose registers it holds.
  SmallVector<Span> files;
  IRMapping mapping;
  llvm::DenseMap<Block *, unsigned> stretches;
  bool writesMask = false;
};

} // namespace

static bool isEmpty(FunctionType signature) {
  return signature.getNumInputs() + signature.getNumResults() == 0;
}

bool Rewriter::isVariable(Value value) const {
  auto type = dyn_cast<RegType>(value.getType());
  return type && type.isAssigned() && (type.isSlot() || !conventions.staysPhysical(value));
}

Span Rewriter::getSpan(Type type) const {
  auto reg = cast<RegType>(type);
  return files[target.getBank(reg)].slice(reg.getFirst(), reg.getUnits());
}

Type Rewriter::getVirtualType(Type type) const {
  Span span = getSpan(type);
  return target.getType(span.bank, span.units);
}

FunctionType Rewriter::getSignature(CallOp call) const {
  if (!isEmpty(call.getSignature()))
    return call.getSignature();
  auto symbol = call.getCallee().getDefiningOp<SymbolOp>();
  FunctionType declared = symbol ? signatures.lookup(symbol.getSymbolAttr().getAttr()) : nullptr;
  return declared ? declared : conventions.getWidestSignature();
}

SmallVector<Value> Rewriter::read(TypeRange registers) {
  return llvm::map_to_vector(registers, [&](Type type) { return variables.read(getSpan(type)); });
}

void Rewriter::write(TypeRange registers, ValueRange values) {
  for (auto [type, value] : llvm::zip_equal(registers, values))
    variables.write(getSpan(type), value);
}

Value Rewriter::read(Value operand, bool allLanes) {
  if (isVariable(operand)) {
    Span span = getSpan(operand.getType());
    return allLanes ? variables.readWhole(span) : variables.read(span);
  }
  if (std::optional<int64_t> number = matchImm(operand))
    return builder.imm(*number);
  if (auto name = operand.getDefiningOp<PhysRegOp>())
    return builder.physReg(name.getType());
  if (auto symbol = operand.getDefiningOp<SymbolOp>())
    return builder.clone(*symbol)->getResult(0);
  return mapping.lookup(operand);
}

/// Makes the variables, cut wherever a write starts or ends.
void Rewriter::survey() {
  SmallVector<Type> written(func.getArgumentTypes());
  SmallVector<unsigned> sizes = llvm::map_to_vector(target.getBanks(), [](const BankInfo &bank) {
    return bank.holdsSlots() ? 1 : bank.numUnits;
  });
  for (Operation &op : old.getOps()) {
    if (auto call = dyn_cast<CallOp>(op))
      llvm::append_range(written, getSignature(call).getResults());
    if (isa<SlotOp>(op))
      builder.clone(op, mapping);
    writesMask |= lanes && lanes->writesMask(&op, target);
    for (Value result :
         llvm::make_filter_range(op.getResults(), [&](Value value) { return isVariable(value); })) {
      RegType type = getRegType(result);
      unsigned &size = sizes[target.getBank(type)];
      size = std::max(size, type.getFirst() + type.getUnits());
      if (!isa<PhysRegOp>(op))
        written.push_back(type);
    }
  }
  for (auto [index, bank] : llvm::enumerate(target.getBanks()))
    files.push_back(variables.add(bank.holdsSlots() ? bank.slotsOf : index, sizes[index]));
  for (Type type : written)
    variables.announce(getSpan(type));
}

/// Lets the results of a move, a swap, a spill or a reload be the values that it reads.
bool Rewriter::forward(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  bool isSwap = inst && inst.has(Flag::IsSwap);
  if (inst ? (!inst.isMove() && !isSwap) || inst.hasImplicitRegisters()
           : !isa<SpillOp, ReloadOp>(op))
    return false;
  ResultRange results = op->getResults().take_front(op->getNumOperands());
  auto isPhysical = [&](Value value) {
    return getRegType(value).isAssigned() && !isVariable(value);
  };
  if (llvm::any_of(op->getOperands(), isPhysical) ||
      !llvm::all_of(results, [&](Value result) { return isVariable(result); }))
    return false;
  SmallVector<Value> values =
      llvm::map_to_vector(op->getOperands(), [&](Value operand) { return read(operand); });
  if (isSwap)
    std::swap(values[0], values[1]);
  write(results.getTypes(), values);
  return true;
}

void Rewriter::rewriteCall(CallOp call) {
  FunctionType signature = getSignature(call);
  SmallVector<Type> results =
      llvm::map_to_vector(signature.getResults(), [&](Type type) { return getVirtualType(type); });
  Value callee = read(call.getCallee());
  auto next = CallOp::create(builder, call.getLoc(), results, callee, read(signature.getInputs()),
                             signature);
  next->setDiscardableAttrs(call->getDiscardableAttrDictionary());
  write(signature.getResults(), next.getResults());
}

Operation *Rewriter::copy(Operation *op, bool readsAllLanes) {
  SmallVector<Value> operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return read(operand, readsAllLanes); });
  bool isTerminator = op->hasTrait<OpTrait::IsTerminator>();
  unsigned stretch = isTerminator ? variables.leave() : 0;
  Operation *next = builder.clone(*op, mapping);
  next->setOperands(operands);
  // They speak of the old code: its sizes, or how to unwind it.
  next->setDiscardableAttrs(builder.getDictionaryAttr({}));

  auto inst = dyn_cast<InstOp>(op);
  for (auto [before, after] : llvm::zip_equal(op->getResults(), next->getResults())) {
    if (!isVariable(before))
      continue;
    after.setType(getVirtualType(before.getType()));
    if (inst && inst.has(Flag::WritesAllLanes))
      variables.writeWhole(getSpan(before.getType()), after);
    else
      variables.write(getSpan(before.getType()), after);
  }
  if (isTerminator)
    addEdges(next, stretch);
  return next;
}

void Rewriter::addEdges(Operation *branch, unsigned from) {
  for (auto [index, successor] : llvm::enumerate(llvm::to_vector(branch->getSuccessors()))) {
    Stretch::Edge edge = {from, branch, static_cast<unsigned>(index)};
    // A table passes no values, so each of its edges gets a block that can.
    if (isa<TableBranchOp>(branch)) {
      Block *relay = builder.createBlock(successor);
      branch->setSuccessor(relay, index);
      unsigned stretch = variables.addStretch(relay);
      variables.addEdge(stretch, edge);
      edge = {stretch, BranchOp::create(builder, branch->getLoc(), ValueRange(), successor), 0};
    }
    variables.addEdge(stretches.at(successor), edge);
  }
}

void Rewriter::rewrite(Operation *op) {
  builder.setLoc(op->getLoc());
  if (isName(op) || forward(op))
    return;
  if (auto call = dyn_cast<CallOp>(op))
    return rewriteCall(call);
  if (isa<ReturnOp>(op)) {
    SmallVector<Value> values = read(func.getResultTypes());
    variables.leave();
    ReturnOp::create(builder, op->getLoc(), values);
    return;
  }
  // What reads inactive lanes must see them as the writes before it left them.
  bool isMaskWrite = writesMask && lanes->writesMask(op, target);
  bool readsAllLanes = writesMask && lanes->readsInactiveLanes(op);
  if (!isMaskWrite && !readsAllLanes) {
    copy(op, /*readsAllLanes=*/false);
    return;
  }
  variables.split();
  Operation *next = copy(op, readsAllLanes);
  if (isMaskWrite)
    variables.noteMaskWrite(next);
  variables.split();
}

LogicalResult Rewriter::run() {
  if (isEmpty(func.getFunctionType()) && !conventions.hasExactSignature())
    func.setFunctionType(conventions.getWidestSignature());
  old.takeBody(func.getBody());
  for (Block &block : old) {
    Block *next = &func.getBody().emplaceBlock();
    mapping.map(&block, next);
    stretches[next] = variables.addStretch(next);
  }
  for (Type type : func.getArgumentTypes())
    func.front().addArgument(type, func.getLoc());

  variables.enter(0);
  survey();
  write(func.getArgumentTypes(), func.getArguments());
  for (Block &block : old) {
    variables.enter(stretches.at(mapping.lookup(&block)));
    for (Operation &op : block)
      rewrite(&op);
  }
  variables.finish();
  return failure(builder.hasFailed());
}

/// Drops the arguments that are undefined and the results that are unused.
static void narrowCall(CallOp call) {
  FunctionType signature = call.getSignature();
  SmallVector<Type> inputs, outputs;
  SmallVector<Value> arguments, results;
  for (auto [type, value] : llvm::zip_equal(signature.getInputs(), call.getArguments()))
    if (!value.getDefiningOp<UndefOp>()) {
      inputs.push_back(type);
      arguments.push_back(value);
    }
  for (auto [type, value] : llvm::zip_equal(signature.getResults(), call.getResults()))
    if (!value.use_empty()) {
      outputs.push_back(type);
      results.push_back(value);
    }
  OpBuilder builder(call);
  auto next = CallOp::create(builder, call.getLoc(), TypeRange(ValueRange(results)),
                             call.getCallee(), arguments, builder.getFunctionType(inputs, outputs));
  next->setDiscardableAttrs(call->getDiscardableAttrDictionary());
  for (auto [before, after] : llvm::zip_equal(results, next.getResults()))
    before.replaceAllUsesWith(after);
  call.erase();
}

/// The spiller has noted how many slots the old code has.
static void forgetSlots(FuncOp func) {
  auto limits = func->getAttrOfType<DictionaryAttr>(kMaxRegistersAttrName);
  if (!limits)
    return;
  SmallVector<NamedAttribute> kept = llvm::filter_to_vector(limits, [](NamedAttribute limit) {
    return !limit.getName().getValue().ends_with(RegType::kSlotSuffix);
  });
  func->setAttr(kMaxRegistersAttrName, DictionaryAttr::get(func.getContext(), kept));
}

static LogicalResult virtualize(FuncOp func, const Signatures &signatures) {
  const TargetInfo *target = TargetInfo::require(func);
  if (!target || failed(requireStage(func, "mach-virtualize", Stage::Linear, Stage::Final)))
    return failure();
  StringRef dialect = target->getAttr().getTargetDialect();
  auto *interface =
      func.getContext()->getLoadedDialect(dialect)->getRegisteredInterface<ConventionsInterface>();
  if (!interface)
    return refuseToVirtualize(func) << "the target '" << dialect << "' states no conventions";
  for (Operation &op : func.getOps())
    if (op.getNumRegions() != 0)
      return refuseToVirtualize(&op) << "its regions must be lowered first";

  if (failed(useMovableTexts(func)))
    return failure();
  eraseUnreachableBlocks(func);
  if (failed(checkEndOfText(func)))
    return failure();
  for (Operation &op : func.getOps())
    op.removeAttr(kSpellingAttrName);

  std::unique_ptr<Conventions> conventions = interface->getConventions(func);
  if (failed(conventions->prepare()))
    return failure();
  eraseUnreachableBlocks(func);
  if (failed(Rewriter(func, *conventions, signatures).run()))
    return failure();
  func.setStage(Stage::Virtual);
  forgetSlots(func);

  target = TargetInfo::lookup(func);
  removeDeadCode(func, *target, ImplicitState(func, *target));
  for (CallOp call : llvm::make_early_inc_range(func.getOps<CallOp>()))
    narrowCall(call);
  conventions->finish();
  removeDeadCode(func, *target, ImplicitState(func, *target));
  return success();
}

namespace {
struct VirtualizePass : lathe::mach::impl::VirtualizeBase<VirtualizePass> {
  void runOnOperation() override {
    Signatures signatures;
    for (FuncOp func : getOperation().getOps<FuncOp>())
      if (!isEmpty(func.getFunctionType()))
        signatures[func.getSymNameAttr()] = func.getFunctionType();
    for (FuncOp func : getOperation().getOps<FuncOp>())
      if (func.getStage() != Stage::Virtual && failed(virtualize(func, signatures)))
        signalPassFailure();
  }
};
} // namespace
