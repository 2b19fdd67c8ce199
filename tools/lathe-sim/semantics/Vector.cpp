// What all vector arithmetic shares: DPP, SDWA, `op_sel`, the modifiers and the float mode.
// All lanes are read before any is written.

#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include <cfenv>

using namespace llvm;

namespace lathe::sim {
namespace {

using Column = LaneValues::Column;

void readLanes(Wave &wave, const Operand &operand, Type type, Column &column) {
  if (type == Type::LaneNumber || type == Type::Flag) {
    uint64_t mask = wave.read(operand);
    for (unsigned lane = 0; lane < waveSize; ++lane)
      column[lane] = type == Type::Flag ? mask >> lane : lane;
  } else if (!operand.registers.isVector()) {
    column.fill(wave.read(operand));
  } else {
    const VectorRegister *registers = &wave.vector(operand.registers.first);
    std::copy_n(registers[0].data(), waveSize, column.data());
    if (operand.registers.count > 1)
      for (unsigned lane = 0; lane < waveSize; ++lane)
        column[lane] |= uint64_t{registers[1][lane]} << 32;
  }
}

/// Returns the lanes that run.
uint64_t permuteLanes(const LanePermutation &dpp, uint64_t exec, Column &column) {
  const Column original = column;
  uint64_t lanes = exec & dpp.enabledLanes;
  for (unsigned lane : LanesOf{lanes}) {
    int8_t source = dpp.source[lane];
    bool isValid = source != LanePermutation::noLane && (exec >> source & 1);
    column[lane] = isValid ? original[source] : 0;
    if (!isValid && !dpp.readsZero)
      lanes &= ~(1ULL << lane);
  }
  return lanes;
}

template <typename Function>
void update(Column &column, Function function) {
  for (uint64_t &value : column)
    value = function(value);
}

void flushDenormals(Column &column, Type type) {
  update(column, [format = FloatFormat(type)](uint64_t v) { return format.flush(v); });
}

/// One application of the function: packed instructions have two.
class Pass {
public:
  Pass(Wave &wave, const Instruction &inst, bool isHighHalf, LaneValues &values)
      : wave(wave), inst(inst), opcode(*inst.opcode), isHighHalf(isHighHalf), values(values) {}

  void run() {
    values.lanes = wave.exec();
    values.saturate = inst.clamp;
    for (unsigned index = 0; index < opcode.sources.size(); ++index)
      readSource(index);
    if (isFloat(opcode.results[0])) {
      applyInFloatMode(opcode.results[0]);
      finishFloat(opcode.results[0]);
    } else {
      if (opcode.results[0] == Type::F16x2 && wave.mode.saturatesF16())
        wave.fail(Rule::Unsupported, "no document says whether FP16_OVFL applies here");
      opcode.apply(opcode.function, values);
    }
    if (values.isUnsettled)
      wave.refuseOperands();
  }

private:
  void readSource(unsigned index);
  void selectPair(unsigned index);
  void applyInFloatMode(Type type);
  void applyAndSaturate();
  void finishFloat(Type type);
  bool flushes(bool modeKeeps) const {
    return !opcode.has(KeepsDenormals) && (opcode.has(FlushesDenormals) || !modeKeeps);
  }

