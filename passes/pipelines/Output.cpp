#include "passes/pipelines/Output.h"
#include "conversions/emit/AsmPrinter.h"
#include "conversions/emit/CodeObject.h"
#include "conversions/emit/LineTable.h"
#include "conversions/emit/Object.h"
#include "dialects/mach/Mach.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Target.h"

using namespace mlir;
using namespace lathe;

LogicalResult lathe::emitOutput(ModuleOp module, OutputKind kind, SmallVectorImpl<char> &bytes) {
  bytes.clear();
  llvm::raw_svector_ostream stream(bytes);
  if (kind == OutputKind::Mlir) {
    // A line table is made from the locations, so resuming needs them.
    OpPrintingFlags flags;
    if (llvm::any_of(module.getOps(), [](Operation &op) { return LineTable::covers(op.getLoc()); }))
      flags.enableDebugInfo();
    module.print(stream, flags);
    stream << '\n';
    return success();
  }

  // A module that was written as final code may not have been through it.
  if (failed(setTarget(module, {})))
    return failure();
  std::unique_ptr<lathe::AsmPrinter> printer = getBackEnd(module).createPrinter(module, stream);
  if (kind == OutputKind::Assembly)
    printer->addSummaries();
  if (failed(printer->print(module)))
    return failure();
  return convertAssembly(module, kind, bytes);
}

static Location findUse(ModuleOp module, StringRef symbol) {
  Location place = module.getLoc();
  module.walk([&](mach::SymbolOp use) {
    if (use.getSymbol() != symbol)
      return WalkResult::advance();
    place = use.getLoc();
    return WalkResult::interrupt();
  });
  return place;
}

LogicalResult lathe::convertAssembly(ModuleOp module, OutputKind kind,
                                     SmallVectorImpl<char> &bytes) {
  auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
  llvm::Triple triple(target.getTriple());
  if (kind == OutputKind::CodeObject && !triple.isAMDGCN())
    return emitError(module.getLoc()) << "there are no code objects for " << triple.str();
  if (kind == OutputKind::Assembly)
    return success();

  if (failed(assembleObject(bytes, triple, target.getCpu(), target.getFeatures(), module.getLoc(),
                            !lathe::AsmPrinter::hasInlineAsm(module))))
    return failure();
  if (kind == OutputKind::Object)
    return success();
  SmallVector<char, 0> object(std::move(bytes));
  return linkCodeObject(
      object, module.getLoc(), [&](StringRef symbol) { return findUse(module, symbol); }, bytes);
}
