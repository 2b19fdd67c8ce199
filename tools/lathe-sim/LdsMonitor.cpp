#include "tools/lathe-sim/LdsMonitor.h"

#include "tools/lathe-sim/Wave.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lathe::sim {

void LdsMonitor::synchronize(const Wave &wave) {
  published[wave.index] = wave.counters.numVmCompleted();
}

void LdsMonitor::checkLoadHasLanded(const Wave &wave, const Word &word, uint32_t address) const {
  bool isOwn = word.loadingWave == wave.index;
  if (word.loadPosition <= (isOwn ? wave.counters.numVmCompleted() : published[word.loadingWave]))
    return;
  // A wave's loads land in order.
  if (isOwn && wave.current->has(LoadsToLds))
    return;
  std::string remedy =
      isOwn ? formatv("s_waitcnt vmcnt({0})",
                      std::min<uint64_t>(wave.counters.numVmIssued() - word.loadPosition, 62))
                  .str()
            : formatv("a wait on vmcnt in wave {0}, and then a barrier", unsigned{word.loadingWave})
                  .str();
  wave.fail(
      Rule::MissingWait,
      formatv("offset {0} of LDS is used before its load was waited for: `{1}` at {2} needs {3}",
              address, word.load->text, wave.group.object.describe(word.load->address), remedy));
}

void LdsMonitor::checkRace(const Wave &wave, Word &word, Access::Kind kind, uint32_t address,
                           unsigned bytes, bool changes) {
  constexpr uint64_t everyWave = 0x1111111111111111;
  unsigned shift = 4 * wave.index;
  auto refuse = [&](Access::Kind earlier, unsigned contested) {
    const Users &users = word.of(earlier);
    if (!(users.bytes & contested * everyWave & ~(0xfULL << shift)))
      return;
    bool isFirst = users.firstWave != wave.index;
    const Instruction &rival = *(isFirst ? users.first : users.other);
    wave.fail(Rule::LdsRace,
              formatv("no barrier separates this {0} offset {1} of LDS from `{2}` at {3} in wave "
                      "{4}; see --allow-lds-races",
                      kind == Access::Load ? "read of" : "write to", address, rival.text,
                      wave.group.object.describe(rival.address),
                      unsigned{isFirst ? users.firstWave : users.otherWave}));
  };
  // Waves may store the same value and then use it. A load may also watch an atomic, as it does at
  // the start of a compare-and-swap loop.
  if (kind != Access::Store) {
    refuse(Access::Store,
           kind == Access::Load ? bytes & ~(word.of(Access::Store).bytes >> shift) : bytes);
  } else if (changes) {
    for (Access::Kind earlier : {Access::Store, Access::Atomic, Access::Load})
      refuse(earlier, bytes);
  }

  Users &users = word.of(kind);
  if (!users.bytes || users.firstWave == wave.index) {
    users.first = wave.current;
    users.firstWave = wave.index;
  } else {
    users.other = wave.current;
    users.otherWave = wave.index;
  }
  users.bytes |= uint64_t{bytes} << shift;
}

void LdsMonitor::access(const Wave &wave, Access::Kind kind, uint32_t address, unsigned size,
                        bool changes) {
  for (uint32_t end = address + size; address < end; address = (address | 3) + 1) {
    Word &word = words[address / 4];
    if (word.load)
      checkLoadHasLanded(wave, word, address);
    if (wave.current->has(LoadsToLds)) {
      word.load = wave.current;
      word.loadingWave = wave.index;
      word.loadPosition = wave.counters.numVmIssued() + 1;
    }
    if (!findsRaces)
      continue;
    if (std::exchange(word.epoch, wave.group.epoch) != wave.group.epoch)
      for (Users &users : word.users)
        users.bytes = 0;
    unsigned bytes = maskTrailingOnes<unsigned>(std::min(end - address, 4U)) << address % 4 & 15;
    checkRace(wave, word, kind, address, bytes, changes);
  }
}

} // namespace lathe::sim
