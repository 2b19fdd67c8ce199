// Puts each contract where the allocator looks for it.
//
// Needs and leaves stage `virtual`. No marker remains, so a contract changes no schedule.
//
// Passes replace instructions, and drop their attributes, but none replaces a `mach.br` before
// stage `linear`. Once edges are split, every loop has one on its way back.

#include "passes/contracts/GatherContracts.h"

#include "dialects/mach/InlineAsm.h"
#include "passes/contracts/Passes.h"
#include "passes/contracts/Scopes.h"
#include "passes/mach/Reshape.h"

namespace lathe::mach {
#define GEN_PASS_DEF_GATHERCONTRACTS
#include "passes/contracts/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

static std::optional<StringRef> getWords(Operation *op) {
  auto assembly = dyn_cast<InlineAsmOp>(op);
  return assembly ? getMarkerWords(assembly.getText()) : std::nullopt;
}

static bool hasContract(Operation *op) {
  auto has = [&](StringRef name) { return op->getDiscardableAttr(name) != nullptr; };
  return getWords(op) || (!op->getRawDictionaryAttrs().empty() &&
                          (has(kNoSpillAttrName) || has(kNoCopyAttrName) ||
                           has(kMinOccupancyAttrName) || has(kPinAttrName)));
}

namespace {

class Gatherer {
public:
  Gatherer(FuncOp func, const TargetInfo &target) : func(func), target(target), graph(func) {}
  LogicalResult run();

private:
  LogicalResult readMarker(InlineAsmOp marker, StringRef words, unsigned node);
  LogicalResult readPin(InlineAsmOp marker);
  LogicalResult readOccupancy(InlineAsmOp marker);
  unsigned findLoop(Operation *op, unsigned node) const;
  void cover(unsigned header, StringRef name, LocationAttr loc);

  FuncOp func;
  const TargetInfo &target;
  FlowGraph graph;
};

} // namespace

/// A region op may be a loop itself.
unsigned Gatherer::findLoop(Operation *op, unsigned node) const {
  for (unsigned inner = node + 1; op->getNumRegions() != 0 && graph[inner].joinOf != op; ++inner)
    if (graph.isHeader(inner) && graph[inner].first->getParentOp() == op &&
        !cast<MaskedRegionOpInterface>(op).isConditional())
      return inner;
  return graph[node].loop;
}

void Gatherer::cover(unsigned header, StringRef name, LocationAttr loc) {
  Operation *holder = func;
  if (header != FlowGraph::kNone)
    for (unsigned from : graph[header].predecessors[LaneEdges])
      if (graph[from].loop == header)
        holder = graph[from].last;
  if (!holder->getDiscardableAttr(name))
    holder->setDiscardableAttr(name, loc);
}

LogicalResult Gatherer::readPin(InlineAsmOp marker) {
  if (marker->getNumResults() != 1 || marker->getNumOperands() != 1 ||
      !haveSameShape(marker->getOperand(0).getType(), marker->getResult(0).getType()))
    return emitError(marker.getLoc(), "a pin needs one operand, which is both read and written");
  RegType type = getRegType(marker->getResult(0));
  unsigned bank = target.getBank(type);
  int first = type.isAssigned() ? type.getFirst() : marker.getResultPlace(0).fixed;
  if (first < 0 && target.getBanks()[bank].kind != BankInfo::Kind::Flag)
    return emitError(marker.getLoc(), "a pin must name its registers");
  RegType pinned = target.getType(bank, type.getUnits(), std::max(first, 0));
  if (target.getBanks()[bank].kind == BankInfo::Kind::Flag || target.isReserved(pinned))
    return emitError(marker.getLoc())
           << "cannot pin a value to " << target.getRegisterName(pinned) << ", which is reserved";
  OpBuilder builder(marker);
  auto copy = ParallelCopyOp::create(builder, marker.getLoc(), type, marker->getOperands());
  copy->setDiscardableAttr(kPinAttrName, TypeAttr::get(pinned));
  marker->replaceAllUsesWith(copy);
  return success();
}

LogicalResult Gatherer::readOccupancy(InlineAsmOp marker) {
  std::optional<int64_t> waves =
      marker->getNumOperands() == 1 ? matchImm(marker->getOperand(0)) : std::nullopt;
  if (!waves || *waves < 1)
    return emitError(marker.getLoc(), "an occupancy must be a positive number of waves");
  if (auto other = func->getAttrOfType<IntegerAttr>(kMinOccupancyAttrName))
    waves = std::max<int64_t>(*waves, other.getValue().getLimitedValue(INT64_MAX));
  func->setDiscardableAttr(kMinOccupancyAttrName, Builder(func).getI64IntegerAttr(*waves));
  return success();
}

LogicalResult Gatherer::readMarker(InlineAsmOp marker, StringRef words, unsigned node) {
  if (words == "pin")
    return readPin(marker);
  if (words == "min_occupancy function" && marker->getNumResults() == 0)
    return readOccupancy(marker);
  auto [contract, scope] = words.split(' ');
  if ((contract != "no_spill" && contract != "no_copy") ||
      (scope != "loop" && scope != "function") || marker->getNumResults() != 0)
    return emitError(marker.getLoc()) << "unknown contract '" << words << "'";
  StringRef name = contract == "no_spill" ? kNoSpillAttrName : kNoCopyAttrName;
  if (scope == "loop")
    cover(graph[node].loop, name, marker.getLoc());
  else
    func->setDiscardableAttr(name, UnitAttr::get(func.getContext()));
  return success();
}

LogicalResult Gatherer::run() {
  // The graph names ops, so none is erased until the end.
  SmallVector<Operation *> markers;
  for (auto [index, node] : llvm::enumerate(graph.getNodes()))
    for (Operation &op : node.getOps()) {
      for (StringRef name : {kNoSpillAttrName, kNoCopyAttrName})
        if (Attribute value = op.removeDiscardableAttr(name))
          cover(findLoop(&op, index), name,
                isa<LocationAttr>(value) ? cast<LocationAttr>(value) : LocationAttr(op.getLoc()));
      if (std::optional<StringRef> words = getWords(&op)) {
        if (failed(readMarker(cast<InlineAsmOp>(op), *words, index)))
          return failure();
        markers.push_back(&op);
      }
    }
  for (Operation *marker : markers)
    marker->erase();
  return success();
}

LogicalResult mach::gatherContracts(FuncOp func, const TargetInfo &target) {
  bool isFound = hasContract(func);
  walkOps(func.getBody(), [&](Operation *op) { isFound |= hasContract(op); });
  if (!isFound) {
    func->removeDiscardableAttr(kHasContractsAttrName);
    return success();
  }
  func->setDiscardableAttr(kHasContractsAttrName, UnitAttr::get(func.getContext()));
  splitEdges(func);
  return Gatherer(func, target).run();
}

namespace {
struct GatherContractsPass : lathe::mach::impl::GatherContractsBase<GatherContractsPass> {
  using Base::Base;

  void runOnOperation() override {
    FuncOp func = getOperation();
    if (!search && !func->getDiscardableAttr(kHasContractsAttrName))
      return markAllAnalysesPreserved();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)) ||
        failed(gatherContracts(func, *target)))
      signalPassFailure();
  }
};
} // namespace
