#include "passes/spill/Evictor.h"

using namespace mlir;
using namespace lathe::mach;

Evictor::Evictor(const SpillProblem &problem, bool onlyConstants, Bans &bans)
    : code(problem.code), liveness(problem.liveness), budget(problem.budget),
      dominators(problem.dominators), nextUses(problem.nextUses), noSpill(problem.noSpill),
      bank(problem.bank), earlyUnits(problem.earlyUnits), onlyConstants(onlyConstants), bans(bans),
      packer(code, budget), script(code, bank, problem.constants),
      cells(code.getNumAtoms(), kNoCell), indices(cells.size()), arrivalIndices(cells.size()),
      readAt(cells.size()), leftAt(cells.size()), changedIn(cells.size()),
      hasDeparted(cells.size()) {}

void Evictor::put(Atom atom, Cell cell) {
  if (std::exchange(cells[atom], cell) != kNoCell)
    return;
  std::vector<Atom> &list = code[atom].pin >= 0 ? pinned : residents;
  indices[atom] = list.size();
  list.push_back(atom);
}

void Evictor::remove(Atom atom) {
  if (std::exchange(cells[atom], kNoCell) == kNoCell)
    return;
  std::vector<Atom> &list = code[atom].pin >= 0 ? pinned : residents;
  indices[list.back()] = indices[atom];
  list[indices[atom]] = list.back();
  list.pop_back();
}

unsigned Evictor::getCapacity() const {
  unsigned taken =
      llvm::count_if(pinned, [&](Atom atom) { return budget.contains(bank, code[atom].pin); });
  return budget.size(bank) - std::min(taken, budget.size(bank));
}

void Evictor::depart(Atom atom, unsigned point, Cell cell) {
  changed = true;
  hasDeparted.set(atom);
  if (script.homes[atom] == atom && script.constants[atom] == kNoAtom)
    script.departures.push_back({atom, point, cell});
}

/// The highest goes first. What needs no store is cheaper to lose.
uint64_t Evictor::getScore(Atom atom) const {
  uint64_t distance = nextUses.getDistance(atom);
  if (script.constants[atom] != kNoAtom)
    return (6 * distance) + (onlyConstants || noSpill.covers(node) ? uint64_t(1) << 60 : 0);
  return (hasDeparted[atom] ? 3 : 2) * distance;
}

Atom Evictor::findVictim(function_ref<bool(Atom)> isEligible) const {
  std::pair<uint64_t, Atom> best = {0, kNoAtom};
  for (Atom atom : residents)
    if (std::pair rank(getScore(atom), atom);
        (best.second == kNoAtom || rank > best) && isEligible(atom))
      best = rank;
  return best.second;
}

SmallVector<Atom, 4> Evictor::getCompanions(Atom atom) const {
  unsigned units = getRegType(code[atom].value).getUnits();
  unsigned granule =
      script.constants[atom] == atom ? units : code.target.getBanks()[bank].spillGranule;
  unsigned start = llvm::alignDown(code[atom].offset, granule);
  Atom first = atom - code[atom].offset;
  return llvm::filter_to_vector<4>(
      llvm::seq(first + start, first + std::min(start + granule, units)), [&](Atom other) {
        return cells[other] != kNoCell && (readAt[other] == step) == (readAt[atom] == step);
      });
}

void Evictor::evict(Atom atom) {
  depart(atom, readPoint(step), cells[atom]);
  changedIn[atom] = node;
  if (readAt[atom] == step)
    leftAt[atom] = step;
  else
    remove(atom);
}

void Evictor::evictDownTo(unsigned count) {
  while (residents.size() > count) {
    Atom victim = findVictim([&](Atom atom) { return readAt[atom] != step; });
    if (victim == kNoAtom)
      return;
    for (Atom atom : getCompanions(victim))
      evict(atom);
  }
}

void Evictor::reload(ArrayRef<Atom> atoms) {
  unsigned missing = llvm::count_if(atoms, [&](Atom atom) { return isInSlot(atom); });
  evictDownTo(getCapacity() - std::min(missing, getCapacity()));
  for (Atom atom : atoms)
    if (isInSlot(atom)) {
      put(atom, script.addReload(atom, readPoint(step)));
      changedIn[atom] = node;
    }
}

