#include "tools/lathe-sim/Definedness.h"

using namespace llvm;

namespace lathe::sim {
namespace {

constexpr RegisterRange exec{reg::exec, 2};

void checkAddress(const Wave &wave, const Instruction &inst) {
  uint64_t lanes = 1;
  if (inst.unit() != Unit::ScalarMemory) {
    for (unsigned number : {reg::exec + 0, reg::exec + 1})
      wave.requireDefined("which lanes access memory", number);
    lanes = wave.exec();
  }
  for (MemorySlot slot : {AddressSlot, BaseSlot, OffsetSlot}) {
    RegisterRange range = inst.sources[slot].registers;
    if (uint64_t undefined = wave.undefined.lanesOf(range) & lanes)
      for (unsigned number = range.first; number < range.end(); ++number)
        wave.requireDefined("the address", number, countr_zero(undefined));
  }
  if (inst.has(ReadsM0) && lanes)
    wave.requireDefined("the address", reg::m0, 0, 0xffff);
}

/// Runs an instruction several times from the same state, but for the undefined bits.
class Trials {
public:
  Trials(Wave &wave, const Instruction &inst) : wave(wave), inst(inst) {
    auto save = [&](RegisterRange range, bool isResult) {
      for (unsigned number = range.first; number < range.end(); ++number) {
        if (!isResult && !wave.undefined.lanesOf({static_cast<uint16_t>(number), 1}))
          continue;
        Saved &saved = registers.emplace_back();
        saved.number = number;
        saved.isResult = isResult;
        for (unsigned lane = 0; lane < saved.numLanes(); ++lane) {
          saved.before[lane] = wave.word(number, lane);
          saved.undefined[lane] = wave.undefined.get(number, lane);
        }
      }
    };
    for (RegisterRange range : inst.reads)
      save(range, /*isResult=*/false);
    for (RegisterRange range : inst.writes)
      save(range, /*isResult=*/true);
    save(exec, /*isResult=*/false);

    inst.opcode->execute(wave, inst);
    for (Saved &saved : registers)
      std::copy_n(&wave.word(saved.number, 0), saved.numLanes(), saved.after.data());
  }

  /// Tries the undefined bits of `(value & kept) ^ flipped` in place of each value's own.
  void tryBits(uint32_t kept, uint32_t flipped) {
    restore(kept, flipped);
    run();
  }

  /// Tries to make the two operands of a comparison equal, which no fixed pattern would.
  void tryEqualOperands() {
    restore(~0U, 0);
    for (unsigned side = 0; side < 2; ++side) {
      RegisterRange range = inst.sources[side].registers;
      for (const Saved &saved : registers) {
        if (saved.number < range.first || saved.number >= range.end())
          continue;
        for (unsigned lane = 0; lane < saved.numLanes(); ++lane) {
          uint32_t other =
              wave.read(inst.sources[1 - side], lane) >> 32 * (saved.number - range.first);
          uint32_t &value = wave.word(saved.number, lane);
          value ^= (value ^ other) & saved.undefined[lane];
        }
      }
    }
    run();
  }

  /// Leaves the results of the first run, with the bits that any trial changed undefined.
  void finish() {
    for (const Saved &saved : registers) {
      std::copy_n(saved.after.data(), saved.numLanes(), &wave.word(saved.number, 0));
      for (unsigned lane = 0; saved.isResult && lane < saved.numLanes(); ++lane)
        wave.undefined.set(saved.number, lane, saved.changed[lane]);
    }
  }

private:
  struct Saved {
    unsigned numLanes() const { return number < reg::firstVgpr ? 1 : waveSize; }

    unsigned number;
    bool isResult;
    VectorRegister before, undefined, after, changed;
  };

  void restore(uint32_t kept, uint32_t flipped) {
    for (const Saved &saved : registers) {
      uint32_t *values = &wave.word(saved.number, 0);
      for (unsigned lane = 0; lane < saved.numLanes(); ++lane) {
        uint32_t value = saved.before[lane];
        values[lane] = value ^ ((value ^ (value & kept) ^ flipped) & saved.undefined[lane]);
      }
    }
  }

  void run() {
    inst.opcode->execute(wave, inst);
    for (Saved &saved : registers) {
      const uint32_t *values = &wave.word(saved.number, 0);
      for (unsigned lane = 0; saved.isResult && lane < saved.numLanes(); ++lane)
        saved.changed[lane] |= values[lane] ^ saved.after[lane];
    }
  }

