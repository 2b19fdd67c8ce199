// The MFMA instructions. They act on all lanes, whatever EXEC holds.

#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace lathe::sim {
namespace {

using Element = MatrixShape::Element;

unsigned bitsOf(Element element) {
  constexpr std::array<uint8_t, 8> bits = {64, 32, 32, 16, 16, 8, 8, 8};
  return bits[element];
}

double decodeElement(uint64_t bits, Element element, const Chip &chip) {
  bool isOcp = chip.generation >= Generation::Cdna4;
  auto fromByte = [&](const fltSemantics &format) {
    return APFloat(format, APInt(8, bits & 0xff)).convertToDouble();
  };
  switch (element) {
  case Element::F64:
    return fromBits<double>(bits);
  case Element::F32:
    return fromBits<float>(bits);
  case Element::Xf32: // Only ten bits of the fraction count.
    return fromBits<float>(bits & ~maskTrailingOnes<U64>(13));
  case Element::F16:
    return fromBits<Half>(bits);
  case Element::Bf16:
    return fromBits<float>(bits << 16);
  case Element::I8:
    return SignExtend32<8>(bits);
  case Element::Fp8:
    return fromByte(isOcp ? APFloat::Float8E4M3FN() : APFloat::Float8E4M3FNUZ());
  case Element::Bf8:
    return fromByte(isOcp ? APFloat::Float8E5M2() : APFloat::Float8E5M2FNUZ());
  }
  llvm_unreachable("unknown element");
}

/// Returns the `index`th field of `bits` bits in a lane's registers, with other bits above it.
uint64_t readItem(Wave &wave, const Operand &operand, unsigned lane, unsigned index,
                  unsigned bits) {
  if (!operand.registers.isVector())
    return wave.read(operand);
  Operand item =
      Operand::ofRegisters(operand.registers.first + index * bits / 32, bits == 64 ? 2 : 1);
  return wave.read(item, lane) >> (index * bits % 32);
}

/// Returns A as [block][row][k], or B as [block][column][k]. Each lane has a run of k.
std::vector<double> readFactor(Wave &wave, const Operand &operand, const MatrixShape &shape,
                               Element element, function_ref<unsigned(unsigned)> sourceOf) {
  if (!operand.registers.isVector())
    wave.fail(Rule::Unsupported, "the factors of a matrix product must be vector registers");
  unsigned lines = shape.size * shape.blocks, perLane = lines * shape.depth / waveSize;
  std::vector<double> values;
  for (unsigned line = 0; line < lines; ++line)
    for (unsigned k = 0; k < shape.depth; ++k) {
      U64 bits = readItem(wave, operand, sourceOf(line + lines * (k / perLane)), k % perLane,
                          bitsOf(element));
      values.push_back(decodeElement(bits, element, wave.chip()));
    }
  return values;
}

uint64_t accumulate(Element element, uint64_t start, const double *a, const double *b,
                    unsigned depth) {
  double sum = element == Element::F64  ? fromBits<double>(start)
               : element == Element::I8 ? double{0}
                                        : fromBits<float>(start);
  for (unsigned k = 0; k < depth; ++k) {
    if (element == Element::F32)
      sum = std::fmaf(a[k], b[k], sum);
    else
      sum = element == Element::F64 ? std::fma(a[k], b[k], sum) : sum + a[k] * b[k];
  }
  if (element == Element::I8)
    return start + static_cast<I64>(sum);
  return element == Element::F64 ? toBits(sum) : toBits<float>(sum);
}

/// For each value of `blgp`, the quarter of the wave from which each quarter takes B.
constexpr std::array<std::array<uint8_t, 4>, 8> quarterPatterns = {{
    {0, 1, 2, 3},
    {0, 1, 0, 1},
    {2, 3, 2, 3},
    {1, 2, 3, 0},
    {0, 0, 0, 0},
    {1, 1, 1, 1},
    {2, 2, 2, 2},
    {3, 3, 3, 3},
}};

void multiplyMatrices(Wave &wave, const Instruction &inst) {
  const MatrixShape &shape = inst.opcode->matrix;
  unsigned sharing = 1U << inst.broadcastLog2;
  if (sharing > shape.blocks || inst.broadcastBlock >= sharing)
    wave.fail(Rule::Unsupported, "cbsz and abid name a block that the instruction does not have");
  std::vector<double> a = readFactor(wave, inst.sources[0], shape, shape.a, [&](unsigned lane) {
    return lane - lane % (sharing * shape.size) + inst.broadcastBlock * shape.size +
           lane % shape.size;
  });
  std::vector<double> b = readFactor(wave, inst.sources[1], shape, shape.b, [&](unsigned lane) {
    return quarterPatterns[inst.lanePattern][lane / 16] * 16 + lane % 16;
  });

  // Lanes are columns. Consecutive registers hold a group of rows, and the groups, counted through
  // all blocks, go first across the lanes that are left and then on to further registers.
  unsigned words = shape.a == Element::F64 ? 2 : 1, groupRows = words == 2 ? 1 : 4;
  unsigned size = shape.size, groupsAcross = waveSize / size;
  std::vector<VectorRegister> result(inst.results[0].registers.count);
  for (unsigned item = 0; item < result.size() / words; ++item)
    for (unsigned lane = 0; lane < waveSize; ++lane) {
      size_t group = item / groupRows * groupsAcross + lane / size;
      size_t row = group * groupRows + item % groupRows;
      if (words == 2 && size == 4) // Here alone the blocks come before the rows.
        row = lane / 4 % 4 * 4 + lane / 16;
      size_t column = row / size * size + lane % size;
      uint64_t start = readItem(wave, inst.sources[2], lane, item, 32 * words);
      uint64_t sum =
          accumulate(shape.a, start, &a[row * shape.depth], &b[column * shape.depth], shape.depth);
      for (unsigned word = 0; word < words; ++word)
        result[item * words + word][lane] = sum >> (32 * word);
    }
  copy(result, &wave.vector(inst.results[0].registers.first));
}

struct MatrixRow {
  uint8_t size, depth, blocks;
  Element element;
  /// On gfx908 and gfx90a, on gfx942, and on gfx950; 0 where there is no such instruction.
  std::array<uint8_t, 3> passes;
  StringLiteral oldSuffix = "";
};

constexpr MatrixRow matrixRows[] = {
    {32, 1, 2, Element::F32, {16, 16, 16}},       {16, 1, 4, Element::F32, {8, 8, 8}},
    {4, 1, 16, Element::F32, {2, 2, 2}},          {32, 2, 1, Element::F32, {16, 16, 16}},
    {16, 4, 1, Element::F32, {8, 8, 8}},          {32, 4, 1, Element::Xf32, {0, 8, 0}},
    {16, 8, 1, Element::Xf32, {0, 4, 0}},         {16, 4, 1, Element::F64, {8, 8, 16}},
    {4, 4, 4, Element::F64, {4, 4, 4}},           {32, 4, 2, Element::F16, {16, 16, 16}},
    {16, 4, 4, Element::F16, {8, 8, 8}},          {4, 4, 16, Element::F16, {2, 2, 2}},
    {32, 8, 1, Element::F16, {16, 8, 8}},         {16, 16, 1, Element::F16, {8, 4, 4}},
    {32, 16, 1, Element::F16, {0, 0, 8}},         {16, 32, 1, Element::F16, {0, 0, 4}},
    {32, 2, 2, Element::Bf16, {16, 0, 0}},        {16, 2, 4, Element::Bf16, {8, 0, 0}},
    {4, 2, 16, Element::Bf16, {2, 0, 0}},         {32, 4, 1, Element::Bf16, {16, 0, 0}},
    {16, 8, 1, Element::Bf16, {8, 0, 0}},         {32, 4, 2, Element::Bf16, {16, 16, 16}, "_1k"},
    {16, 4, 4, Element::Bf16, {8, 8, 8}, "_1k"},  {4, 4, 16, Element::Bf16, {2, 2, 2}, "_1k"},
    {32, 8, 1, Element::Bf16, {16, 8, 8}, "_1k"}, {16, 16, 1, Element::Bf16, {8, 4, 4}, "_1k"},
    {32, 16, 1, Element::Bf16, {0, 0, 8}},        {16, 32, 1, Element::Bf16, {0, 0, 4}},
    {32, 4, 2, Element::I8, {16, 16, 16}},        {16, 4, 4, Element::I8, {8, 8, 8}},
    {4, 4, 16, Element::I8, {2, 2, 2}},           {32, 8, 1, Element::I8, {16, 0, 0}},
    {16, 16, 1, Element::I8, {8, 0, 0}},          {32, 16, 1, Element::I8, {0, 8, 8}},
    {16, 32, 1, Element::I8, {0, 4, 4}},          {32, 32, 1, Element::I8, {0, 0, 8}},
    {16, 64, 1, Element::I8, {0, 0, 4}},          {32, 16, 1, Element::Fp8, {0, 8, 8}},
    {16, 32, 1, Element::Fp8, {0, 4, 4}},
};

constexpr std::array<StringLiteral, 8> elementNames = {"f64",  "f32", "xf32", "f16",
                                                       "bf16", "i8",  "fp8",  "bf8"};

} // namespace

