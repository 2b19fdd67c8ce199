// The number formats of matrix elements and of packed conversions.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_ELEMENTS_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_ELEMENTS_H

#include "tools/lathe-sim/Wave.h"

#include <optional>

namespace lathe::sim {

unsigned bitsOf(Element element);
/// As mnemonics spell it.
llvm::StringRef nameOf(Element element);

/// Ignores the bits above the element. For `isOcp`, see `Chip::hasOcpFloats`.
double decodeElement(uint64_t bits, Element element, bool isOcp);

/// Rounds to nearest even. `saturates` is the mode's FP16_OVFL. Returns nothing for a NaN if the
/// format has none.
std::optional<uint32_t> encodeElement(double value, Element element, bool isOcp, bool saturates);

/// Adds the top bits of `seed` to the bits of a `from` that a `to` has no room for, and drops
/// those. The result may lie beyond the range of `to`.
double roundStochastically(double value, uint32_t seed, Element from, Element to, bool isOcp);

/// Returns the `index`th field of `bits` bits in a lane of an operand.
inline uint64_t readElement(Wave &wave, const Operand &operand, unsigned lane, unsigned index,
                            unsigned bits) {
  unsigned word = index * bits / 32, shift = index * bits % 32;
  uint64_t value = operand.constant;
  if (operand.kind == Operand::Register)
    value = wave.read(
        Operand::ofRegisters(operand.registers.first + word, shift + bits > 32 ? 2 : 1), lane);
  return value >> shift & llvm::maskTrailingOnes<uint64_t>(bits);
}

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_ELEMENTS_H
