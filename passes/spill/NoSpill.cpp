#include "passes/spill/NoSpill.h"

using namespace mlir;
using namespace lathe::mach;

NoSpill::NoSpill(FuncOp func, const FlatCode &code, const Liveness &liveness, const Budget &budget,
                 unsigned bank, ArrayRef<Atom> constants)
    : func(func), code(code), liveness(liveness), budget(budget), bank(bank), constants(constants),
      scopes(findScopes(func, code.graph, kNoSpillAttrName)) {
  for (auto [index, scope] : llvm::enumerate(scopes)) {
    scopeOf.resize(code.graph.size(), kNoScope);
    llvm::BitVector &own = touched.emplace_back(code.getNumAtoms());
    for (unsigned node = 0; node < code.graph.size(); ++node) {
      if (!scope.covers(code.graph, node))
        continue;
      scopeOf[node] = index;
      for (unsigned step : code.getSteps(node)) {
        code.forEachRead(step, [&](Atom atom) { own.set(atom); });
        for (const FlatCode::Ref &def : code.getDefs(step))
          own.set(def.atom, def.atom + def.units);
      }
    }
  }
}

bool NoSpill::isCall(unsigned point) const {
  return point == writePoint(stepAt(point)) && code.getSteps()[stepAt(point)].isCall;
}

unsigned NoSpill::getRoom(unsigned point) const {
  if (!isCall(point))
    return budget.size(bank);
  unsigned room = budget.countPreserved(bank);
  for (const FlatCode::Ref &def : code.getDefs(stepAt(point)))
    room += def.bank == bank ? def.units : 0;
  return room;
}

bool NoSpill::isInBudget(Atom atom) const {
  return code[atom].pin < 0 || budget.contains(bank, code[atom].pin);
}

DenseSet<std::pair<unsigned, Atom>> NoSpill::findIdleAtoms(unsigned widestStep) const {
  DenseSet<std::pair<unsigned, Atom>> idle;
  for (auto [index, scope] : llvm::enumerate(scopes)) {
    if (!scope.isLoop())
      continue;
    Peak peak(
        code, liveness, scope, bank, [&](Atom atom) { return isInBudget(atom); },
        [&](unsigned point) { return getRoom(point); });
    // As for a whole function, the widest step's units are enough to spare for any layout.
    size_t left = peak.atoms.size() + widestStep;
    for (Atom atom : liveness.getLiveIn(scope.header))
      if (code[atom].bank == bank && code[atom].pin < 0 && !touched[index][atom] &&
          left > getRoom(peak.point)) {
        idle.insert({scope.header, atom});
        --left;
      }
  }
  return idle;
}

LogicalResult NoSpill::report(unsigned scope, unsigned firstPoint, unsigned units) const {
  auto counts = [&](Atom atom) {
    return isInBudget(atom) &&
           (isNeeded(scope, atom) || code[atom].pin >= 0 || !scopes[scope].isLoop()) &&
           constants[atom] == kNoAtom;
  };
  Peak peak(code, liveness, scopes[scope], bank, counts,
            [&](unsigned point) { return getRoom(point); });
  auto describe = [&](unsigned count) { return describeUnits(code.target, bank, count); };
  unsigned room = getRoom(peak.point), perRegister = code.target.getBanks()[bank].unitsPerRegister;
  InFlightDiagnostic error = scopes[scope].refuse("spills");
  if (peak.atoms.size() > room) {
    error << "it needs " << describe(peak.atoms.size()) << ", "
          << llvm::divideCeil(peak.atoms.size(), perRegister) - (room / perRegister)
          << " more than the " << room / perRegister
          << (isCall(peak.point) ? " that a call leaves it" : " that it may use");
  } else {
    error << "its values fill " << describe(peak.atoms.size()) << " of " << room / perRegister
          << ", but with its constants and the layout of its operands it is " << describe(units)
          << " short";
    peak.point = firstPoint;
    peak.atoms = liveness.findLiveAt(firstPoint, bank, counts);
  }
  if (auto waves = func->getAttrOfType<IntegerAttr>(kMinOccupancyAttrName))
    error << ", at an occupancy of " << waves.getValue().getLimitedValue();
  error.attachNote(code.getLoc(stepAt(peak.point))) << "registers run out here";
  noteLargestValues(error, code, peak.atoms);
  return error;
}

LogicalResult NoSpill::check(const Script &script, const Stores &stores) const {
  for (unsigned scope = 0; scope < scopes.size(); ++scope) {
    unsigned firstPoint = ~0U;
    DenseSet<unsigned> slots;
    auto note = [&](unsigned point, unsigned slot) {
      if (scopeOf[script.getNode(point)] != scope)
        return;
      firstPoint = std::min(firstPoint, point);
      slots.insert(slot);
    };
    for (const Stores::Store &store : stores.getStores())
      note(store.point, store.slot);
    for (const Group &group : script.groups)
      for (unsigned offset = 0; group.kind == Group::Reload && offset < group.size; ++offset)
        if (stores.isNeeded(group.first + offset) && !script.isRepeated(group, offset))
          note(group.point, script.homes[group.atom + offset]);
    if (!slots.empty())
      return report(scope, firstPoint, slots.size());
  }
  return success();
}
