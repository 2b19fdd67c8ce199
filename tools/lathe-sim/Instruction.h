// What an opcode is, and the compact form into which each instruction is decoded once.

#ifndef LATHE_TOOLS_LATHE_SIM_INSTRUCTION_H
#define LATHE_TOOLS_LATHE_SIM_INSTRUCTION_H

#include "tools/lathe-sim/Chip.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <string>

namespace lathe::sim {

struct Instruction;
struct LaneValues;
struct Wave;

/// All registers share one numbering, in which the scalar ones have their encodings.
namespace reg {
constexpr uint16_t numSgprs = 102;
constexpr uint16_t flatScratch = 102;
constexpr uint16_t vcc = 106;
constexpr uint16_t m0 = 124;
constexpr uint16_t scc = 125;
constexpr uint16_t exec = 126;
constexpr uint16_t firstVgpr = 128;
constexpr uint16_t firstAgpr = firstVgpr + 256;
constexpr uint16_t end = firstAgpr + 256;
} // namespace reg

std::string registerName(unsigned number);

struct RegisterRange {
  uint16_t first = 0;
  uint16_t count = 0;

  unsigned end() const { return first + count; }
  bool isVector() const { return first >= reg::firstVgpr; }
  bool overlaps(RegisterRange other) const {
    return std::max(first, other.first) < std::min(end(), other.end());
  }
  bool operator==(RegisterRange other) const {
    return first == other.first && count == other.count;
  }
};

/// How an operand's bits are read. It decides what a constant means.
enum class Type : uint8_t {
  U16,
  F16,
  U32,
  F32,
  F16x2,
  U64,
  I64,
  F64,
  /// One bit for each lane, or SCC.
  Flag,
  /// These two are not operands: the number of the lane, and the `bitop3` modifier.
  LaneNumber,
  TruthTable,
};

/// The part of the chip that runs an instruction. `--stats` counts by it.
enum class Unit : uint8_t { Scalar, Control, Vector, Matrix, ScalarMemory, VectorMemory, Lds };
constexpr unsigned numUnits = 7;

enum OpcodeFlag : uint32_t {
  /// The last source is not written in the instruction: it is the destination, VCC or EXEC.
  ReadsDestination = 1 << 0,
  ReadsVcc = 1 << 1,
  ReadsExec = 1 << 2,
  ReadsM0 = 1 << 3,
  WritesExec = 1 << 4,
  /// SCC tells whether the result is not zero.
  TestsResult = 1 << 5,
  /// The operand is the low 16 bits of the encoding, however it is printed.
  HasImmediate16 = 1 << 6,
  /// `clamp` saturates the integer result.
  Saturates = 1 << 7,
  /// A 16-bit result leaves the other half of its register alone.
  KeepsOtherHalf = 1 << 8,
  WritesHighHalf = 1 << 9,
  /// The function applies to both halves of each operand.
  Packed = 1 << 10,
  /// `op_sel_hi` chooses between f32 and f16 for each source.
  MixedPrecision = 1 << 11,
  /// Denormals are flushed, or kept, whatever the mode says.
  FlushesDenormals = 1 << 12,
  KeepsDenormals = 1 << 13,
  /// Outside IEEE mode, a signalling NaN counts as a quiet one.
  SelectsOperand = 1 << 14,
  Transcendental = 1 << 15,
  DotProduct = 1 << 16,
  /// The `v_readlane_b32` family; the second flag marks a lane number in source 1.
  AccessesOneLane = 1 << 17,
  HasLaneSelect = 1 << 18,
  /// Both operands are read and written.
  Swaps = 1 << 19,
  SwapsLanes = 1 << 20,
  SetsHardwareRegister = 1 << 21,
  GetsHardwareRegister = 1 << 22,
  TestsVccz = 1 << 23,
  Flat = 1 << 24,
  Buffer = 1 << 25,
  /// M0 is added to the number of the source, or of the destination.
  RelativeSource = 1 << 26,
  RelativeDestination = 1 << 27,
  /// The immediate is a number of further wait states.
  Idles = 1 << 28,
  FusedF64 = 1 << 29,
  /// A memory instruction that no wait counter counts.
  Uncounted = 1 << 30,
};

/// What a memory instruction does at each address.
struct Access {
  enum Kind : uint8_t { None, Load, Store, Atomic };
  enum Part : uint8_t { Whole, LowHalf, HighHalf };
  using Update = uint64_t (*)(uint64_t old, uint64_t data, uint64_t compare);