  Wave &wave;
  const Instruction &inst;
  SmallVector<Saved, 8> registers;
};

/// Whether a lane that is on reads only its own sources, and is the only one to be written.
bool keepsToLanes(const Instruction &inst) {
  return inst.unit() == Unit::Vector && inst.opcode->apply && !inst.isDpp;
}

/// Whether the instruction writes every bit of the lanes that are on, or of all if it is an MFMA.
bool writesWholeLanes(const Instruction &inst) {
  return inst.unit() == Unit::Matrix || (keepsToLanes(inst) && !inst.has(KeepsOtherHalf) &&
                                         inst.unusedBits != Instruction::Preserve);
}

/// Moves one lane of a VGPR to or from an SGPR. Spills do this often, with most lanes undefined.
bool tryMovingOneLane(Wave &wave, const Instruction &inst) {
  if (!inst.has(HasLaneSelect) || wave.undefined.lanesOf(inst.sources[1].registers))
    return false;
  unsigned lane = wave.read(inst.sources[1]) % waveSize;
  RegisterRange source = inst.sources[0].registers;
  uint32_t bits = source.count ? wave.undefined.get(source.first, lane) : 0;
  inst.opcode->execute(wave, inst);
  wave.undefined.set(inst.results[0].registers.first, lane, bits);
  return true;
}

/// Three XORs exchange two SGPRs, and the garbage in one of them cancels out.
bool tryXor(Wave &wave, const Instruction &inst, std::optional<Wave::Mixture> last) {
  RegisterRange result = inst.results[0].registers;
  RegisterRange a = inst.sources[0].registers, b = inst.sources[1].registers;
  if (!StringRef(inst.text).starts_with("s_xor_b") || !a.count || !b.count || a == b ||
      !(result == a || result == b))
    return false;
  bool cancels = last && ((last->holder == a && last->partner == b) ||
                          (last->holder == b && last->partner == a));
  Wave::Mixture next = {result, result == a ? b : a, {}};
  std::array<uint32_t, 2> bits = {};
  for (unsigned word = 0; word < result.count; ++word) {
    next.undefined[word] = wave.undefined.get(result.first + word, 0);
    bits[word] = cancels ? last->undefined[word]
                         : next.undefined[word] | wave.undefined.get(next.partner.first + word, 0);
  }
  // The holder now mixes the new value with the one that was overwritten.
  if (cancels)
    next = {last->holder, result, next.undefined};
  inst.opcode->execute(wave, inst);
  for (unsigned word = 0; word < result.count; ++word)
    wave.undefined.set(result.first + word, 0, bits[word]);
  wave.undefined.set(reg::scc, 0, (bits[0] | bits[1]) != 0 ? 1 : 0);
  if (!(next.holder == next.partner))
    wave.mixture = next;
  return true;
}

void executeComputation(Wave &wave, const Instruction &inst, std::optional<Wave::Mixture> last) {
  uint64_t sources = 0, results = 0;
  for (RegisterRange range : inst.reads)
    sources |= wave.undefined.lanesOf(range);
  if (keepsToLanes(inst))
    sources &= wave.exec();
  if (inst.unit() != Unit::Scalar)
    sources |= wave.undefined.lanesOf(exec);
  for (RegisterRange range : inst.writes)
    results |= range.isVector() ? wave.undefined.lanesOf(range) : 0;

  // Writing a scalar register defines it.
  if (!sources && (!results || writesWholeLanes(inst))) {
    if (results)
      wave.undefined.defineLanes(inst.results[0].registers,
                                 inst.unit() == Unit::Matrix ? ~0ULL : wave.exec());
    inst.opcode->execute(wave, inst);
    return;
  }
  if (tryMovingOneLane(wave, inst) || tryXor(wave, inst, last))
    return;

  wave.readsUndefined = sources;
  Trials trials(wave, inst);
  trials.tryBits(~0U, ~0U);
  if (sources) {
    trials.tryBits(0, 0);
    trials.tryBits(0, ~0U);
    if (inst.opcode->apply && inst.opcode->results[0] == Type::Flag)
      trials.tryEqualOperands();
  }
  trials.finish();
  wave.readsUndefined = false;
}

} // namespace

void executeAndTrackDefinedness(Wave &wave, const Instruction &inst) {
  std::optional<Wave::Mixture> last = std::exchange(wave.mixture, std::nullopt);
  // Branches and accesses act on more than registers, so they track their own operands.
  if (inst.opcode->access.kind != Access::None)
    checkAddress(wave, inst);
  else if (inst.unit() != Unit::Control && !inst.writes.empty())
    return executeComputation(wave, inst, last);
  inst.opcode->execute(wave, inst);
}

} // namespace lathe::sim