SmallVector<Atom, 4> Evictor::findMissing(unsigned later) const {
  SmallVector<Atom, 4> missing;
  for (const Ref &use : code.getUses(later)) {
    if (use.bank != bank || use.parameter != kNoAtom)
      continue;
    for (Atom atom : use.atoms()) {
      while (code[atom].step >= step && code[atom].source != kNoAtom)
        atom = code[atom].source;
      if (code[atom].step < step && code[atom].pin < 0 && isInSlot(atom) && readAt[atom] != step &&
          script.constants[atom] == kNoAtom && !llvm::is_contained(missing, atom))
        missing.push_back(atom);
    }
  }
  return missing;
}

/// Reloads come in batches, each when half of the one before is used up, so that they share the
/// time that memory takes. They displace only what is needed much later.
void Evictor::reloadEarly() {
  constexpr unsigned kLongestLead = 96;
  while (!earlyReads.empty() && earlyReads.front() <= step)
    earlyReads.pop_front();
  if (earlyUnits == 0 || 2 * earlyReads.size() > earlyUnits)
    return;
  unsigned end = std::min(step + kLongestLead, code.getLastStep(node));
  for (horizon = std::max(horizon, step + 1); horizon <= end; ++horizon) {
    if (code.getSteps()[horizon].isCall)
      return;
    SmallVector<Atom, 4> missing = findMissing(horizon);
    if (missing.empty() || missing.size() > earlyUnits)
      continue;
    if (earlyReads.size() + missing.size() > earlyUnits)
      return;
    while (residents.size() + missing.size() > getCapacity()) {
      Atom victim = findVictim([&](Atom atom) {
        return readAt[atom] != step && nextUses.getDistance(atom) > 2 * uint64_t(kLongestLead);
      });
      if (victim == kNoAtom)
        return;
      for (Atom atom : getCompanions(victim))
        evict(atom);
    }
    for (Atom atom : missing) {
      put(atom, script.addReload(atom, readPoint(step)));
      changedIn[atom] = node;
      earlyReads.push_back(horizon);
    }
  }
}

std::optional<unsigned> Evictor::pack(unsigned enough) {
  auto through = llvm::filter_to_vector(pinned, [&](Atom atom) { return outlives(atom); });
  return packer.pack(
      bank, windows, code.getSteps()[step].isCall, through,
      [&](Atom atom) { return outlives(atom); }, enough);
}

LogicalResult Evictor::reportTooWide() {
  // The assigner can say which pin is in the way.
  if (!pinned.empty() || llvm::all_of(windows, [](const Window &w) { return w.fixed >= 0; }))
    return success();
  unsigned read = 0;
  unsigned written = 0;
  for (const Window &window : windows) {
    read += window.in != kNoAtom ? window.units : 0;
    written += window.out != kNoAtom ? window.units : 0;
  }
  Operation *op = code.getSteps()[step].op;
  const BankInfo &info = code.target.getBanks()[bank];
  auto inRegisters = [&](unsigned units) { return llvm::divideCeil(units, info.unitsPerRegister); };
  return emitError(op->getLoc()) << "'" << op->getName() << "' does not fit in the budget of "
                                 << budget.getRegisters(bank) << " '" << info.name
                                 << "' registers: it reads " << inRegisters(read) << " and writes "
                                 << inRegisters(written);
}

LogicalResult Evictor::makeRoomForResults() {
  auto countThrough = [&] {
    return residents.size() -
           llvm::count_if(operands, [&](Atom a) { return cells[a] != kNoCell && !outlives(a); });
  };
  unsigned worst = countThrough();
  for (const Window &window : windows)
    worst += window.units;
  if (worst <= getCapacity() && !code.getSteps()[step].isCall)
    return success();

  std::optional<unsigned> room = pack(countThrough());
  SmallVector<Atom, 8> useless;
  while (room && countThrough() > *room) {
    Atom victim = findVictim([&](Atom atom) {
      return readAt[atom] != step || (outlives(atom) && !llvm::is_contained(useless, atom));
    });
    if (victim == kNoAtom)
      break;
    SmallVector<Atom, 4> group = getCompanions(victim);
    if (readAt[victim] == step) {
      // An operand that leaves helps only if a result can take its place.
      llvm::erase_if(group, [&](Atom atom) { return !outlives(atom); });
      for (Atom atom : group)
        leftAt[atom] = step;
      std::optional<unsigned> then = pack();
      if (!then || *then + group.size() <= *room) {
        for (Atom atom : group)
          leftAt[atom] = 0;
        useless.append(group);
        continue;
      }
      room = then;
    }
    for (Atom atom : group)
      evict(atom);
  }
  if (room && countThrough() <= *room)
    return success();

  evictDownTo(0);
  for (Atom atom : operands)
    if (cells[atom] != kNoCell && outlives(atom))
      evict(atom);
  return pack() ? success() : reportTooWide();
}