  Kind kind = None;
  uint8_t bytes = 0;
  bool isSigned = false;
  Part part = Whole;
  Update update = nullptr;
  /// For the LDS instructions with two addresses: the unit of their offsets, in bytes.
  uint16_t pairStride = 0;

  bool writes() const { return kind == Store || kind == Atomic; }
};

/// D (size x size) = A (size x depth) * B (depth x size) + C, for each block.
struct MatrixShape {
  enum Element : uint8_t { F64, F32, Xf32, F16, Bf16, I8, Fp8, Bf8 };

  uint8_t size = 0;
  uint8_t depth = 0;
  uint8_t blocks = 0;
  Element a = F32;
  Element b = F32;
  uint8_t passes = 0;
};

struct Opcode {
  using Execute = void (*)(Wave &, const Instruction &);

  Unit unit = Unit::Scalar;
  uint32_t flags = 0;
  Execute execute = nullptr;
  llvm::SmallVector<Type, 2> results;
  llvm::SmallVector<Type, 4> sources;

  /// For arithmetic: `apply` calls `function`, whose real type it knows, for each lane.
  void (*apply)(void (*function)(), LaneValues &) = nullptr;
  void (*function)() = nullptr;

  /// For memory instructions: the printed operands, as letters of `memorySlotLetters` or `r` for
  /// the result.
  std::string layout;
  Access access;
  MatrixShape matrix;

  bool has(uint32_t anyOf) const { return flags & anyOf; }
};

/// Where a memory instruction keeps its sources.
enum MemorySlot : uint8_t { AddressSlot, DataSlot, SecondDataSlot, BaseSlot, OffsetSlot };
constexpr llvm::StringLiteral memorySlotLetters = "adebo";

/// A bit field of a register, as SDWA selects it.
struct Field {
  uint8_t shift = 0;
  uint8_t bits = 32;
};

struct Operand {
  enum Kind : uint8_t { Absent, Register, Constant };

  Kind kind = Absent;
  bool negate = false;
  bool absolute = false;
  bool signExtend = false;
  Field field;
  RegisterRange registers;
  uint64_t constant = 0;

  static Operand ofRegisters(uint16_t first, uint16_t count) {
    Operand operand;
    operand.kind = Register;
    operand.registers = {first, count};
    return operand;
  }
  explicit operator bool() const { return kind != Absent; }
};

/// A DPP control, resolved to the lane that each lane reads.
struct LanePermutation {
  static constexpr int noLane = -1;

  std::array<int8_t, waveSize> source{};
  uint64_t enabledLanes = ~0ULL;
  /// Whether a lane without a source reads zero. Otherwise it does not run.
  bool readsZero = false;
};

struct Instruction {
  enum UnusedBits : uint8_t { Pad, SignExtend, Preserve };

  const Opcode *opcode = nullptr;
  uint64_t address = 0;
  uint8_t size = 0;
  /// Counts the instructions in the order in which they were decoded.
  uint32_t number = 0;
  std::string text;

  std::array<Operand, 2> results;
  std::array<Operand, 5> sources;
  /// Every register in the operands, and implicit ones other than the EXEC that masks lanes.
  llvm::SmallVector<RegisterRange, 4> reads, writes;

  /// One bit for each source.
  uint8_t opSel = 0, opSelHigh = 0, negateLow = 0, negateHigh = 0;
  bool writesHighHalf = false;
  bool clamp = false;
  /// The result is multiplied by two to this power.
  int8_t outputScale = 0;
  UnusedBits unusedBits = Pad;
  bool isDpp = false;
  LanePermutation dpp;
  /// The MFMA modifiers `cbsz`, `abid` and `blgp`.
  uint8_t broadcastLog2 = 0, broadcastBlock = 0, lanePattern = 0;

  uint16_t immediate = 0;
  std::array<int32_t, 2> offsets{};
  bool hasVectorOffset = false;
  bool hasVectorIndex = false;

  Unit unit() const { return opcode->unit; }
  bool has(uint32_t anyOf) const { return opcode->has(anyOf); }
  /// Fills `reads` and `writes` from the operands.
  void collectRegisters();
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_INSTRUCTION_H
