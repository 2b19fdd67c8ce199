// Converts between registers and the elements of a buffer, for the `_format_` instructions.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_BUFFERFORMAT_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_BUFFERFORMAT_H

#include "tools/lathe-sim/semantics/BufferDescriptor.h"

namespace lathe::sim {

class BufferFormat {
public:
  /// Fails if the format is one that the simulator cannot convert for this instruction.
  BufferFormat(Wave &wave, const Instruction &inst, const BufferDescriptor &buffer);

  /// Of one element, in bytes.
  unsigned size() const;
  /// `element` is null beyond the range of the buffer.
  void load(unsigned lane, const uint8_t *element) const;
  void store(unsigned lane, uint8_t *element) const;

private:
  enum Number : uint8_t { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Reserved, Float };

  bool isInteger() const { return number == Uint || number == Sint; }
  bool isSigned() const { return number == Snorm || number == Sscaled || number == Sint; }
  unsigned selector(unsigned component) const { return selectors >> 3 * component & 7; }
  uint32_t toRegister(uint32_t field, unsigned bits) const;
  uint32_t toField(uint32_t value, unsigned bits) const;
  uint32_t fitInteger(int64_t value, unsigned bits) const;

  Wave &wave;
  const Instruction &inst;
  const Access &access;
  /// The widths of the components, from the lowest bits up.
  llvm::SmallVector<uint8_t, 4> widths;
  Number number;
  unsigned selectors;
  bool isHalf;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_BUFFERFORMAT_H
