// The constraints of inline assembly, and casts to and from registers.

#include "conversions/select/InlineAsm.h"
#include "conversions/llvm_to_gcn/Rules.h"
#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

namespace {
class GcnAsmRules final : public AsmRules {
public:
  GcnAsmRules(GcnSelector &s, Operation *op)
      : AsmRules(s), s(s), emit(s.emit), target(s.target), op(op) {}

private:
  unsigned getUnits(unsigned bank, Type type) const override;
  unsigned getUnitBits(unsigned bank) const override { return bank == Bank::scc ? 1 : 32; }
  mach::RegType findRegister(StringRef name) const override;
  bool isHarmlessClobber(StringRef name) const override;
  std::optional<Registers> matchClass(StringRef code, Type type) const override;
  mach::RegType fit(mach::RegType named, Type type) const override;
  bool matchConstant(StringRef code, const APInt &value) const override;
  Value send(Value source, mach::RegType type) override;
  void receive(Value result, Type type, StringRef code, SmallVectorImpl<Value> &parts) override;
  Value copy(Value reserved) override;
  LogicalResult selectAdded(Operation *added) override {
    return Selector::refuse(op) << "an indirect output is not supported on GCN";
  }

  Value gather(Value source);

  GcnSelector &s;
  Emitter &emit;
  const mach::TargetInfo &target;
  Operation *op;
};
} // namespace

mach::RegType GcnAsmRules::findRegister(StringRef name) const {
  std::optional<NamedRegister> named = parseRegisterName(name == "cc" ? "scc" : name);
  if (!named || (named->bank == Bank::agpr && !target.has(Feature::mfma)))
    return {};
  return target.getType(named->bank, named->units, static_cast<int>(named->first));
}

/// The text must put these back, as it must with llc.
bool GcnAsmRules::isHarmlessClobber(StringRef name) const {
  return llvm::any_of(ArrayRef<StringRef>{"exec", "flat_scratch", "mode", "ttmp", "xnack_mask"},
                      [&](StringRef stem) { return name.starts_with(stem); });
}

/// 0 if the bank cannot hold the type. A type that is not legal comes in pieces of whole units.
unsigned GcnAsmRules::getUnits(unsigned bank, Type type) const {
  unsigned width = s.getWidth(type);
  if (type.isInteger(1))
    return bank == Bank::sgpr ? kMaskUnits : 1;
  auto vector = dyn_cast<VectorType>(type);
  bool hasWholePieces = vector ? s.getWidth(vector.getElementType()) >= 8 && width % 32 == 0
                               : type.isInteger() && width % 64 == 0;
  return s.isLegal(type) || (hasWholePieces && width <= 1024) ? s.getUnits(type) : 0;
}

std::optional<AsmRules::Registers> GcnAsmRules::matchClass(StringRef code, Type type) const {
  unsigned bank = Bank::vgpr;
  if (code == "s" || code == "r")
    bank = Bank::sgpr;
  else if (code == "a" && target.has(Feature::mfma))
    bank = Bank::agpr;
  else if (code != "v" && code != "VA" && code != "X")
    return std::nullopt;
  unsigned units = getUnits(bank, type);
  return units == 0 ? std::nullopt : std::optional(Registers{target.getType(bank, units)});
}

mach::RegType GcnAsmRules::fit(mach::RegType named, Type type) const {
  return getUnits(target.getBank(named), type) == named.getUnits() ? named : nullptr;
}

bool GcnAsmRules::matchConstant(StringRef code, const APInt &value) const {
  int64_t number = value.getSExtValue();
  unsigned width = std::clamp<unsigned>(llvm::PowerOf2Ceil(value.getBitWidth()), 16, 64);
  bool isSmall = isInlineInteger(number);
  if (code == "DA")
    return width == 64 ? isInlineConstant(number, 32) && isInlineConstant(number >> 32, 32)
                       : isInlineConstant(number, width);
  return llvm::StringSwitch<bool>(code)
      .Case("I", isSmall)
      .Case("J", llvm::isInt<16>(number))
      .Case("A", isInlineConstant(number, width))
      .Case("B", llvm::isInt<32>(number))
      .Case("C", isSmall || value.isIntN(32))
      .Case("DB", true)
      .Default(false);
}

/// A source value as one part.
Value GcnAsmRules::gather(Value source) {
  auto cast = source.getDefiningOp<UnrealizedConversionCastOp>();
  if (!cast || s.isLegal(source.getType()))
    return s.get(source);
  SmallVector<Value> units;
  for (Value piece : cast.getInputs())
    units.append(emit.split(s.get(piece), s.getUnits(piece.getType())));
  return emit.join(units);
}

