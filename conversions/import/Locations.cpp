#include "conversions/import/Locations.h"
#include "conversions/import/Import.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace mlir;

/// The parser counts from zero. Bitcode has no positions, which gives line 0.
static llvm::FileLoc getStart(std::optional<llvm::FileLocRange> range) {
  return range ? llvm::FileLoc(range->Start.Line + 1, range->Start.Col + 1) : llvm::FileLoc();
}

void lathe::addLineTable(llvm::Module &module, const llvm::AsmParserContext &positions) {
  llvm::DIBuilder builder(module);
  llvm::DIFile *file = builder.createFile(module.getModuleIdentifier(), "");
  builder.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C), file, "",
                            /*isOptimized=*/true, "", 0, "", llvm::DICompileUnit::NoDebug);
  llvm::DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.getSubprogram())
      continue;
    unsigned line = getStart(positions.getFunctionLocation(&function)).Line;
    llvm::DISubprogram *scope =
        builder.createFunction(file, function.getName(), "", file, line, type, line,
                               llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      llvm::FileLoc start = getStart(positions.getInstructionLocation(&instruction));
      instruction.setDebugLoc(
          llvm::DILocation::get(module.getContext(), start.Line, start.Col, scope));
    }
  }
  builder.finalize();
}

static bool hasLine(Location location) {
  auto position = location->findInstanceOf<FileLineColLoc>();
  return position && position.getLine() != 0;
}

/// The importer gives a function a line but no column, and then a message does not quote the line.
static Location addColumn(Location location) {
  auto fused = dyn_cast<FusedLoc>(location);
  auto position = location->findInstanceOf<FileLineColLoc>();
  if (!fused || !hasLine(location))
    return location;
  Location start = FileLineColLoc::get(position.getFilename(), position.getLine(), 1);
  return FusedLoc::get(start, fused.getMetadata(), location.getContext());
}

void lathe::locateRemainingOps(ModuleOp module) {
  for (LLVM::LLVMFuncOp func : module.getOps<LLVM::LLVMFuncOp>())
    func->setLoc(addColumn(func.getLoc()));
  module.getBodyRegion().walk<WalkOrder::PreOrder>([](Operation *op) {
    if (hasLine(op->getLoc()) || !getImportedFunctionName(op->getLoc()).empty())
      return;
    bool useIsLocated = !op->use_empty() && hasLine(op->user_begin()->getLoc());
    op->setLoc((useIsLocated ? *op->user_begin() : op->getParentOp())->getLoc());
  });
}

StringRef lathe::getImportedFunctionName(Location location) {
  auto scoped = location->findInstanceOf<FusedLocWith<LLVM::DIScopeAttr>>();
  Attribute scope = scoped ? scoped.getMetadata() : nullptr;
  while (scope && !isa<LLVM::DISubprogramAttr>(scope))
    scope = llvm::TypeSwitch<Attribute, Attribute>(scope)
                .Case<LLVM::DILexicalBlockAttr, LLVM::DILexicalBlockFileAttr>(
                    [](auto block) { return block.getScope(); })
                .Default(Attribute());
  StringAttr name = scope ? cast<LLVM::DISubprogramAttr>(scope).getName() : nullptr;
  return name ? name.getValue() : "";
}
