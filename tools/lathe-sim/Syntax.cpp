#include "tools/lathe-sim/Syntax.h"

#include "tools/lathe-sim/Memory.h"
#include "tools/lathe-sim/semantics/CrossLane.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace lathe::sim {
namespace {

/// Splits at the commas and spaces that are outside brackets.
SmallVector<StringRef, 8> splitWords(StringRef text, unsigned &numCommas) {
  SmallVector<StringRef, 8> words;
  unsigned depth = 0;
  size_t start = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    char c = i < text.size() ? text[i] : ' ';
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (depth || (c != ' ' && c != ','))
      continue;
    if (i > start)
      words.push_back(text.slice(start, i));
    numCommas += c == ',';
    start = i + 1;
  }
  return words;
}

bool unwrap(StringRef &word, StringRef open, StringRef close) {
  StringRef inner = word;
  if (!inner.consume_front(open) || !inner.consume_back(close))
    return false;
  word = inner;
  return true;
}

std::optional<RegisterRange> parseRegisters(StringRef word) {
  using Pair = std::pair<StringRef, uint16_t>;
  for (auto [name, first] :
       {Pair{"vcc", reg::vcc}, Pair{"exec", reg::exec}, Pair{"flat_scratch", reg::flatScratch}}) {
    StringRef rest = word;
    if (!rest.consume_front(name))
      continue;
    if (rest.empty())
      return RegisterRange{first, 2};
    if (rest == "_lo" || rest == "_hi")
      return RegisterRange{static_cast<uint16_t>(first + (rest == "_hi")), 1};
  }
  if (word == "m0")
    return RegisterRange{reg::m0, 1};
  if (word == "src_scc")
    return RegisterRange{reg::scc, 1};

  uint16_t base = 0;
  unsigned limit = 256;
  if (word.consume_front("v"))
    base = reg::firstVgpr;
  else if (word.consume_front("a"))
    base = reg::firstAgpr;
  else if (word.consume_front("s"))
    limit = reg::numSgprs;
  else
    return std::nullopt;
  auto [low, high] = unwrap(word, "[", "]") ? word.split(':') : std::pair(word, word);
  uint16_t first = 0, last = 0;
  if (low.getAsInteger(10, first) || high.getAsInteger(10, last) || last < first || last >= limit)
    return std::nullopt;
  return RegisterRange{static_cast<uint16_t>(base + first),
                       static_cast<uint16_t>(last - first + 1)};
}

std::optional<uint64_t> parseConstant(StringRef word, Type type) {
  bool isWide = bitWidth(type) == 64 || type == Type::Flag;
  if (word == "src_shared_base" || word == "src_private_base") {
    // Only a 64-bit read sees the aperture, which is in the high word.
    uint64_t aperture = word == "src_shared_base" ? sharedAperture : privateAperture;
    return isWide ? aperture : 0;
  }

  // A literal has 32 bits and is printed in hexadecimal; inline constants are not.
  unwrap(word, "lit(", ")");
  if (uint64_t literal = 0; word.starts_with("0x") && !word.getAsInteger(0, literal)) {
    if (!isUInt<32>(literal))
      return std::nullopt;
    if (type == Type::F64)
      return literal << 32;
    return type == Type::I64 ? SignExtend64<32>(literal) : literal;
  }
  if (int64_t integer = 0; !word.getAsInteger(10, integer))
    return integer;

  double real = 0;
  if (word.getAsDouble(real))
    return std::nullopt;
  if (word.starts_with("0.15915494"))
    real = bit_cast<double>(0x3fc45f306dc9c882ULL); // 1 / (2 pi), as the hardware rounds it.
  if (type == Type::F16 || type == Type::F16x2)
    return Half(real).bits;
  if (type == Type::Bf16 || type == Type::Bf16x2)
    return toBits(static_cast<float>(real)) >> 16;
  return isWide ? toBits(real) : toBits(static_cast<float>(real));
}

