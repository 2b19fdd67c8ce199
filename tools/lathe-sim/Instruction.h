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

using VectorRegister = std::array<uint32_t, waveSize>;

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
  Bf16,
  Bf16x2,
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

using Flags = uint64_t;

enum OpcodeFlag : Flags {
  /// The last source is not written in the instruction: it is the destination, VCC or EXEC.
  ReadsDestination = 1ULL << 0,
  ReadsVcc = 1ULL << 1,
  ReadsExec = 1ULL << 2,
  ReadsM0 = 1ULL << 3,
  WritesExec = 1ULL << 4,
  /// SCC tells whether the result is not zero.
  TestsResult = 1ULL << 5,
  /// The operand is the low 16 bits of the encoding, however it is printed.
  HasImmediate16 = 1ULL << 6,
  /// `clamp` saturates the integer result.
  Saturates = 1ULL << 7,
  /// A 16-bit result leaves the other half of its register alone.
  KeepsOtherHalf = 1ULL << 8,
  WritesHighHalf = 1ULL << 9,
  /// The function applies to both halves of each operand.
  Packed = 1ULL << 10,
  /// `op_sel_hi` chooses between f32 and f16 for each source.
  MixedPrecision = 1ULL << 11,
  /// Denormals are flushed, or kept, whatever the mode says.
  FlushesDenormals = 1ULL << 12,
  KeepsDenormals = 1ULL << 13,
  /// Outside IEEE mode, a signalling NaN counts as a quiet one.
  SelectsOperand = 1ULL << 14,
  Transcendental = 1ULL << 15,
  DotProduct = 1ULL << 16,
  /// The `v_readlane_b32` family; the second flag marks a lane number in source 1.
  AccessesOneLane = 1ULL << 17,
  HasLaneSelect = 1ULL << 18,
  /// Both operands are read and written.
  Swaps = 1ULL << 19,
  SwapsLanes = 1ULL << 20,
  SetsHardwareRegister = 1ULL << 21,
  GetsHardwareRegister = 1ULL << 22,
  TestsVccz = 1ULL << 23,
  Flat = 1ULL << 24,
  /// An atomic returns the old value in the registers of its data.
  ReturnsInData = 1ULL << 25,
  /// M0 is added to the number of the source, or of the destination.
  RelativeSource = 1ULL << 26,
  RelativeDestination = 1ULL << 27,
  /// The immediate is a number of further wait states.
  Idles = 1ULL << 28,
  FusedF64 = 1ULL << 29,
  /// A memory instruction that no wait counter counts.
  Uncounted = 1ULL << 30,
  /// Rounds to nearest even whatever the mode says, or by the mode of f64 whatever its result.
  IgnoresRounding = 1ULL << 31,
  RoundsAsF64 = 1ULL << 32,
  /// `op_sel` and `neg_lo` and their like act on the halves of the first two sources.
  MultipliesPairs = 1ULL << 33,
  LoadsToLds = 1ULL << 34,
  /// The instruction, and not the descriptor, gives the format of a buffer.
  Typed = 1ULL << 35,
  /// The hardware itself waits for M0.
  InterlocksM0 = 1ULL << 36,
};

/// The formats of the values that are packed into the operands of MFMAs and conversions.
enum class Element : uint8_t { F64, F32, Xf32, F16, Bf16, I8, Fp8, Bf8, Fp6, Bf6, Fp4 };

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
  /// For an atomic that may flush denormals: the type of its values.
  Type flushed = Type::U32;
  /// For a buffer access that converts: the number of values, each of 32 bits if `part` is whole.
  uint8_t components = 0;

  bool writes() const { return kind == Store || kind == Atomic; }
};

/// D (size x size) = A (size x depth) * B (depth x size) + C, for each block.
struct MatrixShape {
  uint8_t size = 0;
  uint8_t depth = 0;
  uint8_t blocks = 0;
  Element a = Element::F32;
  Element b = Element::F32;
  uint8_t passes = 0;
  /// Half of A is zero and left out. Source 3 says where the rest belongs.
  bool isSparse = false;
  /// `cbsz` and `blgp` give the elements. Sources 3 and 4, if there are any, scale A and B.
  bool choosesElements = false;
};

/// Converts `count` elements in each lane.
struct Conversion {
  Element from = Element::F32;
  Element to = Element::F32;
  uint8_t count = 0;
  /// The exponent of the last source scales the values.
  bool isScaled = false;
  /// Source 1 is a seed for stochastic rounding.
  bool isStochastic = false;
};

struct Opcode {
  using Execute = void (*)(Wave &, const Instruction &);

  Unit unit = Unit::Scalar;
  Flags flags = 0;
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
  Conversion conversion;

  bool has(Flags anyOf) const { return flags & anyOf; }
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
  /// Those of the opcode, and those that modifiers add.
  Flags flags = 0;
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
  /// The result goes to a part of its register other than the lowest.
  bool writesHighHalf = false;
  bool clamp = false;
  /// The result is multiplied by two to this power.
  int8_t outputScale = 0;
  UnusedBits unusedBits = Pad;
  bool isDpp = false;
  LanePermutation dpp;
  /// The MFMA modifiers `cbsz`, `abid` and `blgp`.
  uint8_t broadcastLog2 = 0, broadcastBlock = 0, lanePattern = 0;
  /// That of the opcode, with the elements that the modifiers choose.
  MatrixShape matrix;

  /// The first 32 bits of the encoding, and the low half of those.
  uint32_t firstWord = 0;
  uint16_t immediate = 0;
  /// `glc`, or `sc0`.
  bool isCoherent = false;
  std::array<int32_t, 2> offsets{};
  bool hasVectorOffset = false;
  bool hasVectorIndex = false;

  Unit unit() const { return opcode->unit; }
  bool has(Flags anyOf) const { return flags & anyOf; }
  /// Fills `reads` and `writes` from the operands.
  void collectRegisters();
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_INSTRUCTION_H
