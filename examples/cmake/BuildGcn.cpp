// Builds a function of gcn ops, verifies it and prints it.

#include "dialects/gcn/Gcn.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace lathe;

int main() {
  MLIRContext context;
  context.loadDialect<mach::MachDialect, gcn::GcnDialect>();
  Location loc = UnknownLoc::get(&context);
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  auto chip = mach::TargetAttr::get(&context, "gcn", "amdgcn-amd-amdhsa", "gfx942", /*features=*/"",
                                    /*float_abi=*/"", /*relocation_model=*/"");
  module.get()->setAttr(mach::kTargetAttrName, chip);
  const mach::TargetInfo &target = *mach::TargetInfo::require(*module);

  // A signature names its registers: the argument and the result are in v0.
  Type v0 = target.getType(gcn::Bank::vgpr, 1, /*first=*/0);
  auto outer = OpBuilder::atBlockEnd(module->getBody());
  auto func = mach::FuncOp::create(outer, loc, "square", outer.getFunctionType(v0, v0));

  mach::InstBuilder builder(func, target);
  builder.setInsertionPointToEnd(&func.front());
  Value x = func.getArgument(0);
  mach::ReturnOp::create(builder, loc, builder.value(gcn::Opcode::v_mul_f32, {x, x}));

  if (failed(verify(*module)))
    return 1;
  module->print(llvm::outs());
}