bool parseOperand(StringRef word, Type type, Operand &operand) {
  if (word == "off")
    return true;
  operand.signExtend = unwrap(word, "sext(", ")");
  operand.negate = unwrap(word, "neg(", ")") ||
                   (word.size() > 1 && !isDigit(word[1]) && word.consume_front("-"));
  operand.absolute = unwrap(word, "|", "|");
  if (auto registers = parseRegisters(word)) {
    operand.kind = Operand::Register;
    operand.registers = *registers;
  } else if (auto constant = parseConstant(word, type)) {
    operand.kind = Operand::Constant;
    operand.constant = *constant;
  }
  return static_cast<bool>(operand);
}

/// Reads `[a,b,...]` into fields of `bits` bits each, the first lowest.
bool parseList(StringRef text, unsigned bits, uint8_t &packed) {
  if (!unwrap(text, "[", "]"))
    return false;
  packed = 0;
  unsigned shift = 0;
  for (StringRef item : split(text, ',')) {
    unsigned value = 0;
    if (item.getAsInteger(10, value))
      return false;
    packed |= value << shift;
    shift += bits;
  }
  return true;
}

bool parseField(StringRef text, Field &field) {
  uint8_t index = 0;
  if (text.consume_front("BYTE_"))
    field.bits = 8;
  else if (text.consume_front("WORD_"))
    field.bits = 16;
  else
    return text == "DWORD";
  bool failed = text.getAsInteger(10, index);
  field.shift = index * field.bits;
  return !failed;
}

class Parser {
public:
  explicit Parser(Instruction &inst) : inst(inst), opcode(*inst.opcode) {}

  Error parse(StringRef text);

private:
  bool parseModifier(StringRef word);
  bool parseVectorModifier(StringRef name, StringRef value);
  bool parseDppModifier(StringRef name, StringRef value);
  bool parseMatrixModifier(StringRef name, StringRef value);
  bool parseMemoryModifier(StringRef name, StringRef value);
  Error resolveMatrix();
  Error parseArithmeticOperands(ArrayRef<StringRef> words);
  Error parseMemoryOperands(ArrayRef<StringRef> words);
  static Error readOperand(StringRef word, Type type, Operand &operand) {
    return parseOperand(word, type, operand) ? Error::success()
                                             : createStringError("unknown operand '" + word + "'");
  }

  Instruction &inst;
  const Opcode &opcode;
};

Error Parser::parse(StringRef text) {
  unsigned numCommas = 0;
  SmallVector<StringRef, 8> words = splitWords(text, numCommas);
  bool isMemory = opcode.unit >= Unit::ScalarMemory;
  if (opcode.has(HasImmediate16) && !isMemory)
    erase_if(words, [&](StringRef word) {
      return word.contains('(') || (opcode.results.empty() && opcode.sources.empty());
    });
  size_t numOperands = isMemory && opcode.layout.empty() ? 0 : numCommas + 1;
  numOperands = std::min(numOperands, words.size());

  inst.flags = opcode.flags;
  if (opcode.has(Packed | MultipliesPairs))
    inst.opSelHigh = 0b111;
  inst.writesHighHalf = opcode.has(WritesHighHalf);
  for (StringRef word : ArrayRef(words).drop_front(numOperands))
    if (!parseModifier(word))
      return createStringError("unknown modifier '" + word + "'");

  ArrayRef<StringRef> operands = ArrayRef(words).take_front(numOperands);
  if (Error error = isMemory ? parseMemoryOperands(operands) : parseArithmeticOperands(operands))
    return error;
  if (Error error = opcode.unit == Unit::Matrix ? resolveMatrix() : Error::success())
    return error;
  inst.collectRegisters();
  return Error::success();
}

bool Parser::parseModifier(StringRef word) {
  auto [name, value] = word.split(':');
  if (opcode.unit >= Unit::ScalarMemory)
    return parseMemoryModifier(name, value);
  if (opcode.unit == Unit::Vector && opcode.apply)
    return parseVectorModifier(name, value) || parseDppModifier(name, value);
  if (opcode.unit == Unit::Matrix)
    return parseMatrixModifier(name, value);
  if (opcode.conversion.count && name == "op_sel") {
    // Which of the four bits are printed differs from one conversion to the next.
    inst.opSel = inst.firstWord >> 11 & 15;
    inst.writesHighHalf = inst.opSel >> 2;
    return true;
  }
  // These two matter only for lanes that are off.
  if (opcode.has(SwapsLanes))
    return name == "fi" || name == "bound_ctrl";
  return opcode.has(Packed) &&
         (name == "op_sel_hi" || (name == "op_sel" && parseList(value, 1, inst.opSel)));
}

