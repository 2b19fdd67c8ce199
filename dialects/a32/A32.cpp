#include "dialects/a32/A32.h"
#include "dialects/arm/Frame.h"
#include "dialects/arm/TargetInfo.h"
#include "dialects/bytecode/Version.h"
#include "dialects/neon/Neon.h"

#include "dialects/a32/Table.cpp.inc"

using namespace mlir;
using namespace lathe;
using namespace lathe::a32;

MLIR_DEFINE_EXPLICIT_TYPE_ID(lathe::a32::A32Dialect)

bool a32::canBeConditional(mach::InstOp inst) {
  return inst.getRow().table == &table && inst.getForm().hasTrait(Trait::conditional);
}

mach::InstOp a32::getGuard(Operation *op) {
  auto previous = dyn_cast_or_null<mach::InstOp>(op->getPrevNode());
  return previous && previous.is(Opcode::it) ? previous : mach::InstOp();
}

static bool isRotatedByte(uint32_t value) {
  for (int amount = 0; amount < 32; amount += 2)
    if (llvm::rotl(value, amount) <= 0xff)
      return true;
  return false;
}

static mach::BankInfo describeCoreRegisters() {
  mach::BankInfo bank;
  bank.numUnits = 15;
  bank.order = {0, 1, 2, 3, 12, 14, 4, 5, 6, 7, 8, 9, 10, 11};
  return bank;
}

/// d16 to d31 come first, to keep free the low registers that some operands need. Only NEON can
/// move a float into them.
static mach::BankInfo describeVectorRegisters(const arm::Subtarget &subtarget) {
  mach::BankInfo bank;
  bank.numUnits = subtarget.has(arm::Feature::d32) ? 64 : 32;
  bank.unitsPerRegister = 4;
  bank.maxSpillUnits = 8;
  bank.spillGranule = 4;
  if (subtarget.has(arm::Feature::neon))
    llvm::append_range(bank.order, llvm::seq<uint16_t>(32, bank.numUnits));
  llvm::append_range(bank.order, llvm::seq<uint16_t>(0, 32));
  return bank;
}

constexpr arm::CoreForms::Spelling kSpellings[] = {
    {arm::Role::madd, "mla"},     {arm::Role::msub, "mls"},      {arm::Role::umaddl, "umlal"},
    {arm::Role::smaddl, "smlal"}, {arm::Role::csel, "mov_cond"}, {arm::Role::ccmp, "cmp_cond"},
    {arm::Role::trap, "udf"}};

namespace {
class A32Target : public arm::TargetInfo {
public:
  A32Target(mach::TargetAttr attr, const arm::Subtarget &subtarget)
      : TargetInfo(attr, subtarget, describeCoreRegisters(), describeVectorRegisters(subtarget),
                   table, kSpellings) {}

  const mach::TargetInfo &getFor(mach::FuncOp func) const final {
    arm::FrameInfo frame = arm::FrameInfo::get(func);
    if (!frame.reservesPointer && !frame.hasRecord)
      return *this;
    std::call_once(isReserving, [&] {
      arm::Subtarget reserving = subtarget;
      reserving.reservedGprs |= 1U << arm::kA32FramePointer;
      withFramePointer = std::make_unique<A32Target>(getAttr(), reserving);
    });
    return *withFramePointer;
  }

  std::string getRegisterName(mach::RegType type) const final {
    unsigned bank = getBank(type);
    unsigned first = type.getFirst();
    unsigned units = type.getUnits();
    if (bank == arm::Bank::nzcv)
      return "nzcv";
    if (bank == arm::Bank::gpr && first >= arm::kA32StackPointer)
      return first == arm::kA32StackPointer ? "sp" : "lr";
    if (bank == arm::Bank::gpr || units == 1)
      return (bank == arm::Bank::gpr ? "r" : "s") + std::to_string(first);
    if (units == 4 && first % 4 == 0)
      return "q" + std::to_string(first / 4);
    std::string name = "d" + std::to_string(first / 2);
    return units == 2 ? name : name + "-d" + std::to_string((first + units - 1) / 2);
  }

  unsigned getTupleAlignment(unsigned bank, unsigned units) const final {
    return bank == arm::Bank::vector && units > 1 ? 2 : 1;
  }

  /// r4 to r11, and d8 to d15.
  bool isPreservedByCall(unsigned bank, unsigned unit) const final {
    if (bank == arm::Bank::gpr)
      return (unit >= 4 && unit <= 11) || unit == arm::kA32StackPointer;
    return bank == arm::Bank::vector && unit >= 16 && unit < 32;
  }

  bool isEncodable(StringRef rule, int64_t value) const final {
    return rule == "rotated" && isRotatedByte(value);
  }

  uint64_t getAddendPiece(uint64_t value) const final {
    return value & uint64_t(0xff) << (llvm::countr_zero(value) & ~1);
  }

  Value buildConstant(mach::InstBuilder &builder, int64_t value, unsigned bits) const final {
    auto word = static_cast<int32_t>(value);
    if (isRotatedByte(word))
      return builder.value({Opcode::mov, Variant::imm}, builder.imm(word));
    if (isRotatedByte(~word))
      return builder.value(Opcode::mvn, builder.imm(~word));
    Value low = builder.value(Opcode::movw, builder.imm(word & 0xffff));
    uint32_t high = static_cast<uint32_t>(word) >> 16;
    return high == 0 || bits <= 16 ? low : builder.value(Opcode::movt, {low, builder.imm(high)});
  }

  Value buildSymbolAddress(mach::InstBuilder &builder, StringRef name, bool isLocal) const final {
    if (subtarget.positionIndependent)
      return builder.value(isLocal ? Opcode::relative_address : Opcode::got_address,
                           builder.symbol(name));
    Value low = builder.value(Opcode::movw, builder.symbol(name, 0, "lower16"));
    return builder.value(Opcode::movt, {low, builder.symbol(name, 0, "upper16")});
  }

  LogicalResult verifyInstruction(mach::InstOp inst, mach::Stage stage) const final {
    if (inst.getRow().table == &table &&
        (inst.getField(Field::registers) >> arm::kA32StackPointer & 1) != 0)
      return inst.emitOpError("cannot have sp in its list");
    if (inst.is(Opcode::it)) {
      if (stage < mach::Stage::Linear)
        return inst.emitOpError("needs stage 'linear' or 'final'");
      if (auto next = dyn_cast_or_null<mach::InstOp>(inst->getNextNode());
          !next || !canBeConditional(next))
        return inst.emitOpError("must be followed by an instruction that can be conditional");
    }
    return TargetInfo::verifyInstruction(inst, stage);
  }

private:
  mutable std::once_flag isReserving;
  mutable std::unique_ptr<A32Target> withFramePointer;
};

class TargetInterface : public mach::TargetDialectInterface {
public:
  explicit TargetInterface(Dialect *dialect) : TargetDialectInterface(dialect) {}

  std::unique_ptr<mach::TargetInfo>
  createTarget(mach::TargetAttr attr, function_ref<InFlightDiagnostic()> emitError) const final {
    auto subtarget = arm::Subtarget::get(arm::Feature::a32, attr, emitError);
    return subtarget ? std::make_unique<A32Target>(attr, *subtarget) : nullptr;
  }
};
} // namespace

A32Dialect::A32Dialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<A32Dialect>()) {
  context->loadDialect<mach::MachDialect, neon::NeonDialect>();
  mach::registerInstructions(*this, table);
  addBytecodeVersion(*this);
  addInterfaces<TargetInterface>();
}