/// For fixed operands that outnumber the budget: the reloads are pinned, and last for this step.
void Evictor::reloadInPlace(const Ref &use, int fixed) {
  SmallVector<Cell, 4> parts;
  for (auto [offset, atom] : llvm::enumerate(use.atoms()))
    parts.push_back(isInSlot(atom) ? script.addReload(atom, readPoint(step), fixed + int(offset))
                                   : getCell(atom));
  script.reads.push_back({&code.getSteps()[step].op->getOpOperand(use.index), use.atom,
                          script.gather(use.atom, parts, readPoint(step), fixed)});
}

/// An operand that is in pieces is gathered, together with those that overlap it, and the pieces
/// end there: an atom never has two cells.
void Evictor::readOperands(ArrayRef<const Ref *> uses) {
  auto getCells = [&](Atom first, Atom end) {
    return llvm::map_to_vector<8>(llvm::seq(first, end), [&](Atom atom) { return getCell(atom); });
  };
  auto findTuple = [&](const Ref *use) {
    return script.findTuple(use->atom, getCells(use->atom, use->atom + use->units));
  };
  while (!uses.empty()) {
    Atom first = uses.front()->atom;
    Atom end = first + 1;
    ArrayRef<const Ref *> overlapping = uses.take_while([&](const Ref *use) {
      bool overlaps = use->atom < end;
      end = overlaps ? std::max<Atom>(end, use->atom + use->units) : end;
      return overlaps;
    });
    uses = uses.drop_front(overlapping.size());
    if (llvm::any_of(overlapping, [&](const Ref *use) { return findTuple(use) == kNoCell; })) {
      Cell tuple = script.gather(first, getCells(first, end), readPoint(step));
      for (Atom atom : llvm::seq(first, end))
        if (cells[atom] != kNoCell) {
          cells[atom] = tuple + (atom - first);
          changedIn[atom] = node;
        }
    }
    for (const Ref *use : overlapping)
      script.reads.push_back(
          {&code.getSteps()[step].op->getOpOperand(use->index), use->atom, findTuple(use)});
  }
}

void Evictor::finishStep() {
  // Arguments stay for their edge.
  if (isa<BranchOp, YieldOp>(code.getSteps()[step].op))
    return;
  code.forEachRead(step, [&](Atom atom) {
    if (code[atom].bank == bank && !outlives(atom))
      remove(atom);
  });
}

LogicalResult Evictor::visitOperation() {
  if (!code.touchesBank(step, bank) && !code.getSteps()[step].isCall)
    return success();
  collectWindows(code, step, windows);
  llvm::erase_if(windows, [&](const Window &window) { return window.bank != bank; });
  if (windows.empty() && !code.getSteps()[step].isCall)
    return success();

  SmallVector<const Ref *, 8> uses;
  for (const Ref &use : code.getUses(step))
    if (use.bank == bank && use.parameter == kNoAtom &&
        llvm::any_of(use.atoms(), [&](Atom atom) { return !code[atom].isUndefined; }))
      uses.push_back(&use);
  llvm::sort(uses, [](auto *a, auto *b) { return std::pair(a->atom, a) < std::pair(b->atom, b); });
  auto findOperands = [&] {
    for (Atom atom : operands)
      readAt[atom] = 0;
    operands.clear();
    for (const Ref *use : uses)
      for (Atom atom : use->atoms())
        if (code.needsUnit(atom) && code[atom].pin < 0 && std::exchange(readAt[atom], step) != step)
          operands.push_back(atom);
  };
  findOperands();

  auto getFixed = [&](const Ref *use) {
    return use->tiedTo >= 0 ? std::max(use->fixed, code.getDefs(step)[use->tiedTo].fixed)
                            : use->fixed;
  };
  SmallVector<const Ref *, 8> inPlace;
  if (operands.size() > getCapacity()) {
    auto isFixed = [&](const Ref *use) { return getFixed(use) >= 0 && code[use->atom].pin < 0; };
    llvm::copy_if(uses, std::back_inserter(inPlace), isFixed);
    llvm::erase_if(uses, isFixed);
    findOperands();
    evictDownTo(0);
  }

  reload(operands);
  if (inPlace.empty())
    reloadEarly();
  if (failed(makeRoomForResults()))
    return failure();
  readOperands(uses);
  for (const Ref *use : inPlace)
    reloadInPlace(*use, getFixed(use));

  finishStep();
  for (const Ref &def : code.getDefs(step))
    for (Atom atom : def.atoms())
      if (def.bank == bank && code.needsUnit(atom))
        put(atom, atom);
  return success();
}