void addMatrixOpcodes(OpcodeTable &t, const Chip &chip) {
  bool hasOldNames = chip.generation < Generation::Cdna3;
  unsigned column = hasOldNames ? 0 : chip.generation == Generation::Cdna3 ? 1 : 2;
  for (const MatrixRow &row : matrixRows) {
    if (!row.passes[column])
      continue;
    StringRef result = row.element == Element::F64  ? "f64"
                       : row.element == Element::I8 ? "i32"
                                                    : "f32";
    std::string stem =
        formatv("v_mfma_{0}_{1}x{1}x{2}", result, unsigned{row.size}, unsigned{row.depth});
    if (!hasOldNames)
      stem += row.blocks > 1 ? "_" + std::to_string(row.blocks) + "b_" : "_";

    auto add = [&](const Twine &suffix, Element a, Element b) {
      Type type = a == Element::F64 ? Type::F64 : Type::F32;
      t.add(stem + suffix, Unit::Matrix, {type}, {type, type, type}, multiplyMatrices).matrix = {
          row.size, row.depth, row.blocks, a, b, row.passes[column]};
    };
    if (row.element != Element::Fp8) {
      add(elementNames[row.element] + (hasOldNames ? StringRef(row.oldSuffix) : ""), row.element,
          row.element);
      continue;
    }
    for (Element a : {Element::Fp8, Element::Bf8})
      for (Element b : {Element::Fp8, Element::Bf8})
        add(elementNames[a] + "_" + elementNames[b], a, b);
  }
}

} // namespace lathe::sim
