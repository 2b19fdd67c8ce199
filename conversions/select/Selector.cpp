#include "conversions/select/Selector.h"
#include "conversions/emit/Attributes.h"
#include "conversions/select/Symbols.h"
#include "passes/prepare/Carriers.h"

#include "mlir/IR/Threading.h"
#include "llvm/ADT/PostOrderIterator.h"

#include <mutex>

using namespace mlir;
using namespace lathe;

static mach::Binding getBinding(LLVM::Linkage linkage) {
  switch (linkage) {
  case LLVM::Linkage::Private:
  case LLVM::Linkage::Internal:
    return mach::Binding::Local;
  case LLVM::Linkage::External:
    return mach::Binding::Global;
  default:
    return mach::Binding::Weak;
  }
}

static mach::Exposure getExposure(LLVM::Visibility visibility) {
  switch (visibility) {
  case LLVM::Visibility::Hidden:
    return mach::Exposure::Hidden;
  case LLVM::Visibility::Protected:
    return mach::Exposure::Protected;
  default:
    return mach::Exposure::Default;
  }
}

mach::FuncOp Selector::createFunction(LLVM::LLVMFuncOp source) {
  OpBuilder builder(source.getContext());
  auto func = mach::FuncOp::create(builder, source.getLoc(), source.getName(),
                                   builder.getFunctionType({}, {}));
  func.setBinding(getBinding(source.getLinkage()));
  func.setExposure(getExposure(source.getVisibility_()));
  func.setSectionAttr(source.getSectionAttr());
  func.setAlignmentAttr(source.getAlignmentAttr());
  if (Attribute target = source->getDiscardableAttr(mach::kTargetAttrName))
    func->setDiscardableAttr(mach::kTargetAttrName, target);
  if (SymbolRefAttr comdat = source.getComdatAttr())
    func->setDiscardableAttr(kComdatAttrName, comdat);
  return func;
}

Selector::Selector(LLVM::LLVMFuncOp source, const mach::TargetInfo &target,
                   prepare::TypeLayout &layout)
    : sourceFunction(source), target(target), layout(layout), dataLayout(layout.getDataLayout()),
      function(createFunction(source)), builder(function, target), objects(source) {}

Selector::~Selector() {
  if (!function->getBlock())
    function->erase();
}

/// The blocks stay, so that the function is still a definition to those who call it.
static void eraseCode(LLVM::LLVMFuncOp source) {
  source.getBody().dropAllReferences();
  // From the inside out, since erasing a region first walks all that is in it.
  walkBlocks(source.getBody(), [](Block *block) { block->getOperations().clear(); });
}

LogicalResult Selector::selectModule(ModuleOp module, Factory create, FunctionSink sink) {
  auto sources = llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>());
  if (sources.empty())
    return success();
  if (!mach::TargetInfo::require(module))
    return failure();

  auto definitions = llvm::filter_to_vector(sources, [](LLVM::LLVMFuncOp source) {
    return !source.isExternal() && source.getLinkage() != LLVM::Linkage::AvailableExternally;
  });
  // Selection adds constants to the module, so threads take turns at it, in the module's order.
  std::mutex turn;
  unsigned numStarted = 0;
  auto selectNext = [&](size_t) {
    std::unique_lock lock(turn);
    unsigned number = numStarted++;
    LLVM::LLVMFuncOp source = definitions[number];
    std::unique_ptr<Selector> selector = create(source, *mach::TargetInfo::lookup(source));
    if (failed(selector->run()))
      return failure();
    mach::FuncOp func = selector->function;
    OpBuilder(source).insert(func);
    selector.reset();
    lock.unlock();
    eraseCode(source);
    return sink ? sink(func, number) : success();
  };
  if (failed(failableParallelForEachN(module.getContext(), 0, definitions.size(), selectNext)))
    return failure();

  lowerSymbols(module);
  // The declarations that stay say something to the linker.
  for (LLVM::LLVMFuncOp source : sources)
    if (!source.isExternal() || (source.getLinkage() != LLVM::Linkage::ExternWeak &&
                                 source.getVisibility_() == LLVM::Visibility::Default))
      source.erase();
  return success();
}

LogicalResult Selector::run() {
  builder.setInsertionPointToEnd(&function.front());
  if (failed(selectEntry()) ||
      failed(selectBlocks(sourceFunction.getBody(), function.getBody(), builder.getBlock())))
    return failure();
  return success(succeeded(finish()) && !builder.hasFailed());
}

InFlightDiagnostic Selector::refuse(Operation *op) {
  return emitError(op->getLoc()) << "cannot compile '" << op->getName() << "': ";
}

void Selector::map(Value source, ValueRange parts) {
  values[source].assign(parts.begin(), parts.end());
}

