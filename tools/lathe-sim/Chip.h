// The chips that the simulator knows. Which instructions each has is the disassembler's business.

#ifndef LATHE_TOOLS_LATHE_SIM_CHIP_H
#define LATHE_TOOLS_LATHE_SIM_CHIP_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace lathe::sim {

constexpr unsigned waveSize = 64;
constexpr unsigned maxWorkgroupSize = 1024;
constexpr unsigned maxWaves = maxWorkgroupSize / waveSize;

/// Selects a column of the hazard and matrix tables.
enum class Generation : uint8_t { Gcn5, Cdna1, Cdna2, Cdna3, Cdna4 };
constexpr unsigned numGenerations = 5;

struct Chip {
  llvm::StringLiteral name;
  Generation generation;
  uint32_t ldsBytes;

  bool hasPackedWorkItemIds() const { return generation >= Generation::Cdna2; }
  /// Whether the AGPRs follow the VGPRs in one file.
  bool hasUnifiedVectorFile() const { return generation >= Generation::Cdna2; }
  /// Whether the hardware, and not the kernel's prologue, finds the wave's scratch memory.
  bool hasArchitectedScratch() const { return generation >= Generation::Cdna3; }
  /// Whether 8-bit floats are the OCP formats, and not the ones without -0 and infinities.
  bool hasOcpFloats() const { return generation >= Generation::Cdna4; }
  /// Whether an atomic f32 addition outside LDS flushes denormals.
  bool flushesAtomicF32() const { return generation < Generation::Cdna3; }
};

inline constexpr Chip chips[] = {
    {"gfx900", Generation::Gcn5, 64 << 10},   {"gfx908", Generation::Cdna1, 64 << 10},
    {"gfx90a", Generation::Cdna2, 64 << 10},  {"gfx942", Generation::Cdna3, 64 << 10},
    {"gfx950", Generation::Cdna4, 160 << 10},
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_CHIP_H
