#include "conversions/emit/GcnUsage.h"

#include "dialects/gcn/Calls.h"
#include "dialects/gcn/Limits.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

unsigned Usage::getTotalVgprs(const Target &target) const {
  if (target.has(Feature::unified_register_file) && agprs != 0)
    return getAccumOffset() + agprs;
  return std::max(vgprs, agprs);
}

template <typename Types>
static void countRegisters(const Target &target, const Types &types, Usage &usage) {
  for (Type type : types) {
    auto reg = dyn_cast<mach::RegType>(type);
    if (!reg)
      continue;
    unsigned bank = target.getBank(reg);
    unsigned first = reg.getFirst();
    unsigned end = first + reg.getUnits();
    if (bank == Bank::vgpr)
      usage.vgprs = std::max(usage.vgprs, end);
    else if (bank == Bank::agpr)
      usage.agprs = std::max(usage.agprs, end);
    else if (bank == Bank::sgpr && first < kNumSgprs)
      usage.sgprs = std::max(usage.sgprs, end);
    else if (bank == Bank::sgpr && first >= kVcc && first < kExec)
      usage.usesVcc = true;
  }
}

FunctionUsage::FunctionUsage(mach::FuncOp func, const Target &target) {
  stackSize = getFrameSize(func);
  if (auto contract = func->getAttrOfType<IntegerAttr>(mach::kMinOccupancyAttrName))
    promisedWaves = contract.getValue().getLimitedValue();
  countRegisters(target, func.getArgumentTypes(), *this);
  lathe::walkOps(func.getBody(), [&](Operation *op) {
    if (mach::isName(op))
      return;
    countRegisters(target, op->getOperandTypes(), *this);
    countRegisters(target, op->getResultTypes(), *this);
    auto inst = dyn_cast<mach::InstOp>(op);
    if (inst && inst.is(Opcode::s_move_stack))
      hasDynamicStack |= op->getResultTypes()[0] == target.getType(Bank::sgpr, 1, kStackPointer);
    if (!inst || !(inst.is(Opcode::s_call) || inst.is(Opcode::s_swappc_b64)))
      return;
    auto symbol = op->getOperand(0).getDefiningOp<mach::SymbolOp>();
    callees.push_back(symbol ? symbol.getSymbolAttr().getAttr() : nullptr);
  });
}

void ModuleUsage::findDepths() {
  DenseMap<Node *, SmallVector<Node *>> callers;
  DenseMap<Node *, size_t> waiting;
  SmallVector<Node *> ready;
  auto add = [&](Node &node) {
    for (Node *callee : node.callees)
      callers[callee].push_back(&node);
    waiting[&node] = node.callees.size();
    if (node.callees.empty())
      ready.push_back(&node);
  };
  llvm::for_each(nodes.values(), add);
  add(anyFunction);
  while (!ready.empty()) {
    Node *node = ready.pop_back_val();
    uint64_t deepest = 0;
    for (Node *callee : node->callees)
      deepest = std::max(deepest, *callee->depth);
    node->depth = node->own.stackSize + deepest;
    for (Node *caller : callers[node])
      if (--waiting[caller] == 0)
        ready.push_back(caller);
  }
}

ModuleUsage::ModuleUsage(ModuleOp module, const Target &target, const FunctionUsages &known)
    : target(target) {
  auto functions = module.getOps<mach::FuncOp>();
  // No node moves once another points to it.
  for (mach::FuncOp func : functions)
    nodes.try_emplace(func.getSymNameAttr());
  for (mach::FuncOp func : functions) {
    auto found = known.find(func);
    FunctionUsage usage = found != known.end() ? found->second : FunctionUsage(func, target);
    Node &node = nodes[func.getSymNameAttr()];
    node.own = static_cast<const Usage &>(usage);
    for (StringAttr name : usage.callees) {
      auto *callee = nodes.find(name);
      node.callees.insert(callee != nodes.end() ? &callee->second : &anyFunction);
    }
    if (!getKernel(func))
      anyFunction.callees.insert(&node);
  }
  findDepths();
}

FailureOr<Usage> ModuleUsage::getTotal(mach::FuncOp kernel) const {
  Usage total;
  uint64_t cyclicFrames = 0;
  uint64_t deepest = 0;
  llvm::SetVector<const Node *> reached;
  reached.insert(&nodes.find(kernel.getSymNameAttr())->second);
  for (size_t index = 0; index < reached.size(); ++index) {
    const Node &node = *reached[index];
    reached.insert_range(node.callees);
    total.sgprs = std::max(total.sgprs, node.own.sgprs);
    total.vgprs = std::max(total.vgprs, node.own.vgprs);
    total.agprs = std::max(total.agprs, node.own.agprs);
    total.promisedWaves = std::max(total.promisedWaves, node.own.promisedWaves);
    total.usesVcc |= node.own.usesVcc;
    total.hasDynamicStack |= node.own.hasDynamicStack || !node.depth;
    cyclicFrames += node.depth ? 0 : node.own.stackSize;
    deepest = std::max(deepest, node.depth.value_or(0));
  }

  const Chip &chip = target.getChip();
  auto getShare = [&](unsigned workgroup) {
    return getVectorShare(chip, llvm::divideCeil(workgroup, kWaveSize * kSimdsPerComputeUnit));
  };
  unsigned share = getShare(getKernel(kernel).getMaxWorkgroupSize());
  if (reached.contains(&anyFunction)) {
    // Code that is not here may use all that a function is allowed by default.
    unsigned allowed = getShare(kMaxWorkgroupSize);
    total.sgprs = kNumSgprs;
    total.usesVcc = total.hasDynamicStack = true;
    if (target.has(Feature::unified_register_file)) {
      LimitsAttr limits = getLimits(kernel);
      if (!limits || limits.getMinAgprs() != 0)
        total.agprs = std::max(total.agprs, kDefaultAgprs);
      allowed = std::min<unsigned>(
          allowed, llvm::alignDown(share - std::min(share, total.agprs), kAgprGranule));
    }
    total.vgprs = std::max(total.vgprs, allowed);
  }

  if (reached.size() > 1 && total.getTotalVgprs(target) > share)
    return emitError(kernel.getLoc())
           << "'" << kernel.getSymName() << "' and its callees need " << total.getTotalVgprs(target)
           << " vector registers, but its workgroup size allows " << share;
  if (deepest > kMaxFrameSize && !total.hasDynamicStack)
    return emitError(kernel.getLoc())
           << "'" << kernel.getSymName() << "' and its callees need " << deepest
           << " bytes of scratch memory for each lane, but can have " << kMaxFrameSize;
  total.stackSize = std::min<uint64_t>(cyclicFrames + deepest, kMaxFrameSize);
  return total;
}
