// Section 4.4 of every guide, and CDNA3 10.2 for flat accesses.

#include "tools/lathe-sim/WaitCounters.h"

#include "tools/lathe-sim/Wave.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lathe::sim {

/// The largest value of each field means "do not wait".
constexpr unsigned ignoreVm = 63;
constexpr unsigned ignoreLgkm = 15;

static bool isOrderedVectorMemory(const Instruction &inst) {
  return inst.unit() == Unit::VectorMemory && !inst.has(Flat);
}

bool WaitCounters::isPending(const Ticket &ticket) const {
  bool pending = false;
  for (unsigned id = 0; id < NumQueues; ++id)
    pending |= ticket.positions[id] > queues[id].completed;
  return pending;
}

std::string WaitCounters::describeWait(const Ticket &ticket) const {
  std::string text = "s_waitcnt";
  for (unsigned id = 0; id < NumQueues; ++id) {
    if (ticket.positions[id] <= queues[id].completed)
      continue;
    bool isVm = id == OrderedVm || id == UnorderedVm;
    uint64_t later =
        id == OrderedVm || id == OrderedLgkm ? queues[id].issued - ticket.positions[id] : 0;
    text += formatv(" {0}({1})", isVm ? "vmcnt" : "lgkmcnt",
                    std::min<uint64_t>(later, (isVm ? ignoreVm : ignoreLgkm) - 1));
  }
  return text;
}

void WaitCounters::checkRegisters(const Wave &wave, const Instruction &inst) const {
  auto check = [&](RegisterRange range, bool isWrite) {
    for (unsigned number = range.first; number < range.end(); ++number) {
      const Ticket &load = loads[number];
      if (!isPending(load))
        continue;
      // These return in order, so the later one wins.
      if (isWrite && isOrderedVectorMemory(inst) && isOrderedVectorMemory(*load.origin))
        continue;
      wave.fail(Rule::MissingWait,
                formatv("{0} is {1} before its load was waited for: `{2}` at {3} needs {4}",
                        registerName(number), isWrite ? "overwritten" : "read", load.origin->text,
                        wave.group.object.describe(load.origin->address), describeWait(load)));
    }
  };
  for (RegisterRange range : inst.reads)
    check(range, /*isWrite=*/false);
  for (RegisterRange range : inst.writes)
    check(range, /*isWrite=*/true);
}

void WaitCounters::checkLdsWrites(const Wave &wave) const {
  for (const Ticket &write : ldsWrites)
    if (isPending(write))
      wave.fail(Rule::MissingWait,
                formatv("a write to LDS is outstanding at the barrier: `{0}` at {1} needs {2}",
                        write.origin->text, wave.group.object.describe(write.origin->address),
                        describeWait(write)));
}

void WaitCounters::issue(const Instruction &origin) {
  Ticket ticket{&origin, {}};
  auto join = [&](QueueId id) { ticket.positions[id] = ++queues[id].issued; };
  if (origin.unit() == Unit::Lds)
    join(OrderedLgkm);
  else if (isOrderedVectorMemory(origin))
    join(OrderedVm);
  else
    join(UnorderedLgkm);
  if (origin.has(Flat))
    join(UnorderedVm);

  for (RegisterRange range : origin.writes)
    std::fill_n(&loads[range.first], range.count, ticket);
  if (std::exchange(nextWritesLds, false)) {
    ticket.positions[UnorderedVm] = 0;
    ldsWrites[origin.has(Flat)] = ticket;
  }
}

void WaitCounters::wait(uint16_t immediate) {
  auto drain = [](Queue &ordered, Queue &unordered, unsigned count) {
    if (ordered.issued - ordered.completed > count)
      ordered.completed = ordered.issued - count;
    if (count == 0)
      unordered.completed = unordered.issued;
  };
  if (unsigned vm = (immediate & 15) | (immediate >> 14) << 4; vm != ignoreVm)
    drain(queues[OrderedVm], queues[UnorderedVm], vm);
  if (unsigned lgkm = immediate >> 8 & 15; lgkm != ignoreLgkm)
    drain(queues[OrderedLgkm], queues[UnorderedLgkm], lgkm);
}

} // namespace lathe::sim