bool Parser::parseVectorModifier(StringRef name, StringRef value) {
  Type result = opcode.results[0];
  if (name == "clamp")
    return inst.clamp = isFloat(result) || opcode.has(Saturates);
  if (name == "mul" || name == "div") {
    inst.outputScale = name == "div" ? -1 : value == "4" ? 2 : 1;
    return isFloat(result);
  }

  if (name == "bitop3")
    return !value.getAsInteger(0, inst.sources[3].constant);

  bool selectsHalves = opcode.has(Packed | MixedPrecision | MultipliesPairs);
  if (name == "op_sel_hi")
    return selectsHalves && parseList(value, 1, inst.opSelHigh);
  if (name == "neg_lo" || name == "neg_hi")
    return opcode.has(Packed | MultipliesPairs) && isFloat(result) &&
           parseList(value, 1, name == "neg_lo" ? inst.negateLow : inst.negateHigh);
  if (name == "op_sel") {
    if (!parseList(value, 1, inst.opSel))
      return false;
    if (selectsHalves)
      return true;
    inst.writesHighHalf = inst.opSel >> opcode.sources.size() & 1;
    for (auto [index, type] : enumerate(opcode.sources))
      if ((inst.opSel >> index & 1) && bitWidth(type) != 16)
        return false;
    return !inst.writesHighHalf || opcode.has(KeepsOtherHalf);
  }

  if (name == "dst_sel")
    return parseField(value, inst.results[0].field);
  if (name == "src0_sel" || name == "src1_sel")
    return parseField(value, inst.sources[name == "src1_sel"].field);
  if (name != "dst_unused")
    return false;
  inst.unusedBits = StringSwitch<Instruction::UnusedBits>(value)
                        .Case("UNUSED_SEXT", Instruction::SignExtend)
                        .Case("UNUSED_PRESERVE", Instruction::Preserve)
                        .Default(Instruction::Pad);
  return true;
}

bool Parser::parseDppModifier(StringRef name, StringRef value) {
  uint8_t amount = 0;
  if (!value.empty() && !parseList(value, 2, amount) && value.getAsInteger(0, amount))
    return false;
  inst.isDpp = true;
  return applyDppModifier(name, amount, inst.dpp);
}

bool Parser::parseMatrixModifier(StringRef name, StringRef value) {
  if (name == "neg")
    return parseList(value, 1, inst.negateLow);
  if (name == "op_sel" || name == "op_sel_hi")
    return parseList(value, 1, name == "op_sel" ? inst.opSel : inst.opSelHigh);
  uint8_t *field = StringSwitch<uint8_t *>(name)
                       .Case("cbsz", &inst.broadcastLog2)
                       .Case("abid", &inst.broadcastBlock)
                       .Case("blgp", &inst.lanePattern)
                       .Default(nullptr);
  return field && opcode.matrix.a != Element::F64 && !value.getAsInteger(10, *field);
}

Error Parser::resolveMatrix() {
  MatrixShape &shape = inst.matrix = opcode.matrix;
  // Whatever the form, source 2 is the addend.
  if (shape.isSparse)
    std::swap(inst.sources[2], inst.sources[3]);
  if (!shape.choosesElements)
    return Error::success();

  constexpr std::array elements = {Element::Fp8, Element::Bf8, Element::Fp6, Element::Bf6,
                                   Element::Fp4};
  if (std::max(inst.broadcastLog2, inst.lanePattern) >= elements.size())
    return createStringError("cbsz or blgp names no format");
  shape.a = elements[std::exchange(inst.broadcastLog2, 0)];
  shape.b = elements[std::exchange(inst.lanePattern, 0)];
  if (shape.a <= Element::Bf8 || shape.b <= Element::Bf8)
    shape.passes *= 2;
  return Error::success();
}