Value GcnAsmRules::send(Value source, mach::RegType type) {
  unsigned bank = target.getBank(type);
  unsigned units = type.getUnits();
  bool isCondition = source.getType().isInteger(1);
  if (bank == Bank::scc && isCondition)
    return s.getScc(source);
  if (bank == Bank::sgpr && isCondition)
    return emit(Opcode::s_ballot, {s.get(source), emit.exec()});
  Value value = isCondition ? s.getInVgprs(source) : gather(source);
  if (bank == Bank::scc || bank == Bank::m0)
    return target.buildFlagRestore(s.builder, emit.toSgprs(value), bank);
  if (bank != Bank::agpr)
    return moveTo(s.builder, value, bank, units);

  SmallVector<Value> parts;
  for (Value unit : emit.split(value, units)) {
    mach::InstOp read = mach::matchInst(unit, Opcode::v_accvgpr_read_b32);
    parts.push_back(read ? read->getOperand(0) : emit(Opcode::v_accvgpr_write_b32, unit));
  }
  return s.builder.pack(parts);
}

void GcnAsmRules::receive(Value result, Type type, StringRef, SmallVectorImpl<Value> &parts) {
  unsigned bank = target.getBank(result);
  if (bank == Bank::scc && type.isInteger(1))
    return parts.push_back(emit.toMask(result));
  if (bank == Bank::scc || bank == Bank::m0)
    result = target.buildFlagSave(s.builder, result);
  if (bank == Bank::agpr) {
    SmallVector<Value> units;
    for (unsigned unit = 0; unit < mach::getRegType(result).getUnits(); ++unit)
      units.push_back(emit(Opcode::v_accvgpr_read_b32, s.builder.extract(result, unit, 1)));
    result = s.builder.pack(units);
  }
  if (type.isInteger(1) && bank != Bank::sgpr)
    result = emit(Opcode::v_cmp_ne_u32, {emit.word(0), emit.field(result, 0, 1, false)});

  // The cast that takes a type which is not legal apart says what the pieces are.
  Value whole = op->getNumResults() == 1 ? op->getResult(0) : Value();
  auto cast = whole && whole.hasOneUse() && !s.isLegal(type)
                  ? dyn_cast<UnrealizedConversionCastOp>(*whole.user_begin())
                  : nullptr;
  if (!cast)
    return parts.push_back(result);
  unsigned first = 0;
  for (Type piece : cast.getResultTypes()) {
    parts.push_back(s.builder.extract(result, first, s.getUnits(piece)));
    first += s.getUnits(piece);
  }
}

Value GcnAsmRules::copy(Value reserved) {
  bool isPair = mach::getRegType(reserved).getUnits() == 2;
  return emit(isPair ? Opcode::s_mov_b64 : Opcode::s_mov_b32, reserved);
}

LogicalResult gcn::selectInlineAsm(GcnSelector &s, LLVM::InlineAsmOp op) {
  // Lane masks are compiled on the assumption that only regions change EXEC.
  for (StringRef constraint : llvm::split(op.getConstraints(), ','))
    if (constraint.starts_with_insensitive("{exec"))
      return emitError(op.getLoc(), "inline assembly cannot take an input in EXEC");
  // Assembly would take the first lane's value, but a pin must change nothing.
  if (op.getAsmString() == "/* lathe: pin */" && op.getRes() && op->getNumOperands() == 1 &&
      s.isUniform(op.getRes()) && !s.isUniform(op->getOperand(0)))
    return emitError(op.getLoc(), "cannot pin a value that may differ between lanes to SGPRs");
  // A narrow piece would have a unit to itself.
  auto isRagged = [&](Value whole) {
    auto hasNarrowPiece = [&](Operation *other) {
      return isa_and_nonnull<UnrealizedConversionCastOp>(other) &&
             llvm::any_of(llvm::concat<Type>(other->getOperandTypes(), other->getResultTypes()),
                          [&](Type type) { return s.getWidth(type) % 32 != 0; });
    };
    return !s.isLegal(whole.getType()) && (hasNarrowPiece(whole.getDefiningOp()) ||
                                           llvm::any_of(whole.getUsers(), hasNarrowPiece));
  };
  for (Value value :
       llvm::concat<Value>(ValueRange(op->getOperands()), ValueRange(op->getResults())))
    if (isRagged(value))
      return emitError(op.getLoc())
             << "inline assembly cannot have an operand of type " << value.getType();
  return GcnAsmRules(s, op).select(op);
}

LogicalResult GcnSelector::selectRegisterCast(Operation *cast) {
  if (auto entry = dyn_cast<mach::ToRegOp>(cast)) {
    unsigned bank = target.getBank(entry.getType());
    bool isMask = bank == Bank::sgpr && entry.getSource().getType().isInteger(1);
    if (bank != Bank::vgpr && bank != Bank::agpr && !isMask && !isUniform(entry.getSource()))
      return refuse(cast) << "the value may differ between lanes, and " << entry.getType().getBank()
                          << " holds one for the wave: use a vgpr, and v_readfirstlane_b32";
  }
  return GcnAsmRules(*this, cast).selectCast(cast);
}
