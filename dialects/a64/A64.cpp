#include "dialects/a64/A64.h"
#include "dialects/arm/TargetInfo.h"
#include "dialects/bytecode/Version.h"
#include "dialects/neon/Neon.h"

#include "dialects/a64/Table.cpp.inc"

using namespace mlir;
using namespace lathe;
using namespace lathe::a64;

MLIR_DEFINE_EXPLICIT_TYPE_ID(lathe::a64::A64Dialect)

/// Whether `value` repeats an element of 2 to 64 bits that is one rotated run of ones.
static bool isRepeatedRun(uint64_t value) {
  unsigned period = 2;
  while (period < 64 && llvm::rotr(value, static_cast<int>(period)) != value)
    period *= 2;
  int edges = llvm::popcount(value ^ llvm::rotr(value, 1));
  return edges == static_cast<int>(2 * 64 / period);
}

static bool isMask(uint64_t value, unsigned bits) {
  return isRepeatedRun(bits == 64 ? value : (value & 0xffffffff) * 0x100000001);
}

static uint64_t getHalfword(uint64_t value, unsigned shift) { return value >> shift & 0xffff; }

static unsigned countHalfwordsOtherThan(uint64_t filler, uint64_t value, unsigned bits) {
  unsigned count = 0;
  for (unsigned shift = 0; shift < bits; shift += 16)
    count += getHalfword(value, shift) != filler;
  return count;
}

/// Whether one movz, movn or orr makes `value`.
static bool isMovable(uint64_t value, unsigned bits) {
  return countHalfwordsOtherThan(0, value, bits) <= 1 ||
         countHalfwordsOtherThan(0xffff, value, bits) <= 1 || isMask(value, bits);
}

/// x18 is the platform's, and x29 and x30 hold the frame record.
static mach::BankInfo describeCoreRegisters() {
  mach::BankInfo bank;
  bank.numUnits = 33;
  for (auto [first, end] : {std::pair(8, 18), std::pair(0, 8), std::pair(19, 29)})
    llvm::append_range(bank.order, llvm::seq<uint16_t>(first, end));
  return bank;
}

static mach::BankInfo describeVectorRegisters() {
  mach::BankInfo bank;
  bank.numUnits = 32;
  bank.maxSpillUnits = 2;
  for (auto [first, end] : {std::pair(0, 8), std::pair(16, 32), std::pair(8, 16)})
    llvm::append_range(bank.order, llvm::seq<uint16_t>(first, end));
  return bank;
}

namespace {
class A64Target : public arm::TargetInfo {
public:
  A64Target(mach::TargetAttr attr, const arm::Subtarget &subtarget)
      : TargetInfo(attr, subtarget, describeCoreRegisters(), describeVectorRegisters(), table, {}) {
  }

  std::string getRegisterName(mach::RegType type) const final {
    unsigned bank = getBank(type);
    unsigned first = type.getFirst();
    if (bank == arm::Bank::nzcv)
      return "nzcv";
    if (bank == arm::Bank::gpr && first >= arm::kA64StackPointer)
      return first == arm::kA64StackPointer ? "sp" : "xzr";
    std::string prefix = bank == arm::Bank::gpr ? "x" : "v";
    std::string name = prefix + std::to_string(first);
    unsigned units = type.getUnits();
    return units == 1 ? name : name + "-" + prefix + std::to_string(first + units - 1);
  }

  /// Callees keep only the low halves of v8 to v15, and a type does not say how much is in use.
  bool isPreservedByCall(unsigned bank, unsigned unit) const final {
    return bank == arm::Bank::gpr && unit >= 19 && unit != arm::kA64LinkRegister;
  }

  bool isEncodable(StringRef rule, int64_t value) const final {
    if (rule == "addend")
      return value <= 0xfff || (value & 0xfff) == 0;
    if (rule == "mask_x" || rule == "mask_w")
      return isMask(value, rule.back() == 'x' ? 64 : 32);
    if (rule == "move_x" || rule == "move_w")
      return isMovable(value, rule.back() == 'x' ? 64 : 32);
    return false;
  }

  uint64_t getAddendPiece(uint64_t value) const final {
    return value <= 0xfff ? value : std::min<uint64_t>(value & ~uint64_t(0xfff), 0xfff000);
  }

  Value buildConstant(mach::InstBuilder &builder, int64_t value, unsigned bits) const final {
    bits = bits <= 32 || llvm::isUInt<32>(value) ? 32 : 64;
    uint64_t first = value;
    if (!isMovable(value, bits)) {
      // Start from whichever of all zeros and all ones leaves fewer halfwords to insert.
      bool ones =
          countHalfwordsOtherThan(0xffff, value, bits) < countHalfwordsOtherThan(0, value, bits);
      uint64_t filler = ones ? ~uint64_t(0) : 0;
      uint64_t kept = uint64_t(0xffff) << (llvm::countr_zero(value ^ filler) & ~15);
      first = (value & kept) | (filler & ~kept);
    }
    Value result = builder.value({Opcode::mov, bits == 64 ? Variant::x_imm : Variant::w_imm},
                                 builder.imm(llvm::SignExtend64(first, bits)));
    for (unsigned shift = 0; shift < bits; shift += 16)
      if (uint64_t wanted = getHalfword(value, shift); wanted != getHalfword(first, shift))
        result = builder.value({Opcode::movk, bits == 64 ? Variant::x : Variant::w},
                               {result, builder.imm(static_cast<int64_t>(wanted))},
                               {{Field::amount, shift}});
    return result;
  }

  Value buildSymbolAddress(mach::InstBuilder &builder, StringRef name, bool isLocal) const final {
    Value page = builder.value(Opcode::adrp, builder.symbol(name, 0, isLocal ? "" : "got"));
    return builder.value(isLocal ? Opcode::add : Opcode::ldr_got,
                         {page, builder.symbol(name, 0, isLocal ? "lo12" : "")});
  }

  LogicalResult verifyInstruction(mach::InstOp inst, mach::Stage stage) const final {
    if (inst.getRow().table != &table)
      return TargetInfo::verifyInstruction(inst, stage);
    // An operand that may be the stack pointer has a limit: see the table.
    auto isMisplaced = [&](auto pair) {
      auto [desc, value] = pair;
      return desc.limit == 0 && value.getType() == getStackPointer();
    };
    const mach::Form &form = inst.getForm();
    if (llvm::any_of(llvm::zip(form.operands, inst.getSources()), isMisplaced) ||
        llvm::any_of(llvm::zip(form.results, inst->getResults()), isMisplaced))
      return inst.emitOpError("cannot encode sp there");
    return TargetInfo::verifyInstruction(inst, stage);
  }
};

class TargetInterface : public mach::TargetDialectInterface {
public:
  explicit TargetInterface(Dialect *dialect) : TargetDialectInterface(dialect) {}

  std::unique_ptr<mach::TargetInfo>
  createTarget(mach::TargetAttr attr, function_ref<InFlightDiagnostic()> emitError) const final {
    auto subtarget = arm::Subtarget::get(arm::Feature::a64, attr, emitError);
    return subtarget ? std::make_unique<A64Target>(attr, *subtarget) : nullptr;
  }
};
} // namespace

A64Dialect::A64Dialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<A64Dialect>()) {
  context->loadDialect<mach::MachDialect, neon::NeonDialect>();
  mach::registerInstructions(*this, table);
  addBytecodeVersion(*this);
  addInterfaces<TargetInterface>();
}
