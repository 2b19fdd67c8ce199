#include "conversions/select/Objects.h"

#include "dialects/mach/InstOp.h"
#include "support/Walk.h"

using namespace mlir;
using namespace lathe;

/// It may be based on anything, as a loaded pointer may.
static constexpr uint8_t kUnknown = 0;
/// It is based on no `noalias` argument or workgroup variable. Each of those has a higher number of
/// its own.
static constexpr uint8_t kShared = 1;

static bool isPointer(Value value) { return isa<LLVM::LLVMPointerType>(value.getType()); }

static bool passesPointerOn(Operation *op) {
  return isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::SelectOp>(op);
}

/// LLVM's GPU targets agree on the address space of a workgroup's memory.
static constexpr unsigned kWorkgroupSpace = 3;

static bool isInSpace(Value value, unsigned space) {
  auto type = dyn_cast<LLVM::LLVMPointerType>(value.getType());
  return type && type.getAddressSpace() == space;
}

/// Variables that are only declared, or empty, all name the memory that is sized at launch.
static bool hasOwnMemory(LLVM::AddressOfOp address) {
  auto global =
      SymbolTable::lookupNearestSymbolFrom<LLVM::GlobalOp>(address, address.getGlobalNameAttr());
  if (!global || (!global.getValueOrNull() && !global.getInitializerBlock()))
    return false;
  auto array = dyn_cast<LLVM::LLVMArrayType>(global.getGlobalType());
  return !array || array.getNumElements() != 0;
}

/// Whether the function names variables of its workgroup, to which no argument can point.
static bool separatesVariables(LLVM::LLVMFuncOp func) {
  auto mayPointThere = [](Value x) { return isInSpace(x, 0) || isInSpace(x, kWorkgroupSpace); };
  return (func.getCConv() == LLVM::CConv::AMDGPU_KERNEL ||
          llvm::none_of(func.getArguments(), mayPointThere)) &&
         llvm::any_of(func.getOps<LLVM::AddressOfOp>(),
                      [](Value address) { return isInSpace(address, kWorkgroupSpace); });
}

Objects::Objects(LLVM::LLVMFuncOp func) {
  auto isNoAlias = [&](BlockArgument argument) {
    return func.getArgAttr(argument.getArgNumber(), LLVM::LLVMDialect::getNoAliasAttrName());
  };
  bool separates = separatesVariables(func);
  if (!separates && llvm::none_of(func.getArguments(), isNoAlias))
    return;

  SmallVector<Value> pending;
  auto join = [&](Value value, uint8_t object) {
    if (!isPointer(value))
      return;
    auto [entry, isNew] = objects.try_emplace(value, object);
    if (!isNew && (entry->second == object || entry->second == kUnknown))
      return;
    entry->second = isNew ? object : kUnknown;
    pending.push_back(value);
  };
  unsigned next = kShared + 1;
  for (BlockArgument argument : func.getArguments())
    join(argument, isNoAlias(argument) && next <= UINT8_MAX ? next++ : kShared);
  llvm::SmallDenseMap<Attribute, uint8_t> variables;
  walkOps(func.getBody(), [&](Operation *op) {
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op);
        address && separates && isInSpace(address, kWorkgroupSpace)) {
      auto [entry, isNew] = variables.try_emplace(address.getGlobalNameAttr(), kUnknown);
      if (isNew && next <= UINT8_MAX && hasOwnMemory(address))
        entry->second = next++;
      return join(address, entry->second);
    }
    for (Value result : op->getResults())
      if (!passesPointerOn(op))
        join(result, isa<LLVM::AddressOfOp, LLVM::AllocaOp>(op) ? kShared : kUnknown);
    for (Region &region : op->getRegions())
      for (Value argument : region.empty() ? Region::BlockArgListType() : region.getArguments())
        join(argument, kUnknown);
    if (!isa<BranchOpInterface>(op))
      for (Block *successor : op->getSuccessors())
        for (Value argument : successor->getArguments())
          join(argument, kUnknown);
  });

  while (!pending.empty()) {
    Value pointer = pending.pop_back_val();
    uint8_t object = objects.at(pointer);
    for (OpOperand &use : pointer.getUses()) {
      if (passesPointerOn(use.getOwner()))
        join(use.getOwner()->getResult(0), object);
      else if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
        if (auto argument = branch.getSuccessorBlockArgument(use.getOperandNumber()))
          join(*argument, object);
    }
  }
}

/// The only address that the op accesses, or null.
static Value getAddress(Operation *op) {
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return store.getAddr();
  if (!isa<LLVM::LoadOp, LLVM::CallIntrinsicOp>(op))
    return {};
  auto pointers = llvm::make_filter_range(op->getOperands(), isPointer);
  return llvm::hasSingleElement(pointers) ? *pointers.begin() : Value();
}

void Objects::mark(Operation *source, Block &block, Operation *before) const {
  uint8_t object = objects.empty() ? kUnknown : objects.lookup(getAddress(source));
  if (object == kUnknown)
    return;
  SmallVector<mach::InstOp, 4> loads, stores;
  for (Operation &op :
       llvm::make_range(before ? std::next(before->getIterator()) : block.begin(), block.end())) {
    auto inst = dyn_cast<mach::InstOp>(op);
    if (!inst || inst.getAccess() != mach::Access::Plain)
      continue;
    if (inst.has(mach::Flag::MayLoad))
      loads.push_back(inst);
    if (inst.has(mach::Flag::MayStore))
      stores.push_back(inst);
  }
  // Code that does both goes through the stack, or has folded another access.
  if (loads.empty() || stores.empty())
    for (mach::InstOp inst : loads.empty() ? stores : loads)
      inst.setObject(object);
}
