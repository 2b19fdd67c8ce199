#include "tools/lathe-sim/Hazards.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lathe::sim {

/// How much of a run of memory instructions is checked. LLVM looks no further back than this, so
/// its output breaks the rule in longer runs.
constexpr unsigned replayLookBack = 5;

std::string HazardChecker::describe(const Instruction &inst) const {
  return "`" + inst.text + "` at " + object.describe(inst.address);
}

void HazardChecker::checkWaitStates(const Wave &wave, const Instruction &inst, History &history) {
  if (inst.number >= cleared.size())
    cleared.resize(inst.number + 1);
  Window &window = history.window, &known = cleared[inst.number];
  Generation generation = object.chip->generation;
  auto refuse = [&](std::optional<Hazard> hazard, unsigned passed) {
    if (hazard)
      wave.fail(Rule::Hazard,
                formatv("{0}: needs {1} wait states after {2}, and has {3}", hazard->rule,
                        hazard->waitStates, describe(*window[passed]), passed));
  };
  for (unsigned passed = 0; passed < maxWaitStates; ++passed) {
    const Instruction *first = window[passed];
    if (!first || first == known[passed])
      continue;
    refuse(findHazard(generation, *first, inst, passed), passed);
    known[passed] = first;
  }
  if (inst.unit() >= Unit::VectorMemory && window[0] && window[1])
    refuse(findHazard(generation, *window[1], *window[0], inst), 1);

  unsigned elapsed = inst.has(Idles) ? (inst.immediate & 15) + 1 : 1;
  std::copy_backward(window.begin(), window.end() - elapsed, window.end());
  std::fill_n(window.begin(), elapsed, nullptr);
  if (!inst.has(Idles))
    window[0] = &inst;
}

static bool isScalarAtomic(const Instruction &inst) {
  return inst.unit() == Unit::ScalarMemory && inst.opcode->access.kind == Access::Atomic;
}

/// CDNA3 8.2.1.1 has the rules for scalar instructions. llc keeps to them for vector ones too.
void HazardChecker::checkReplay(const Wave &wave, const Instruction &inst,
                                const Window &window) const {
  if (inst.unit() != Unit::ScalarMemory && inst.unit() != Unit::VectorMemory)
    return;
  SmallVector<RegisterRange, 16> reads(inst.reads.begin(), inst.reads.end()), writes;
  const Instruction *start = nullptr;
  for (const Instruction *earlier : ArrayRef(window).take_front(replayLookBack)) {
    if (!earlier || earlier->unit() != inst.unit())
      break;
    start = earlier;
    reads.append(earlier->reads);
    writes.append(earlier->writes);
  }
  if (!start)
    return;

  auto fail = [&](StringRef what) {
    wave.fail(Rule::Hazard,
              formatv("XNACK may replay the run of memory instructions from {0}, in which {1}",
                      describe(*start), what));
  };
  if (isScalarAtomic(inst) || isScalarAtomic(*window[0]))
    fail("a scalar atomic is not alone");
  if (writes.empty())
    return;
  if (inst.opcode->access.writes())
    fail("a store follows a load");
  writes.append(inst.writes);
  for (RegisterRange written : writes)
    if (any_of(reads, [&](RegisterRange read) { return read.overlaps(written); }))
      fail("a register is both read and written");
}

void HazardChecker::checkVccz(const Wave &wave, const Instruction &inst, History &history) const {
  if (inst.has(TestsVccz) && history.halfVccWrite)
    wave.fail(Rule::Hazard, "vccz is stale after " + describe(*history.halfVccWrite) +
                                ", which writes half of vcc");
  for (RegisterRange range : inst.writes)
    if (range.overlaps({reg::vcc, 2}))
      history.halfVccWrite = range.count == 1 ? &inst : nullptr;
}

void HazardChecker::check(const Wave &wave, const Instruction &inst) {
  History &history = histories[wave.index];
  if (object.allowsReplay)
    checkReplay(wave, inst, history.window);
  checkVccz(wave, inst, history);
  checkWaitStates(wave, inst, history);
}

} // namespace lathe::sim
