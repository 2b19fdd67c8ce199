// Moves data between the registers of one lane and memory, once the address is known. Lanes take
// their turn from the lowest up, and the address of a lane that is off is never looked at.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_TRANSFER_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_TRANSFER_H

#include "tools/lathe-sim/Wave.h"

#include <optional>

namespace lathe::sim {

class Transfer {
public:
  Transfer(Wave &wave, const Instruction &inst);

  unsigned size() const { return access.bytes; }
  /// The part of a load or store that concerns one of its words.
  Transfer word(unsigned index) const;
  /// The access at the second address of an LDS instruction that has two.
  Transfer secondOfPair() const;

  /// `memory` is outside LDS.
  void run(unsigned lane, Bytes memory) const { move(lane, memory, /*isLds=*/false); }
  void runInLds(unsigned lane, uint32_t address) const;
  /// Beyond the range of a buffer, loads give zero and stores are dropped.
  void runOutOfRange(unsigned lane) const;

private:
  void move(unsigned lane, Bytes memory, bool isLds) const;
  void load(unsigned lane, Bytes memory) const;
  void loadToLds(unsigned lane, Bytes memory) const;
  void store(unsigned lane, Bytes memory) const;
  void update(unsigned lane, Bytes memory, bool isLds) const;

  Wave &wave;
  const Instruction &inst;
  Access access;
  /// The first registers of the operands that the instruction has.
  unsigned result = 0, data = 0;
  std::optional<unsigned> second;
  unsigned firstWord = 0;
};

/// The sum of the scalar base, the lane's address and the instruction's offset.
inline uint64_t addressOf(Wave &wave, const Instruction &inst, unsigned lane) {
  return wave.read(inst.sources[BaseSlot]) + wave.read(inst.sources[AddressSlot], lane) +
         inst.offsets[0];
}

/// Writes one half of a register as a d16 load does.
void loadHalf(Wave &wave, unsigned number, unsigned lane, bool isHigh, uint16_t value,
              uint16_t undefined = 0);

/// Warns if any of the `bits` of a register that goes to global memory is undefined.
void checkStoredValue(const Wave &wave, unsigned number, unsigned lane, uint32_t bits = ~0U);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_TRANSFER_H
