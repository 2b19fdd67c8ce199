// The constraints of inline assembly, and casts to and from registers.

#include "conversions/select/InlineAsm.h"
#include "conversions/llvm_to_arm/ScalarSelector.h"

#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

class ScalarSelector::AsmRules final : public lathe::AsmRules {
public:
  AsmRules(ScalarSelector &s, Operation *op) : lathe::AsmRules(s), s(s), arm(s.arm), op(op) {}

private:
  unsigned getUnits(unsigned bank, Type type) const override;
  unsigned getUnitBits(unsigned bank) const override;
  mach::RegType findRegister(StringRef name) const override;
  bool isHarmlessClobber(StringRef name) const override;
  std::optional<Registers> matchClass(StringRef code, Type type) const override;
  mach::RegType fit(mach::RegType named, Type type) const override;
  bool matchConstant(StringRef code, const APInt &value) const override;
  bool isMemory(StringRef code) const override;
  StringRef getDefaultModifier(StringRef code, Type type) const override;
  std::string enclose(std::string text) const override;
  Value send(Value source, mach::RegType type) override;
  void receive(Value result, Type type, StringRef code, SmallVectorImpl<Value> &parts) override;
  Value copy(Value reserved) override { return s.emitValue(Role::mov, arm.isA64(), reserved); }
  LogicalResult selectAdded(Operation *added) override { return s.select(added); }

  Type getCarrier(unsigned bank, Type type) const;
  Value buildCast(Value source, Type type);
  Value buildStandIn(Type type, ValueRange parts);

  ScalarSelector &s;
  const TargetInfo &arm;
  Operation *op;
};

static bool isCoreType(Type type) { return isa<IntegerType, LLVM::LLVMPointerType>(type); }

/// The condition of a flag output such as `@cceq`.
static std::optional<Cond> parseCondition(StringRef name) {
  constexpr StringLiteral kNames[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                      "vc", "hi", "ls", "ge", "lt", "gt", "le"};
  if (!name.consume_front("@cc"))
    return std::nullopt;
  if (name == "cs" || name == "cc")
    return name == "cs" ? Cond::hs : Cond::lo;
  const StringLiteral *found = llvm::find(kNames, name);
  return found == std::end(kNames) ? std::nullopt : std::optional(Cond(found - kNames));
}

mach::RegType ScalarSelector::AsmRules::findRegister(StringRef name) const {
  if (llvm::is_contained({"cc", "cpsr", "nzcv"}, name) || parseCondition(name))
    return arm.getType(Bank::nzcv, 1, 0);
  if (name == "lr")
    return arm.getGpr(arm.isA64() ? kA64LinkRegister : kA32LinkRegister);
  if (name == "sp" || name == (arm.isA64() ? "wsp" : "r13"))
    return arm.getStackPointer();
  if (name == "fp")
    return arm.getGpr(arm.isA64() ? kA64FramePointer : kA32FramePointer);
  if (name == "ip" && !arm.isA64())
    return arm.getGpr(12);

  uint8_t number = 0;
  if (name.empty() || name.drop_front().getAsInteger(10, number))
    return {};
  if (StringRef(arm.isA64() ? "rwx" : "r").contains(name.front())) {
    bool exists = arm.isA64() ? number <= kA64LinkRegister
                              : number <= kA32LinkRegister && number != kA32StackPointer;
    return exists ? arm.getGpr(number) : nullptr;
  }
  if (arm.isA64())
    return StringRef("bhsdqvz").contains(name.front()) && number < 32
               ? arm.getType(Bank::vector, 1, number)
               : nullptr;
  size_t size = StringRef("sdq").find(name.front());
  if (size == StringRef::npos)
    return {};
  unsigned end = size == 0 ? 32 : arm.getBanks()[Bank::vector].numUnits;
  int first = number << size;
  return first < static_cast<int>(end) ? arm.getType(Bank::vector, 1 << size, first) : nullptr;
}

bool ScalarSelector::AsmRules::isHarmlessClobber(StringRef name) const {
  uint8_t number = 0;
  if (arm.isA64() && name.starts_with("p") && !name.drop_front().getAsInteger(10, number))
    return number < 16;
  return llvm::is_contained(
             {"ffr", "fpcr", "fpmr", "fpscr", "fpsr", "pc", "sp", "wsp", "za", "zt0"}, name) ||
         (!arm.isA64() && (name == "r13" || name == "r15"));
}

