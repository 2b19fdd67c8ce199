// Which bits of the registers of a wave hold garbage, or something computed from it.

#ifndef LATHE_TOOLS_LATHE_SIM_UNDEFINEDBITS_H
#define LATHE_TOOLS_LATHE_SIM_UNDEFINEDBITS_H

#include "tools/lathe-sim/Instruction.h"

namespace lathe::sim {

class UndefinedBits {
public:
  /// Makes all scalar registers undefined, and the given numbers of the others.
  void reset(unsigned vgprs, unsigned agprs) {
    scalars.fill(~0U);
    scalars[reg::scc] = 1;
    lanes.fill(~0ULL);
    for (unsigned index = 0; index < vgprs; ++index)
      vectors[index].fill(~0U);
    for (unsigned index = 0; index < agprs; ++index)
      vectors[reg::firstAgpr - reg::firstVgpr + index].fill(~0U);
  }

  uint32_t get(unsigned number, unsigned lane) const {
    if (number < reg::firstVgpr)
      return scalars[number];
    number -= reg::firstVgpr;
    return lanes[number] >> lane & 1 ? vectors[number][lane] : 0;
  }

  void set(unsigned number, unsigned lane, uint32_t bits) {
    if (number < reg::firstVgpr) {
      scalars[number] = bits;
    } else if (number -= reg::firstVgpr; bits) {
      lanes[number] |= 1ULL << lane;
      vectors[number][lane] = bits;
    } else {
      lanes[number] &= ~(1ULL << lane);
    }
  }

  /// The lanes in which any of the registers has an undefined bit: all or none, for scalar ones.
  uint64_t lanesOf(RegisterRange range) const {
    uint64_t found = 0;
    for (unsigned number = range.first; number < range.end(); ++number)
      found |= range.isVector() ? lanes[number - reg::firstVgpr] : scalars[number] ? ~0ULL : 0;
    return found;
  }

  void defineLanes(RegisterRange vectorRange, uint64_t written) {
    for (unsigned number = vectorRange.first; number < vectorRange.end(); ++number)
      lanes[number - reg::firstVgpr] &= ~written;
  }

private:
  static constexpr unsigned numVectors = reg::end - reg::firstVgpr;

  std::array<uint32_t, reg::firstVgpr> scalars{};
  /// `vectors` counts only in these lanes, so that defining a register is one step.
  std::array<uint64_t, numVectors> lanes{};
  std::array<VectorRegister, numVectors> vectors{};
};

/// Names a register with undefined bits, for a message.
inline std::string describeUndefined(unsigned number, unsigned lane) {
  return (number < reg::firstVgpr ? "" : "lane " + std::to_string(lane) + " of ") +
         registerName(number) + ", whose value comes from something never written";
}

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_UNDEFINEDBITS_H