LogicalResult Selector::define(Operation *op, ValueRange parts) {
  map(op->getResult(0), parts);
  return success();
}

bool Selector::defers(Operation *op) {
  return isa<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::AddressOfOp, LLVM::UndefOp, LLVM::PoisonOp>(
             op) ||
         (!prepare::isMachineOp(op) && isDeferred(op));
}

unsigned Selector::getWidth(Type type) const {
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return dataLayout.getPointerSizeInBits(pointer.getAddressSpace());
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements() * getWidth(vector.getElementType());
  return type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 0;
}

SmallVector<Value, 2> Selector::getParts(Value source) {
  if (auto known = values.find(source); known != values.end())
    return known->second;
  Operation *op = source.getDefiningOp();
  if (op && defers(op) && !deferredOpFailed && succeeded(dispatch(op))) {
    auto selected = values.find(source);
    SmallVector<Value, 2> parts = std::move(selected->second);
    values.erase(selected);
    return parts;
  }
  if (!op || !defers(op))
    emitError(source.getLoc(), "this value is used before it is selected");

  // The rule that asked goes on with stand-ins, and the walk stops after it.
  deferredOpFailed = true;
  SmallVector<Type> types;
  if (failed(getRegisterTypes(source.getType(), source, types)) || types.empty())
    types.assign(1, target.getType(0, 1));
  return llvm::map_to_vector<2>(
      types, [&](Type type) { return builder.undef(cast<mach::RegType>(type)); });
}

SmallVector<Value> Selector::getPartsAs(ValueRange sources, TypeRange types) {
  SmallVector<Value> parts;
  for (Value source : sources)
    parts.append(getParts(source));
  for (auto [part, type] : llvm::zip(parts, types)) {
    auto wanted = cast<mach::RegType>(type);
    if (mach::haveSameShape(part.getType(), wanted))
      continue;
    wanted = target.getType(target.getBank(wanted), wanted.getUnits());
    part = part.getDefiningOp<mach::UndefOp>() ? builder.undef(wanted) : materialize(part, wanted);
  }
  return parts;
}

LogicalResult Selector::getPartTypes(Type type, Value value, SmallVectorImpl<Type> &types) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return success(llvm::all_of(record.getBody(), [&](Type member) {
      return succeeded(getPartTypes(member, value, types));
    }));
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return success(llvm::all_of(llvm::seq(array.getNumElements()), [&](uint64_t) {
      return succeeded(getPartTypes(array.getElementType(), value, types));
    }));
  if (mach::RegType carried = prepare::getCarried(type)) {
    types.push_back(carried);
    return success();
  }
  if (succeeded(getRegisterTypes(type, value, types)))
    return success();
  return emitError(value ? value.getLoc() : builder.getLoc())
         << "cannot hold a value of type " << type << " in registers";
}

LogicalResult Selector::addArguments(Block &source, Block *block) {
  for (BlockArgument argument : source.getArguments()) {
    SmallVector<Type, 2> types;
    if (failed(getPartTypes(argument.getType(), argument, types)))
      return failure();
    SmallVector<Value, 2> parts;
    for (Type type : types)
      parts.push_back(block->addArgument(type, argument.getLoc()));
    map(argument, parts);
  }
  return success();
}

LogicalResult Selector::selectRegion(Region &source, Region &into) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = builder.getLoc();
  Block *entry = &into.emplaceBlock();
  if (failed(addArguments(source.front(), entry)) || failed(selectBlocks(source, into, entry)))
    return failure();
  builder.setLoc(loc);
  return success();
}

LogicalResult Selector::selectBlocks(Region &source, Region &into, Block *entry) {
  // Definitions come before uses in this order. The new blocks keep the source's order.
  llvm::ReversePostOrderTraversal<Block *> order(&source.front());
  for (Block *block : order)
    blocks[block] = nullptr;
  blocks[&source.front()] = entry;
  for (Block &block : llvm::drop_begin(source)) {
    auto reachable = blocks.find(&block);
    if (reachable == blocks.end())
      continue;
    reachable->second = &into.emplaceBlock();
    if (failed(addArguments(block, reachable->second)))
      return failure();
  }

  for (Block *block : order) {
    builder.setInsertionPointToEnd(blocks.lookup(block));
    for (Operation &op : *block) {
      if (op.getNumResults() != 0 &&
          (defers(&op) || values.contains(op.getResult(0)) || isPartOfBranch(&op) ||
           (op.use_empty() && op.getNumRegions() == 0 && isMemoryEffectFree(&op))))
        continue;
      builder.setLoc(op.getLoc());
      Block *into = builder.getBlock();
      Operation *before = into->empty() ? nullptr : &into->back();
      if (failed(dispatch(&op)) || deferredOpFailed || builder.hasFailed())
        return failure();
      objects.mark(&op, *into, before);
    }
  }
  return success();
}