/// 0 if the bank cannot hold the type.
unsigned ScalarSelector::AsmRules::getUnits(unsigned bank, Type type) const {
  unsigned bits = s.getWidth(type);
  SmallVector<Type> parts;
  if (!llvm::isPowerOf2_32(bits) || failed(s.getRegisterTypes(type, nullptr, parts)))
    return 0;
  if (bank == Bank::nzcv)
    return type.isInteger() && bits <= 64 ? 1 : 0;
  if (bank == Bank::gpr)
    return bits <= (type.isInteger() ? 2 * s.wordBits : 64) ? llvm::divideCeil(bits, s.wordBits)
                                                            : 0;
  if (isCoreType(type) ? bits > 64 : parts.size() != 1)
    return 0;
  return arm.isA64() ? 1 : llvm::divideCeil(bits, 32);
}

unsigned ScalarSelector::AsmRules::getUnitBits(unsigned bank) const {
  if (bank == Bank::vector)
    return arm.isA64() ? 128 : 32;
  return bank == Bank::gpr ? s.wordBits : 0;
}

std::optional<AsmRules::Registers> ScalarSelector::AsmRules::matchClass(StringRef code,
                                                                        Type type) const {
  if (code == "X")
    code = isCoreType(type) ? "r" : "w";
  bool isCore =
      code == "r" || code == "p" || (!arm.isA64() && llvm::is_contained({"l", "h", "Te"}, code));
  unsigned bank = isCore ? Bank::gpr : Bank::vector;
  unsigned units = getUnits(bank, type);
  if (units == 0)
    return std::nullopt;
  Registers registers = {arm.getType(bank, units)};
  mach::Place &place = registers.place;
  place.align = code == "Te" ? 2 : units;
  if (code == "l" && arm.subtarget.isThumb)
    place.limit = 8;
  if (isCore)
    return registers;
  if (code == "x")
    place.limit = 16;
  else if (arm.isA64() && code == "y")
    place.limit = 8;
  else if (!arm.isA64() && (code == "t" || (code == "w" && units == 1)))
    place.limit = 32;
  else if (code != "w")
    return std::nullopt;
  return registers;
}

mach::RegType ScalarSelector::AsmRules::fit(mach::RegType named, Type type) const {
  unsigned bank = arm.getBank(named);
  unsigned units = getUnits(bank, type);
  // A pair of core registers goes by the name of its first.
  auto end = static_cast<int>(arm.isA64() ? kA64FramePointer : kA32StackPointer);
  if (bank == Bank::gpr && units == 2 && named.getFirst() + 1 < end)
    return arm.getType(bank, 2, named.getFirst());
  // So does a vector register, by that of any other that starts where it does.
  if (bank == Bank::vector && units != 0 && named.getFirst() % units == 0 &&
      (units > 1 || named.getFirst() < 32))
    return arm.getType(bank, units, named.getFirst());
  return units == named.getUnits() ? named : nullptr;
}

bool ScalarSelector::AsmRules::matchConstant(StringRef code, const APInt &value) const {
  int64_t number = value.getSExtValue();
  auto negated = static_cast<int64_t>(-static_cast<uint64_t>(number));
  bool isWord = llvm::isInt<32>(number) || value.isIntN(32);
  auto isAddend = [&](int64_t n) { return llvm::isUInt<24>(n) && arm.isEncodable("addend", n); };
  if (arm.isA64())
    return llvm::StringSwitch<bool>(code)
        .Case("I", isAddend(number))
        .Case("J", isAddend(negated))
        .Case("K", isWord && arm.isEncodable("mask_w", number))
        .Case("L", arm.isEncodable("mask_x", number))
        .Case("M", isWord && arm.isEncodable("move_w", number))
        .Case("N", arm.isEncodable("move_x", number))
        .Cases({"Y", "Z", "z"}, number == 0)
        .Default(false);
  return isWord && llvm::StringSwitch<bool>(code)
                       .Case("I", arm.isEncodable("rotated", number))
                       .Case("J", number >= -4095 && number <= 4095)
                       .Case("K", arm.isEncodable("rotated", ~number))
                       .Case("L", arm.isEncodable("rotated", negated))
                       .Case("M", (number >= 0 && number <= 32) || value.isPowerOf2())
                       .Case("j", llvm::isUInt<16>(number))
                       .Default(false);
}

