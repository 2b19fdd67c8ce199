// Finds accesses to LDS whose outcome depends on timing: races between waves, and the use of bytes
// for which a load from memory is still under way.

#ifndef LATHE_TOOLS_LATHE_SIM_LDSMONITOR_H
#define LATHE_TOOLS_LATHE_SIM_LDSMONITOR_H

#include "tools/lathe-sim/Instruction.h"

#include <vector>

namespace lathe::sim {

class LdsMonitor {
public:
  LdsMonitor() = default;
  LdsMonitor(size_t bytes, bool findsRaces)
      : words(llvm::divideCeil(bytes, 4)), findsRaces(findsRaces) {}

  /// Checks and records an access by the wave's current instruction. `changes` tells whether a
  /// store made any difference.
  void access(const Wave &wave, Access::Kind kind, uint32_t address, unsigned size, bool changes);
  /// Called when the wave starts, and when a barrier releases it.
  void synchronize(const Wave &wave);

private:
  /// The accesses of one kind to a word since the last barrier.
  struct Users {
    /// Four bits for each wave, one for each byte.
    uint64_t bytes = 0;
    /// By the first wave to use the word, and the latest by any other.
    const Instruction *first = nullptr, *other = nullptr;
    uint8_t firstWave = 0, otherWave = 0;
  };

  struct Word {
    uint32_t epoch = 0;
    /// The last load from memory into this word, and its place in the queue of its wave.
    uint8_t loadingWave = 0;
    const Instruction *load = nullptr;
    uint64_t loadPosition = 0;
    /// Loads, stores and atomics.
    std::array<Users, 3> users;

    Users &of(Access::Kind kind) { return users[kind - Access::Load]; }
  };

  void checkLoadHasLanded(const Wave &wave, const Word &word, uint32_t address) const;
  static void checkRace(const Wave &wave, Word &word, Access::Kind kind, uint32_t address,
                        unsigned bytes, bool changes);

  std::vector<Word> words;
  /// For each wave, how many vector memory instructions were complete at the last barrier.
  std::array<uint64_t, maxWaves> published{};
  bool findsRaces = true;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_LDSMONITOR_H