bool Parser::parseMemoryModifier(StringRef name, StringRef value) {
  if (name == "offset" && opcode.has(HasImmediate16))
    return true;
  if (name == "offset" || name == "offset0" || name == "offset1")
    return !value.getAsInteger(0, inst.offsets[name == "offset1"]);
  if (name == "offen")
    return inst.hasVectorOffset = true;
  if (name == "idxen")
    return inst.hasVectorIndex = true;
  if (name == "glc" || name == "sc0")
    return inst.isCoherent = true;
  if (name == "format")
    return opcode.has(Typed);
  if (name == "lds") {
    inst.flags |= LoadsToLds | ReadsM0;
    return opcode.access.kind == Access::Load && !opcode.access.components;
  }
  // The simulator has no caches, so these policies change nothing.
  return is_contained({"slc", "scc", "sc1", "nt"}, name);
}

Error Parser::parseArithmeticOperands(ArrayRef<StringRef> words) {
  bool isScalar = opcode.unit <= Unit::Control;
  auto read = [&](Type type, Operand &operand) -> Error {
    if (isScalar && type == Type::Flag)
      operand = Operand::ofRegisters(reg::scc, 1);
    else if (words.empty())
      return createStringError("unknown form of this instruction");
    else
      return readOperand(words.consume_front(), type, operand);
    return Error::success();
  };

  for (auto [type, result] : zip(opcode.results, inst.results)) {
    if (Error error = read(type, result))
      return error;
    if (result.kind != Operand::Register)
      return createStringError("unknown form of this instruction");
  }
  for (auto [index, declared] : enumerate(opcode.sources)) {
    Operand &source = inst.sources[index];
    bool isLast = index + 1 == opcode.sources.size();
    bool isHalf = opcode.has(MixedPrecision) && (inst.opSelHigh >> index & 1);
    if (isLast && opcode.has(ReadsDestination))
      source = inst.results[0];
    else if (isLast && opcode.has(ReadsVcc | ReadsExec))
      source = Operand::ofRegisters(opcode.has(ReadsVcc) ? reg::vcc : reg::exec, 2);
    else if (declared == Type::LaneNumber || declared == Type::TruthTable)
      continue;
    else if (Error error = read(isHalf ? Type::F16 : declared, source))
      return error;
    bool isPair = declared == Type::F16x2 || declared == Type::Bf16x2;
    if (isPair && (source.negate || source.absolute))
      return createStringError("no document says which halves this modifier changes");
  }
  return words.empty() ? Error::success() : createStringError("unknown form of this instruction");
}

Error Parser::parseMemoryOperands(ArrayRef<StringRef> words) {
  std::string layout = opcode.layout;
  bool returnsOldValue = inst.isCoherent && opcode.access.kind == Access::Atomic;
  if (inst.has(LoadsToLds))
    llvm::erase(layout, 'r');
  if (returnsOldValue && !opcode.has(ReturnsInData))
    layout.insert(0, "r");
  if (words.size() != layout.size())
    return createStringError("unknown form of this instruction");

  for (auto [word, letter] : zip(words, layout)) {
    Operand &operand =
        letter == 'r' ? inst.results[0] : inst.sources[memorySlotLetters.find(letter)];
    // The offset of a scalar load is the only constant that is printed with a sign in hexadecimal.
    if (letter == 'o' && word.starts_with("-0x") && !word.getAsInteger(0, inst.offsets[0]))
      continue;
    if (Error error = readOperand(word, Type::U32, operand))
      return error;
    if (letter == 'r' && operand.kind != Operand::Register)
      return createStringError("unknown form of this instruction");
  }
  if (returnsOldValue && opcode.has(ReturnsInData))
    inst.results[0] =
        Operand::ofRegisters(inst.sources[DataSlot].registers.first, opcode.access.bytes / 4);
  return Error::success();
}

} // namespace

Error parseInstruction(const OpcodeTable &opcodes, Instruction &inst) {
  auto [mnemonic, rest] = StringRef(inst.text).split(' ');
  for (StringRef encoding : {"_e32", "_e64", "_sdwa", "_dpp"})
    mnemonic.consume_back(encoding);
  inst.opcode = opcodes.find(mnemonic);
  if (!inst.opcode)
    return createStringError("the simulator does not know this instruction");
  // The disassembler reports a bad field in a comment and carries on.
  if (rest.contains("/*") || rest.contains(';'))
    return createStringError("the encoding is invalid");
  return Parser(inst).parse(rest);
}

} // namespace lathe::sim