/// A bare base register suits them all.
bool ScalarSelector::AsmRules::isMemory(StringRef code) const {
  return llvm::is_contained(
      {"m", "o", "V", "<", ">", "g", "X", "Q", "Um", "Ump", "Un", "Uq", "Us", "Ut", "Uv", "Uy"},
      code);
}

StringRef ScalarSelector::AsmRules::getDefaultModifier(StringRef code, Type type) const {
  if (code == "z")
    return s.getWidth(type) > 32 ? "x" : "w";
  return code == "Y" ? "f" : "";
}

/// Most text for Thumb means the same in A32. The rest runs in the Thumb state, and neither switch
/// needs a register.
std::string ScalarSelector::AsmRules::enclose(std::string text) const {
  if (!arm.subtarget.isThumb ||
      !llvm::Regex("(^|[^a-z0-9_])(cbn?z|orn[a-z]*|tb[bh]|addw|subw|pc|r15|[a-z]+\\.[wn]|\\.inst|"
                   "\\.thumb)($|[^a-z0-9_])",
                   llvm::Regex::IgnoreCase)
           .match(text))
    return text;
  return "sub pc, pc, #3\n\t.thumb\n\t" + text + "\n\t.p2align 2\n\tbx pc\n\tnop\n\t.arm";
}

/// The type of the same size that is at home in `bank`.
Type ScalarSelector::AsmRules::getCarrier(unsigned bank, Type type) const {
  if (isCoreType(type) == (bank == Bank::gpr))
    return type;
  if (bank == Bank::gpr)
    return s.builder.getIntegerType(s.getWidth(type));
  return s.getWidth(type) <= 32 ? s.builder.getF32Type() : s.builder.getF64Type();
}

/// A source value for these parts.
Value ScalarSelector::AsmRules::buildStandIn(Type type, ValueRange parts) {
  OpBuilder builder(op);
  Value standIn =
      UnrealizedConversionCastOp::create(builder, op->getLoc(), type, ValueRange()).getResult(0);
  s.map(standIn, parts);
  return standIn;
}

Value ScalarSelector::AsmRules::buildCast(Value source, Type type) {
  if (source.getType() == type)
    return source;
  OpBuilder builder(op);
  auto cast = LLVM::BitcastOp::create(builder, op->getLoc(), type, source);
  return succeeded(s.select(cast)) ? cast.getResult() : Value();
}

Value ScalarSelector::AsmRules::send(Value source, mach::RegType type) {
  unsigned bank = arm.getBank(type);
  if (bank == Bank::nzcv) {
    emitError(op->getLoc(), "inline assembly cannot take an input in the flags");
    return {};
  }
  Type carrier = getCarrier(bank, source.getType());
  if (bank == Bank::vector && isCoreType(source.getType()))
    source = buildStandIn(s.builder.getIntegerType(s.getWidth(carrier)), s.getCoreParts(source));
  source = buildCast(source, carrier);
  if (!source)
    return {};
  if (bank == Bank::vector)
    return s.get(source);
  // C promotes a narrow operand, and the text may count on that.
  if (s.getBits(source) < 32)
    return s.getExtended(source, /*isSigned=*/false);
  return s.builder.pack(s.getCoreParts(source));
}

void ScalarSelector::AsmRules::receive(Value result, Type type, StringRef code,
                                       SmallVectorImpl<Value> &parts) {
  unsigned bank = arm.getBank(result);
  if (bank == Bank::nzcv) {
    std::optional<Cond> condition = parseCondition(code.trim("{}").lower());
    parts.push_back(condition ? s.buildBoolean({result, *condition})
                              : arm.buildFlagSave(s.builder, result));
    if (s.getWidth(type) > s.wordBits)
      parts.push_back(s.builder.imm(0));
    return;
  }
  Parts own = {result};
  if (bank == Bank::gpr && mach::getRegType(result).getUnits() == 2)
    own = {s.builder.extract(result, 0, 1), s.builder.extract(result, 1, 1)};
  if (Type carrier = getCarrier(bank, type); carrier != type) {
    Type whole = isCoreType(type) ? s.builder.getIntegerType(s.getWidth(carrier)) : type;
    if (Value cast = buildCast(buildStandIn(carrier, own), whole))
      own = s.getParts(cast);
  }
  parts.append(own);
}

LogicalResult ScalarSelector::selectInlineAsm(LLVM::InlineAsmOp op) {
  return AsmRules(*this, op).select(op);
}

LogicalResult ScalarSelector::selectRegisterCast(Operation *cast) {
  return AsmRules(*this, cast).selectCast(cast);
}