  Wave &wave;
  const Instruction &inst;
  const Opcode &opcode;
  bool isHighHalf;
  LaneValues &values;
};

void Pass::selectPair(unsigned index) {
  auto half = [&](uint64_t v, uint8_t takesHigh, uint8_t negate) {
    return (v >> (takesHigh >> index & 1) * 16 & 0xffff) ^ (negate >> index & 1) << 15;
  };
  update(values.sources[index], [&](uint64_t v) {
    return half(v, inst.opSel, inst.negateLow) | half(v, inst.opSelHigh, inst.negateHigh) << 16;
  });
}

void Pass::readSource(unsigned index) {
  const Operand &operand = inst.sources[index];
  Column &column = values.sources[index];
  Type type = opcode.sources[index];
  readLanes(wave, operand, type, column);
  if (inst.isDpp && index == 0)
    values.lanes = permuteLanes(inst.dpp, values.lanes, column);
  if (opcode.has(MultipliesPairs) && index < 2) {
    selectPair(index);
    return;
  }

  if (Field field = operand.field; field.bits < 32)
    update(column, [&](uint64_t v) -> uint64_t {
      v = v >> field.shift & maskTrailingOnes<uint64_t>(field.bits);
      return operand.signExtend ? SignExtend64(v, field.bits) : v;
    });

  bool takesHigh = (isHighHalf ? inst.opSelHigh : inst.opSel) >> index & 1;
  if (opcode.has(MixedPrecision)) {
    if (inst.opSelHigh >> index & 1)
      update(column, [&](uint64_t v) {
        return toBits(static_cast<float>(fromBits<Half>(takesHigh ? v >> 16 : v)));
      });
  } else if (takesHigh && !opcode.has(MultipliesPairs)) {
    update(column, [shift = bitWidth(type)](uint64_t v) { return v >> shift; });
  }

  bool negate = operand.negate || ((isHighHalf ? inst.negateHigh : inst.negateLow) >> index & 1);
  if (negate || operand.absolute) {
    uint64_t sign = 1ULL << (bitWidth(type) - 1);
    uint64_t cleared = operand.absolute ? sign : 0, flipped = negate ? sign : 0;
    update(column, [&](uint64_t v) { return (v & ~cleared) ^ flipped; });
  }

  if (!isFloat(type))
    return;
  if (flushes(wave.mode.keepsDenormalInputs(type)))
    flushDenormals(column, type);
  if (opcode.has(SelectsOperand) && !wave.mode.isIeee())
    update(column, [f = FloatFormat(type)](uint64_t v) { return f.isNan(v) ? v | f.quiet : v; });
}

/// With FP16_OVFL, a half that overflows becomes the largest one. A true infinity stays.
void Pass::applyAndSaturate() {
  uint64_t lanes = values.lanes;
  for (unsigned lane : LanesOf{lanes}) {
    values.lanes = 1ULL << lane;
    std::feclearexcept(FE_OVERFLOW);
    opcode.apply(opcode.function, values);
    if (std::fetestexcept(FE_OVERFLOW) && (values.results[lane] & 0x7fff) == 0x7c00)
      --values.results[lane];
  }
  values.lanes = lanes;
}

void Pass::applyInFloatMode(Type type) {
  constexpr std::array hostModes = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  unsigned rounding = opcode.has(IgnoresRounding | Transcendental)
                          ? 0
                          : wave.mode.rounding(opcode.has(RoundsAsF64) ? Type::F64 : type);
  if (rounding)
    std::fesetround(hostModes[rounding]);
  if (type == Type::F16 && wave.mode.saturatesF16())
    applyAndSaturate();
  else
    opcode.apply(opcode.function, values);
  if (rounding)
    std::fesetround(FE_TONEAREST);
}

void Pass::finishFloat(Type type) {
  const FloatMode &mode = wave.mode;
  if (inst.outputScale) {
    if (mode.isIeee() || mode.keepsDenormalResults(type))
      wave.fail(Rule::Unsupported,
                "an output modifier needs IEEE mode off and denormal results flushed");
    double factor = inst.outputScale < 0 ? 0.5 : inst.outputScale * 2;
    for (unsigned lane : LanesOf{values.lanes}) {
      uint64_t &v = values.results[lane];
      v = type == Type::F64   ? toBits(fromBits<double>(v) * factor)
          : type == Type::F32 ? toBits<float>(fromBits<float>(v) * factor)
                              : toBits<Half>(fromBits<Half>(v) * factor);
    }
  }

  bool flush = flushes(mode.keepsDenormalResults(type));
  if (!flush && !inst.clamp)
    return;
  FloatFormat format(type);
  for (unsigned lane : LanesOf{values.lanes}) {
    uint64_t &v = values.results[lane];
    if (flush)
      v = format.flush(v);
    if (inst.clamp && format.isNan(v))
      v = mode.clampsNanToZero() ? 0 : v;
    else if (inst.clamp)
      v = v & format.sign ? 0 : std::min(v, format.one());
  }
}

void writeLanes(Wave &wave, const Instruction &inst, const LaneValues &values) {
  const Operand &result = inst.results[0];
  VectorRegister *registers = &wave.vector(result.registers.first);
  Field field = result.field;
  Instruction::UnusedBits unused = inst.unusedBits;
  if (inst.has(KeepsOtherHalf)) {
    field = {static_cast<uint8_t>(inst.writesHighHalf ? 16 : 0), 16};
    unused = Instruction::Preserve;
  }

  if (field.bits == 32) {
    for (unsigned word = 0; word < result.registers.count; ++word)
      for (unsigned lane : LanesOf{values.lanes})
        registers[word][lane] = values.results[lane] >> (32 * word);
    return;
  }
  U32 mask = maskTrailingOnes<U32>(field.bits) << field.shift;
  for (unsigned lane : LanesOf{values.lanes}) {
    U32 bits = values.results[lane] << field.shift & mask;
    if (unused == Instruction::Preserve)
      bits |= registers[0][lane] & ~mask;
    else if (unused == Instruction::SignExtend)
      bits = SignExtend32(bits, field.shift + field.bits);
    registers[0][lane] = bits;
  }
}

} // namespace

void executeVector(Wave &wave, const Instruction &inst) {
  const Opcode &opcode = *inst.opcode;
  LaneValues values;
  Pass(wave, inst, /*isHighHalf=*/false, values).run();
  if (opcode.has(Packed)) {
    LaneValues high;
    Pass(wave, inst, /*isHighHalf=*/true, high).run();
    for (unsigned lane : LanesOf{values.lanes})
      values.results[lane] |= high.results[lane] << bitWidth(opcode.results[0]);
  }

  if (opcode.results[0] != Type::Flag)
    writeLanes(wave, inst, values);
  if (opcode.results.back() == Type::Flag)
    wave.writeScalar(inst.results[opcode.results.size() - 1], values.flags);
  if (opcode.has(WritesExec))
    wave.writePair(reg::exec, values.flags);
}

} // namespace lathe::sim
