// An opt tool with the shared passes and a toy target, which they get to know through `mach` alone.

#include "dialects/mach/InstBuilder.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "passes/check/Passes.h"
#include "passes/mach/Passes.h"
#include "passes/regalloc/Passes.h"
#include "passes/schedule/Passes.h"
#include "passes/spill/Passes.h"

#include <numeric>

#include "Machine.h.inc"
#include "Opcodes.h.inc"
#include "ToyDialect.h.inc"
#define GET_OP_CLASSES
#include "ToyOps.h.inc"

#include "Table.cpp.inc"
#include "ToyDialect.cpp.inc"
#define GET_OP_CLASSES
#include "ToyOps.cpp.inc"

using namespace mlir;
using namespace lathe;
using namespace lathe::toy;
using Kind = mach::BankInfo::Kind;

static mach::BankInfo describeBank(StringRef name, Kind kind, unsigned units, unsigned usable) {
  mach::BankInfo bank;
  bank.name = name;
  bank.kind = kind;
  bank.numUnits = units;
  bank.maxSpillUnits = 4;
  bank.order.resize(usable);
  std::iota(bank.order.begin(), bank.order.end(), 0);
  return bank;
}

static std::vector<mach::BankInfo> describeBanks() {
  return {describeBank("s", Kind::Scalar, 32, 31), describeBank("v", Kind::PerLane, 64, 64),
          describeBank("cc", Kind::Flag, 1, 0)};
}

namespace {

class ToyTarget : public mach::TargetInfo {
public:
  explicit ToyTarget(mach::TargetAttr attr)
      : TargetInfo(attr, describeBanks(), attr.getCpu() == "big" ? 1 : 0) {}

  bool usesTable(const mach::Table &other) const override { return &other == &table; }
  std::string getRegisterName(mach::RegType type) const override {
    std::string name = (type.getBank().getValue() + Twine(type.getFirst())).str();
    if (type.getUnits() > 1)
      name += "-" + std::to_string(type.getFirst() + type.getUnits() - 1);
    return name;
  }
  bool isPreservedByCall(unsigned bank, unsigned unit) const override { return unit >= 4; }
  /// Up to 4 units of `v` allow 4 waves, and up to 8 allow 2.
  unsigned getOccupancy(mach::FuncOp, ArrayRef<unsigned> units) const override {
    return units[Bank::v] <= 4 ? 4 : units[Bank::v] <= 8 ? 2 : 1;
  }
  mach::Footprint getFootprint(mach::InstOp inst) const override {
    if (!inst.is(Opcode::get) && !inst.is(Opcode::put))
      return {};
    uint8_t space = inst.getVariant<Variant>() == Variant::far ? 1 : 2;
    return {space, inst->getOperand(0), {}, inst.getField(Field::offset), 4};
  }
  ArrayRef<mach::FormRef> getCopyInstructions() const override { return copies; }
  Value buildFlagSave(mach::InstBuilder &builder, Value flag) const override {
    return builder.value(Opcode::read_flag, flag);
  }
  Value buildFlagRestore(mach::InstBuilder &builder, Value saved, unsigned) const override {
    return builder.value(Opcode::write_flag, saved);
  }
  bool invertCondition(mach::InstOp branch) const override {
    branch.setField(Field::cond, branch.getField(Field::cond) ^ 1);
    return true;
  }

private:
  std::vector<mach::FormRef> copies = {
      {Opcode::mov, Variant::v2},      {Opcode::mov, Variant::v1},  {Opcode::mov, Variant::s2},
      {Opcode::mov, Variant::s1},      {Opcode::swap, Variant::v2}, {Opcode::swap, Variant::v1},
      mach::FormRef(Opcode::xor_swap), {Opcode::swap, Variant::s1}};
};

struct ToyTargetFactory : mach::TargetDialectInterface {
  explicit ToyTargetFactory(Dialect *dialect) : TargetDialectInterface(dialect) {}
  std::unique_ptr<mach::TargetInfo> createTarget(mach::TargetAttr attr,
                                                 function_ref<InFlightDiagnostic()>) const final {
    return std::make_unique<ToyTarget>(attr);
  }
};

} // namespace

void ToyDialect::initialize() {
  addOperations<IfOp>();
  addInterfaces<ToyTargetFactory>();
  mach::registerInstructions(*this, table);
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<mach::MachDialect, ToyDialect>();
  registerCSEPass();
  registerCanonicalizerPass();
  mach::registerCheckPasses();
  mach::registerMachPasses();
  mach::registerRegallocPasses();
  mach::registerSchedulePasses();
  mach::registerSpillPasses();
  return asMainReturnCode(MlirOptMain(argc, argv, "Lathe's passes on a toy target\n", registry));
}