/// A pack reloads nothing, unless it is pinned. A part that is in a slot stays there.
void Evictor::visitPack(const Ref &tuple) {
  auto parts = llvm::filter_to_vector<16>(
      tuple.atoms(), [&](Atom atom) { return code[atom].isNeeded && !code[atom].isUndefined; });
  bool isPinned = code[tuple.atom].pin >= 0;
  if (isPinned) {
    SmallVector<Atom, 16> sources;
    for (Atom part : parts)
      if (Atom source = code[part].source; std::exchange(readAt[source], step) != step &&
                                           code.needsUnit(source) && code[source].pin < 0)
        sources.push_back(source);
    // Sources that outnumber the budget are reloaded in place.
    if (sources.size() <= getCapacity())
      reload(sources);
  }

  SmallVector<Cell, 2> inputs(tuple.units, kNoCell);
  for (Atom part : parts) {
    Atom source = code[part].source;
    inputs[part - tuple.atom] = isPinned && isInSlot(source)
                                    ? script.addReload(source, readPoint(step), code[part].pin)
                                    : getCell(source);
  }
  auto leaveInSlot = [&](Atom part) {
    Atom source = code[part].source;
    if (Cell cell = std::exchange(inputs[part - tuple.atom], kNoCell); cell != kNoCell)
      depart(source, readPoint(step), cell);
    script.homes[part] = script.homes[source];
    hasDeparted.set(part);
    remove(part);
  };
  collectWindows(code, step, windows);
  bool fits = isPinned || (pinned.empty() && 2 * tuple.units <= budget.size(bank)) || pack();
  finishStep();
  for (Atom part : parts) {
    if (inputs[part - tuple.atom] == kNoCell || (!fits && !code[code[part].source].isReserved))
      leaveInSlot(part);
    else if (code.needsUnit(part))
      put(part, part);
  }

  auto isPart = [&](Atom atom) { return atom - tuple.atom < tuple.units; };
  while (residents.size() > getCapacity()) {
    Atom victim =
        findVictim([&](Atom atom) { return !isPart(atom) || !code[code[atom].source].isReserved; });
    if (victim == kNoAtom)
      break;
    for (Atom atom : getCompanions(victim)) {
      if (!isPart(atom)) {
        evict(atom);
        remove(atom);
      } else if (!code[code[atom].source].isReserved) {
        leaveInSlot(atom);
      }
    }
  }
  script.addGroup(Group::Gather, tuple.atom, tuple.units, readPoint(step), /*isOriginal=*/true)
      .inputs = std::move(inputs);
}

LogicalResult Evictor::run() {
  for (node = 0; node < code.graph.size() && !hasGivenUp(); ++node) {
    enter(node);
    for (step = code.getFirstStep(node) + 1; step <= code.getLastStep(node) && !hasGivenUp();
         ++step) {
      nextUses.pass(step);
      ArrayRef<Ref> defs = code.getDefs(step);
      if (!code.getSteps()[step].isPack) {
        if (failed(visitOperation()))
          return failure();
      } else if (!defs.empty() && defs.front().bank == bank) {
        visitPack(defs.front());
      }
    }
    Script::State &exit = script.exits[node];
    exit.reserve(residents.size() + pinned.size());
    for (std::vector<Atom> *list : {&residents, &pinned}) {
      for (Atom atom : *list)
        exit.emplace_back(atom, std::exchange(cells[atom], kNoCell));
      list->clear();
    }
    if (!llvm::is_sorted(exit))
      llvm::sort(exit);
  }
  for (node = 1; node < code.graph.size() && !hasGivenUp(); ++node)
    for (unsigned position = 0; position < script.getPredecessors(node).size(); ++position)
      connect(node, position);
  return success();
}