void Selector::buildJump(Operation *terminator, unsigned index) {
  Block *successor = blocks.lookup(terminator->getSuccessor(index));
  SuccessorOperands sources = cast<BranchOpInterface>(terminator).getSuccessorOperands(index);
  SmallVector<Value> parts =
      getPartsAs(sources.getForwardedOperands(), successor->getArgumentTypes());
  mach::BranchOp::create(builder, builder.getLoc(), parts, successor);
}

Block *Selector::getEdge(Operation *terminator, unsigned index) {
  Block *successor = blocks.lookup(terminator->getSuccessor(index));
  if (successor->getNumArguments() == 0)
    return successor;
  OpBuilder::InsertionGuard guard(builder);
  Block *from = builder.getBlock();
  Block *edge = builder.createBlock(from->getParent(), std::next(from->getIterator()));
  buildJump(terminator, index);
  return edge;
}

/// The first part of an aggregate's member, and the number of its parts.
FailureOr<std::pair<unsigned, unsigned>> Selector::findMember(Type aggregate,
                                                              ArrayRef<int64_t> position) {
  SmallVector<Type> parts;
  for (int64_t index : position) {
    auto record = dyn_cast<LLVM::LLVMStructType>(aggregate);
    auto getMember = [&](int64_t at) {
      return record ? record.getBody()[at] : cast<LLVM::LLVMArrayType>(aggregate).getElementType();
    };
    for (int64_t before = 0; before < index; ++before)
      if (failed(getPartTypes(getMember(before), nullptr, parts)))
        return failure();
    aggregate = getMember(index);
  }
  unsigned first = parts.size();
  if (failed(getPartTypes(aggregate, nullptr, parts)))
    return failure();
  return std::pair<unsigned, unsigned>(first, parts.size() - first);
}

LogicalResult Selector::selectUndef(Value value) {
  SmallVector<Type, 2> types;
  if (failed(getPartTypes(value.getType(), value, types)))
    return failure();
  map(value, llvm::map_to_vector<2>(
                 types, [&](Type type) { return builder.undef(cast<mach::RegType>(type)); }));
  return success();
}

LogicalResult Selector::selectCast(Operation *cast) {
  SmallVector<Value> parts;
  for (Value operand : cast->getOperands())
    parts.append(getParts(operand));
  if (cast->getNumResults() == 1)
    return define(cast, parts);
  ArrayRef<Value> rest = parts;
  for (Value result : cast->getResults()) {
    SmallVector<Type, 2> types;
    if (failed(getPartTypes(result.getType(), nullptr, types)))
      return failure();
    if (types.size() > rest.size())
      return refuse(cast) << "its results need more registers than its operands have";
    map(result, rest.take_front(types.size()));
    rest = rest.drop_front(types.size());
  }
  if (!rest.empty())
    return refuse(cast) << "its operands have more registers than its results need";
  return success();
}

LogicalResult Selector::dispatch(Operation *op) {
  if (isa<LLVM::BrOp>(op)) {
    buildJump(op, 0);
    return success();
  }
  if (isa<LLVM::UndefOp, LLVM::PoisonOp>(op))
    return selectUndef(op->getResult(0));
  if (isa<UnrealizedConversionCastOp>(op))
    return selectCast(op);
  if (auto freeze = dyn_cast<LLVM::FreezeOp>(op))
    return define(op, getParts(freeze.getVal()));
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op)) {
    auto member = findMember(extract.getContainer().getType(), extract.getPosition());
    SmallVector<Value, 2> parts = getParts(extract.getContainer());
    if (failed(member) || deferredOpFailed)
      return failure();
    return define(op, ArrayRef(parts).slice(member->first, member->second));
  }
  if (auto insert = dyn_cast<LLVM::InsertValueOp>(op)) {
    auto member = findMember(insert.getType(), insert.getPosition());
    SmallVector<Value, 2> parts = getParts(insert.getContainer());
    SmallVector<Value, 2> inserted = getParts(insert.getValue());
    if (failed(member) || deferredOpFailed)
      return failure();
    llvm::copy(inserted, parts.begin() + member->first);
    return define(op, parts);
  }
  if (prepare::isMachineOp(op))
    return selectMachineOp(op);
  if (auto branch = dyn_cast<LLVM::CondBrOp>(op))
    if (Operation *test = branch.getCondition().getDefiningOp(); test && isPartOfBranch(test)) {
      Block *taken = getEdge(op, 0);
      return buildBranch(test->getOperand(0).getDefiningOp<mach::TakenOp>(), taken, getEdge(op, 1));
    }
  return select(op);
}
