// The MFMA instructions. They act on all lanes, whatever EXEC holds.

#include "tools/lathe-sim/semantics/Elements.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace lathe::sim {
namespace {

/// Returns A as [block][row][k], or B as [block][column][k]. The lanes of a line take turns to hold
/// a run of k, which is as long as their registers allow. Whole bytes run for 128 bits at most.
std::vector<double> readFactor(Wave &wave, const Operand &operand, MatrixShape shape,
                               Element element, function_ref<unsigned(unsigned)> sourceOf) {
  if (!operand.registers.isVector())
    wave.fail(Rule::Unsupported, "the factors of a matrix product must be vector registers");
  unsigned lines = shape.size * shape.blocks, turns = waveSize / lines, bits = bitsOf(element);
  unsigned run = shape.depth / turns;
  if (bits >= 8)
    run = std::min(run, 128 / bits);
  std::vector<double> values;
  values.reserve(size_t{lines} * shape.depth);
  for (unsigned line = 0; line < lines; ++line)
    for (unsigned k = 0; k < shape.depth; ++k) {
      unsigned lane = sourceOf(line + lines * (k / run % turns));
      U64 item = readElement(wave, operand, lane, k / (run * turns) * run + k % run, bits);
      values.push_back(decodeElement(item, element, wave.chip().hasOcpFloats()));
    }
  return values;
}

/// A lane has two values for each four k, and two bits for each value that say which k it is.
/// Returns the k of the values, in the order of `readFactor`.
std::vector<uint8_t> readSparseIndices(Wave &wave, const Instruction &inst) {
  unsigned size = inst.matrix.size, depth = inst.matrix.depth / 2, run = size * depth / waveSize;
  unsigned set = inst.broadcastLog2 % 4 ? 0 : inst.broadcastBlock % (16 / run);
  std::vector<uint8_t> indices;
  for (unsigned row = 0; row < size; ++row)
    for (unsigned i = 0; i < depth; ++i)
      indices.push_back(i / 2 * 4 + readElement(wave, inst.sources[3], row + size * (i / run),
                                                set * run + i % run, 2));
  return indices;
}

/// Each 32 k of a line have a power of two, in a byte that `op_sel` and `op_sel_hi` choose.
void scaleFactor(Wave &wave, const Instruction &inst, unsigned factor,
                 std::vector<double> &values) {
  unsigned size = inst.matrix.size, depth = inst.matrix.depth;
  unsigned byte = (inst.opSel >> factor & 1) | (inst.opSelHigh >> factor & 1) << 1;
  if (!inst.sources[3 + factor].registers.isVector())
    wave.fail(Rule::Unsupported, "the scales of a matrix product must be vector registers");
  for (auto [index, value] : enumerate(values)) {
    unsigned lane = index / depth + size * (index % depth / 32);
    int exponent = static_cast<int>(readElement(wave, inst.sources[3 + factor], lane, byte, 8));
    value = exponent == 255 ? NAN : std::ldexp(value, exponent - 127);
  }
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

std::vector<double> readLeftFactor(Wave &wave, const Instruction &inst) {
  MatrixShape shape = inst.matrix;
  if (shape.isSparse) {
    shape.depth /= 2;
    return readFactor(wave, inst.sources[0], shape, shape.a, [](unsigned lane) { return lane; });
  }
  unsigned sharing = 1U << inst.broadcastLog2;
  if (sharing > shape.blocks || inst.broadcastBlock >= sharing)
    wave.fail(Rule::Unsupported, "cbsz and abid name a block that the instruction does not have");
  return readFactor(wave, inst.sources[0], shape, shape.a, [&](unsigned lane) {
    return lane - lane % (sharing * shape.size) + inst.broadcastBlock * shape.size +
           lane % shape.size;
  });
}

void multiplyMatrices(Wave &wave, const Instruction &inst) {
  const MatrixShape &shape = inst.matrix;
  std::vector<double> a = readLeftFactor(wave, inst);
  std::vector<double> b = readFactor(wave, inst.sources[1], shape, shape.b, [&](unsigned lane) {
    return quarterPatterns[inst.lanePattern][lane / 16] * 16 + lane % 16;
  });
  if (inst.sources[4]) {
    scaleFactor(wave, inst, 0, a);
    scaleFactor(wave, inst, 1, b);
  }
  // Only the f64 forms have `neg`.
  if ((inst.negateLow ^ inst.negateLow >> 1) & 1)
    for (double &value : a)
      value = -value;
  uint64_t addendSign = inst.negateLow & 4 ? formatOf<double>.sign : 0;
  unsigned depth = shape.isSparse ? shape.depth / 2 : shape.depth;
  std::vector<uint8_t> indices;
  if (shape.isSparse)
    indices = readSparseIndices(wave, inst);
  std::vector<double> chosen(depth);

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
      const double *right = &b[column * shape.depth];
      if (shape.isSparse) {
        for (unsigned i = 0; i < depth; ++i)
          chosen[i] = right[indices[row * depth + i]];
        right = chosen.data();
      }
      const Operand &addend = inst.sources[2];
      uint64_t start = addend.registers.isVector()
                           ? readElement(wave, addend, lane, item, 32 * words)
                           : wave.read(addend);
      uint64_t sum = accumulate(shape.a, start ^ addendSign, &a[row * depth], right, depth);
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

constexpr MatrixRow sparseRows[] = {
    {16, 32, 1, Element::F16, {0, 4, 4}},  {32, 16, 1, Element::F16, {0, 8, 8}},
    {16, 32, 1, Element::Bf16, {0, 4, 4}}, {32, 16, 1, Element::Bf16, {0, 8, 8}},
    {16, 64, 1, Element::I8, {0, 4, 4}},   {32, 32, 1, Element::I8, {0, 8, 8}},
    {16, 64, 1, Element::Fp8, {0, 4, 4}},  {32, 32, 1, Element::Fp8, {0, 8, 8}},
    {16, 64, 1, Element::F16, {0, 0, 4}},  {32, 32, 1, Element::F16, {0, 0, 8}},
    {16, 64, 1, Element::Bf16, {0, 0, 4}}, {32, 32, 1, Element::Bf16, {0, 0, 8}},
    {16, 128, 1, Element::I8, {0, 0, 4}},  {32, 64, 1, Element::I8, {0, 0, 8}},
    {16, 128, 1, Element::Fp8, {0, 0, 4}}, {32, 64, 1, Element::Fp8, {0, 0, 8}},
};

void addRow(OpcodeTable &t, const Chip &chip, const MatrixRow &row, bool isSparse) {
  bool hasOldNames = chip.generation < Generation::Cdna3;
  uint8_t passes = row.passes[hasOldNames ? 0 : chip.generation == Generation::Cdna3 ? 1 : 2];
  if (!passes)
    return;
  StringRef result = row.element == Element::F64  ? "f64"
                     : row.element == Element::I8 ? "i32"
                                                  : "f32";
  std::string stem = formatv("v_{0}_{1}_{2}x{2}x{3}", isSparse ? "smfmac" : "mfma", result,
                             unsigned{row.size}, unsigned{row.depth});
  if (!hasOldNames)
    stem += row.blocks > 1 ? "_" + std::to_string(row.blocks) + "b_" : "_";

  auto add = [&](const Twine &suffix, Element a, Element b) {
    SmallVector<Type> sources(isSparse ? 4 : 3, a == Element::F64 ? Type::F64 : Type::F32);
    Opcode &opcode = t.add(stem + suffix, Unit::Matrix, sources[0], sources, multiplyMatrices,
                           isSparse ? Flags{ReadsDestination} : 0);
    opcode.matrix = {row.size, row.depth, row.blocks, a, b, passes, isSparse};
  };
  if (row.element != Element::Fp8) {
    add(nameOf(row.element) + (hasOldNames ? StringRef(row.oldSuffix) : ""), row.element,
        row.element);
    return;
  }
  for (Element a : {Element::Fp8, Element::Bf8})
    for (Element b : {Element::Fp8, Element::Bf8})
      add(nameOf(a) + "_" + nameOf(b), a, b);
}

/// The passes are those for elements of fewer than 8 bits; others take twice as many.
void addChosenElements(OpcodeTable &t, uint8_t size, uint8_t depth, uint8_t passes) {
  for (bool isScaled : {false, true}) {
    Opcode &opcode = t.add(formatv("v_mfma_{0}f32_{1}x{1}x{2}_f8f6f4", isScaled ? "scale_" : "",
                                   unsigned{size}, unsigned{depth}),
                           Unit::Matrix, {Type::F32},
                           SmallVector<Type>(isScaled ? 5 : 3, Type::F32), multiplyMatrices);
    opcode.matrix = {size, depth, 1, Element::Fp8, Element::Fp8, passes};
    opcode.matrix.choosesElements = true;
  }
}

} // namespace

void addMatrixOpcodes(OpcodeTable &t, const Chip &chip) {
  for (const MatrixRow &row : matrixRows)
    addRow(t, chip, row, /*isSparse=*/false);
  for (const MatrixRow &row : sparseRows)
    addRow(t, chip, row, /*isSparse=*/true);
  addChosenElements(t, 16, 128, 4);
  addChosenElements(t, 32, 64, 8);
}

} // namespace lathe::sim
