// Tracks which memory operations of a wave `s_waitcnt` has proved complete.
//
// The simulator performs each access at once; this is what notices a missing wait. `counter(n)`
// leaves at most n operations outstanding. That proves an operation complete only if n is 0, or if
// it completes in order with n later ones.

#ifndef LATHE_TOOLS_LATHE_SIM_WAITCOUNTERS_H
#define LATHE_TOOLS_LATHE_SIM_WAITCOUNTERS_H

#include "tools/lathe-sim/Instruction.h"

namespace lathe::sim {

class WaitCounters {
public:
  /// Fails if `inst` touches the destination of a load that may still be under way.
  void checkRegisters(const Wave &wave, const Instruction &inst) const;
  /// Fails if a write to LDS may still be under way.
  void checkLdsWrites(const Wave &wave) const;

  /// Records a memory instruction. `origin` is what messages will name.
  void issue(const Instruction &origin);
  /// Marks the next instruction to be issued as one that writes LDS.
  void expectLdsWrite() { nextWritesLds = true; }
  /// Applies the operand of `s_waitcnt`.
  void wait(uint16_t immediate);

  /// How many of the wave's ordered vector memory instructions were issued, and are complete.
  uint64_t numVmIssued() const { return queues[OrderedVm].issued; }
  uint64_t numVmCompleted() const { return queues[OrderedVm].completed; }

private:
  /// A `flat_` instruction joins both unordered queues.
  enum QueueId : uint8_t { OrderedVm, UnorderedVm, OrderedLgkm, UnorderedLgkm, NumQueues };

  struct Queue {
    uint64_t issued = 0;
    uint64_t completed = 0;
  };

  struct Ticket {
    const Instruction *origin = nullptr;
    std::array<uint64_t, NumQueues> positions{};
  };

  bool isPending(const Ticket &ticket) const;
  std::string describeWait(const Ticket &ticket) const;

  std::array<Queue, NumQueues> queues;
  std::array<Ticket, reg::end> loads;
  /// The last write to LDS by a `ds_` instruction, and by a `flat_` one.
  std::array<Ticket, 2> ldsWrites;
  bool nextWritesLds = false;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_WAITCOUNTERS_H
