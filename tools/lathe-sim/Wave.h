// The state that instructions act on: a wave, its workgroup and their memories.

#ifndef LATHE_TOOLS_LATHE_SIM_WAVE_H
#define LATHE_TOOLS_LATHE_SIM_WAVE_H

#include "tools/lathe-sim/CodeObject.h"
#include "tools/lathe-sim/Instruction.h"
#include "tools/lathe-sim/LdsMonitor.h"
#include "tools/lathe-sim/Memory.h"
#include "tools/lathe-sim/UndefinedBits.h"
#include "tools/lathe-sim/WaitCounters.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/bit.h"

namespace lathe::sim {

/// The rules that a kernel can break.
enum class Rule : uint8_t {
  MissingWait,
  Hazard,
  OutOfBounds,
  Misaligned,
  RegisterCount,
  Barrier,
  StaleScalarLoad,
  ScratchSetup,
  StepLimit,
  Trap,
  Unsupported,
  UndefinedValue,
  LdsRace,
};

/// The fields of the MODE register.
struct FloatMode {
  uint32_t bits = 0;

  /// To nearest even, upward, downward, or toward zero.
  unsigned rounding(Type type) const { return field(0, type); }
  bool keepsDenormalInputs(Type type) const { return field(4, type) & 1; }
  bool keepsDenormalResults(Type type) const { return field(4, type) & 2; }
  bool clampsNanToZero() const { return bits >> 8 & 1; }
  bool isIeee() const { return bits >> 9 & 1; }
  bool saturatesF16() const { return bits >> 23 & 1; }

private:
  unsigned field(unsigned shift, Type type) const {
    return bits >> (type == Type::F32 ? shift : shift + 2) & 3;
  }
};

struct Workgroup {
  const CodeObject &object;
  Memory &memory;
  Dim3 id{};
  LocalMemory lds{};
  LdsMonitor ldsMonitor{};
  /// The addresses of the instructions that have had their warning.
  llvm::DenseSet<uint64_t> warned{};
  /// Rises with every workgroup and every barrier.
  uint32_t epoch = 0;
  uint32_t firstEpoch = 0;
  /// The instructions that the workgroup has run.
  uint64_t steps = 0;
};

/// The numbers of the set bits of a mask, for use in a range-based loop.
struct LanesOf {
  uint64_t mask;

  LanesOf begin() const { return *this; }
  static LanesOf end() { return {0}; }
  unsigned operator*() const { return llvm::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator!=(LanesOf other) const { return mask != other.mask; }
};

/// The last three words, less the base address, of the buffer descriptor for scratch memory:
/// swizzled by dwords over 64 lanes, with no limit on the offset.
constexpr std::array<uint32_t, 3> scratchDescriptorWords = {0x80000000, 0xffffffff, 0x00ea4fac};

struct Wave {
  enum class State : uint8_t { Running, Sleeping, AtBarrier, Ended };

  Wave(Workgroup &group, unsigned index) : group(group), index(index) {}

  /// Reports that the current instruction breaks `rule`, and ends the process with status 1.
  [[noreturn]] void fail(Rule rule, const llvm::Twine &message) const;
  /// Reports the same once for each instruction, and carries on.
  void warn(Rule rule, const llvm::Twine &message) const;
  /// Fails for operands whose result no document gives, unless they are garbage anyway.
  void refuseOperands() const;
  /// Fails if any of the `bits` of a register is undefined. `use` says what depends on them.
  void requireDefined(llvm::StringRef use, unsigned number, unsigned lane = 0,
                      uint32_t bits = ~0U) const;

  const Chip &chip() const { return *group.object.chip; }

  uint64_t readPair(unsigned first) const {
    return scalars[first] | static_cast<uint64_t>(scalars[first + 1]) << 32;
  }
  void writePair(unsigned first, uint64_t value) {
    write(first, 0, value);
    write(first + 1, 0, value >> 32);
  }
  uint64_t exec() const { return readPair(reg::exec); }
  VectorRegister &vector(unsigned number) { return vectors[number - reg::firstVgpr]; }
  /// A scalar register is the same in every lane.
  uint32_t &word(unsigned number, unsigned lane) {
    return number < reg::firstVgpr ? scalars[number] : vector(number)[lane];
  }
  void write(unsigned number, unsigned lane, uint32_t value, uint32_t undefinedBits = 0) {
    word(number, lane) = value;
    undefined.set(number, lane, undefinedBits);
  }

  /// Reads up to 64 bits of an operand. An absent one is zero.
  uint64_t read(const Operand &operand, unsigned lane = 0) {
    if (operand.kind != Operand::Register)
      return operand.constant;
    auto [first, count] = operand.registers;
    if (!operand.registers.isVector())
      return count == 1 ? scalars[first] : readPair(first);
    uint64_t high = count == 1 ? 0 : vector(first + 1)[lane];
    return vector(first)[lane] | high << 32;
  }
  void writeScalar(const Operand &operand, uint64_t value) {
    if (operand.registers.count == 1)
      write(operand.registers.first, 0, value);
    else
      writePair(operand.registers.first, value);
  }

  /// Each returns the bytes that the current instruction may access, or fails.
  Bytes globalBytes(unsigned lane, uint64_t address, unsigned size);
  Bytes ldsBytes(unsigned lane, uint32_t address, unsigned size);
  Bytes scratchBytes(unsigned lane, uint32_t address, unsigned size);
  Bytes scalarBytes(uint64_t address, unsigned size);

  Workgroup &group;
  unsigned index;
  State state = State::Running;
  /// While an instruction runs, `pc` is already the address of the next one.
  const Instruction *current = nullptr;
  uint64_t pc = 0;
  FloatMode mode;
  /// Set between `s_set_gpr_idx_on` and `s_set_gpr_idx_off`.
  bool indexesVgprs = false;
  /// What `s_setreg` last put into TRAPSTS.
  uint32_t trapStatus = 0;
  /// A scalar store that `s_dcache_wb` has yet to write back.
  const Instruction *cachedStore = nullptr;
  WaitCounters counters;
  UndefinedBits undefined;
  /// Whether the sources of the current instruction have undefined bits.
  bool readsUndefined = false;
  /// The last instruction XORed `partner` with a value that had these undefined bits, into
  /// `holder`.
  struct Mixture {
    RegisterRange holder, partner;
    std::array<uint32_t, 2> undefined;
  };
  std::optional<Mixture> mixture;

  /// Each lane has `scratchPerLane` consecutive bytes of `scratch`. Before gfx942, the kernel must
  /// work out `scratchAddress` to reach them.
  LocalMemory scratch;
  uint32_t scratchPerLane = 0;
  uint64_t scratchAddress = 0;

  std::array<uint32_t, reg::firstVgpr> scalars{};
  std::array<VectorRegister, reg::end - reg::firstVgpr> vectors{};

private:
  /// Says which wave made a store, and between which barriers.
  uint32_t storeStamp() const;
  void report(llvm::raw_ostream &stream, Rule rule, const llvm::Twine &message) const;
  void recordStore(Region &region, uint64_t address, unsigned size, uint32_t stamp) const;
  void checkAtomicAlignment(unsigned lane, uint64_t address, unsigned size) const;
  [[noreturn]] void failAccess(Rule rule, unsigned lane, unsigned size,
                               const llvm::Twine &place) const;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_WAVE_H
