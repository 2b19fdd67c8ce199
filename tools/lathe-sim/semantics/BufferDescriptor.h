// The four scalar registers that describe a buffer.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_BUFFERDESCRIPTOR_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_BUFFERDESCRIPTOR_H

#include "tools/lathe-sim/Wave.h"

namespace lathe::sim {

struct BufferDescriptor {
  BufferDescriptor(const Wave &wave, const Instruction &inst)
      : BufferDescriptor(&wave.scalars[inst.sources[BaseSlot].registers.first]) {}

  explicit BufferDescriptor(const uint32_t *words)
      : base(llvm::Make_64(words[1] & 0xffff, words[0])), stride(words[1] >> 16 & 0x3fff),
        numRecords(words[2]), selectors(words[3] & 0xfff), numberFormat(words[3] >> 12 & 7),
        dataFormat(words[3] >> 15 & 15), indexStride(8 << (words[3] >> 21 & 3)),
        isSwizzled(words[1] >> 31), addsLaneNumber(words[3] >> 23 & 1),
        isScratch(scratchDescriptorWords == std::array{words[1] & 0xffff0000, words[2], words[3]}) {
  }

  uint64_t base, stride, numRecords;
  /// Three bits for each component.
  unsigned selectors;
  unsigned numberFormat, dataFormat, indexStride;
  bool isSwizzled, addsLaneNumber, isScratch;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_BUFFERDESCRIPTOR_H
