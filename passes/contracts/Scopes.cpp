#include "passes/contracts/Scopes.h"

#include "passes/mach/Reshape.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

InFlightDiagnostic Scope::refuse(StringRef what) const {
  InFlightDiagnostic error = emitError(loc)
                             << "cannot keep this " << (isLoop() ? "loop" : "function")
                             << " free of " << what << ": ";
  if (standsIn)
    error.attachNote(loc) << "this contract is in no loop, so it covers the function; if its loop "
                             "was unrolled, forbid that";
  return error;
}

SmallVector<Scope, 0> mach::findScopes(FuncOp func, const FlowGraph &graph, StringRef name) {
  if (Attribute own = func->getDiscardableAttr(name)) {
    auto loop = dyn_cast<LocationAttr>(own);
    return {{FlowGraph::kNone, loop ? Location(loop) : func.getLoc(), loop != nullptr}};
  }
  SmallVector<Scope, 0> all;
  for (const FlowGraph::Node &node : graph.getNodes())
    if (Attribute value = node.loopDepth == 0 ? nullptr : node.last->getDiscardableAttr(name))
      all.push_back({node.loop, isa<LocationAttr>(value) ? Location(cast<LocationAttr>(value))
                                                         : node.last->getLoc()});
  auto getRank = [&](const Scope &scope) { return graph[scope.header].rank; };
  llvm::sort(all, [&](const Scope &a, const Scope &b) { return getRank(a) < getRank(b); });
  SmallVector<Scope, 0> outermost;
  for (const Scope &scope : all)
    if (outermost.empty() || !outermost.back().covers(graph, scope.header))
      outermost.push_back(scope);
  return outermost;
}

std::string mach::describeUnits(const TargetInfo &target, unsigned bank, unsigned units) {
  const BankInfo &info = target.getBanks()[bank];
  unsigned count = llvm::divideCeil(units, info.unitsPerRegister);
  return (Twine(count) + " '" + info.name + (count == 1 ? "' register" : "' registers")).str();
}

Peak::Peak(const FlatCode &code, const Liveness &liveness, const Scope &scope, unsigned bank,
           AtomFilter counts, function_ref<unsigned(unsigned)> getRoom) {
  Profile live = liveness.getProfile(bank, counts);
  int highest = INT_MIN;
  for (unsigned at : llvm::seq(readPoint(code.getSteps().size()))) {
    if (!scope.covers(code.graph, code.getSteps()[stepAt(at)].node))
      continue;
    if (int excess = live[at] - static_cast<int>(getRoom ? getRoom(at) : 0); excess > highest) {
      highest = excess;
      point = at;
    }
  }
  atoms = liveness.findLiveAt(point, bank, counts);
}

/// A parameter seldom has a line of its own, so it takes that of the last value that it is given.
static Location findOrigin(Value value) {
  constexpr unsigned kLongestChain = 16;
  for (unsigned link = 0; link < kLongestChain; ++link) {
    Operation *op = value.getDefiningOp();
    if (op && isa<ExtractOp, ReloadOp, SpillOp>(op)) {
      value = op->getOperand(0);
      continue;
    }
    if (op ? op->getNumRegions() == 0 : value.getParentBlock()->isEntryBlock())
      break;
    SmallVector<OpOperand *, 2> incoming = getIncoming(value);
    llvm::erase_if(incoming, [&](OpOperand *operand) { return operand->get() == value; });
    if (incoming.empty())
      break;
    auto isComputed = [](OpOperand *operand) {
      Operation *maker = operand->get().getDefiningOp();
      return !maker || llvm::any_of(maker->getOperandTypes(), llvm::IsaPred<RegType>);
    };
    OpOperand **computed = llvm::find_if(incoming, isComputed);
    value = (computed == incoming.end() ? incoming.front() : *computed)->get();
  }
  return value.getLoc();
}

void mach::noteLargestValues(InFlightDiagnostic &error, const FlatCode &code,
                             ArrayRef<Atom> atoms) {
  constexpr size_t kMostNotes = 5;
  struct Holder {
    unsigned units = 0, values = 0;
  };
  llvm::MapVector<std::pair<Location, unsigned>, Holder> holders;
  Value last;
  for (Atom atom : atoms) {
    Holder &holder = holders[{findOrigin(code[atom].value), code[atom].bank}];
    ++holder.units;
    holder.values += std::exchange(last, code[atom].value) != code[atom].value ? 1 : 0;
  }
  auto sorted = llvm::to_vector(llvm::make_pointer_range(holders));
  llvm::sort(sorted, [](auto *a, auto *b) {
    return std::pair(b->second.units, a) < std::pair(a->second.units, b);
  });
  for (const auto &[place, holder] :
       llvm::make_pointee_range(ArrayRef(sorted).take_front(kMostNotes))) {
    Diagnostic &note = error.attachNote(place.first) << "live there: ";
    note << describeUnits(code.target, place.second, holder.units) << " for ";
    if (holder.values == 1)
      note << "this value";
    else
      note << holder.values << " values made here";
  }
}
