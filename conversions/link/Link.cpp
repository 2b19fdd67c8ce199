// Takes from libraries what a module needs. LLVM's linker finds it, so that the rest is never read,
// and the result is imported like any other input.

#include "conversions/link/Link.h"
#include "conversions/import/Import.h"
#include "conversions/link/DeviceLibraries.h"
#include "support/ReaderGuard.h"
#include "support/SourceFile.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace mlir;
using namespace lathe;

namespace {

class LibraryLinker {
public:
  LibraryLinker(ModuleOp module, const Libraries &libraries);
  LogicalResult run();

private:
  void declareNeeds();
  LogicalResult take(llvm::MemoryBufferRef library);
  void applySettings();
  void eraseUnused();
  void internalize();
  LogicalResult merge(ModuleOp imported);

  ModuleOp module;
  const Libraries &libraries;
  SymbolTable symbols;
  llvm::LLVMContext context;
  llvm::Module linked{"libraries", context};
  std::string problem;
};

} // namespace

static bool isDeclaration(Operation *op) {
  if (auto global = dyn_cast_or_null<LLVM::GlobalOp>(op))
    return !global.getValueOrNull() && !global.getInitializerBlock();
  auto function = dyn_cast_or_null<LLVM::LLVMFuncOp>(op);
  return function && function.isExternal();
}

/// The linker's warnings are of triples and layouts that are spelt differently.
static void noteError(const llvm::DiagnosticInfo *info, void *problem) {
  llvm::raw_string_ostream stream(*static_cast<std::string *>(problem));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  if (info->getSeverity() == llvm::DS_Error)
    info->print(printer);
}

LibraryLinker::LibraryLinker(ModuleOp module, const Libraries &libraries)
    : module(module), libraries(libraries), symbols(module) {
  auto getString = [&](StringRef name) { return module->getAttrOfType<StringAttr>(name).str(); };
  linked.setTargetTriple(llvm::Triple(getString(LLVM::LLVMDialect::getTargetTripleAttrName())));
  linked.setDataLayout(getString(LLVM::LLVMDialect::getDataLayoutAttrName()));
  context.setDiagnosticHandlerCallBack(noteError, &problem);
}

/// The linker goes by names, so the types do not matter.
void LibraryLinker::declareNeeds() {
  for (Operation &op : module.getOps())
    if (isDeclaration(&op))
      linked.getOrInsertFunction(SymbolTable::getSymbolName(&op).getValue(),
                                 llvm::Type::getVoidTy(context));
}

LogicalResult LibraryLinker::take(llvm::MemoryBufferRef library) {
  auto refuse = [&] {
    return emitError(module.getLoc()) << "cannot link '" << library.getBufferIdentifier() << "': ";
  };
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> source = llvm::getLazyIRModule(
      llvm::MemoryBuffer::getMemBufferCopy(library.getBuffer()), error, context);
  if (!source)
    return refuse() << error.getMessage();
  const llvm::Triple &own = source->getTargetTriple(), &wanted = linked.getTargetTriple();
  auto isA32 = [](const llvm::Triple &triple) { return triple.isARM() || triple.isThumb(); };
  if (!own.empty() && own.getArch() != wanted.getArch() && !(isA32(own) && isA32(wanted)))
    return refuse() << "it was made for '" << own.str() << "', not for '" << wanted.str() << "'";
  if (llvm::Error unread = source->materializeMetadata())
    return refuse() << toString(std::move(unread));
  // Libraries may disagree on these, and the module has its own.
  for (llvm::NamedMDNode &note : llvm::make_early_inc_range(source->named_metadata()))
    source->eraseNamedMetadata(&note);
  for (llvm::GlobalVariable &list : llvm::make_early_inc_range(source->globals()))
    if (list.getName() == "llvm.used" || list.getName() == "llvm.compiler.used")
      list.eraseFromParent();
  if (llvm::Linker::linkModules(linked, std::move(source), llvm::Linker::LinkOnlyNeeded))
    return refuse() << problem;
  return success();
}

/// A setting often guards code for another chip, which must be gone before selection.
void LibraryLinker::applySettings() {
  for (llvm::GlobalVariable &variable : linked.globals()) {
    auto setting = libraries.settings.find(variable.getName());
    if (setting == libraries.settings.end() || !variable.isDeclaration() ||
        !variable.getValueType()->isIntegerTy() || symbols.lookup(variable.getName()))
      continue;
    variable.setInitializer(llvm::ConstantInt::get(variable.getValueType(), setting->second));
    variable.setConstant(true);
  }
  for (llvm::Function &function : linked) {
    for (bool changed = !function.isDeclaration(); changed;) {
      changed = false;
      for (llvm::BasicBlock &block : function) {
        changed |= llvm::SimplifyInstructionsInBlock(&block);
        changed |= llvm::ConstantFoldTerminator(&block, /*DeleteDeadConditions=*/true);
      }
      changed |= llvm::removeUnreachableBlocks(function);
    }
  }
}

void LibraryLinker::internalize() {
  for (llvm::GlobalValue &value : linked.global_values()) {
    auto *object = dyn_cast<llvm::GlobalObject>(&value);
    if (object)
      object->setComdat(nullptr);
    Operation *own = value.hasName() ? symbols.lookup(value.getName()) : nullptr;
    if (value.hasLocalLinkage() && (own || !value.hasName())) {
      value.setName("library." + value.getName());
    } else if (own && !isDeclaration(own)) {
      // The module's definition wins.
      if (auto *function = dyn_cast<llvm::Function>(&value))
        function->deleteBody();
      else if (auto *variable = dyn_cast<llvm::GlobalVariable>(&value))
        variable->setInitializer(nullptr);
      value.setLinkage(llvm::GlobalValue::ExternalLinkage);
    } else if (!value.isDeclaration() && !value.hasAppendingLinkage()) {
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    if (auto *function = dyn_cast<llvm::Function>(&value)) {
      function->removeFnAttr("target-cpu");
      function->removeFnAttr("target-features");
    }
  }
}

void LibraryLinker::eraseUnused() {
  for (bool changed = true; changed;) {
    changed = false;
    for (llvm::GlobalValue &value : llvm::make_early_inc_range(linked.global_values())) {
      value.removeDeadConstantUsers();
      if (value.use_empty() && !value.hasAppendingLinkage() &&
          (value.isDeclaration() || !symbols.lookup(value.getName()))) {
        value.eraseFromParent();
        changed = true;
      }
    }
  }
}

LogicalResult LibraryLinker::merge(ModuleOp imported) {
  for (Operation &op : llvm::make_early_inc_range(imported.getOps())) {
    auto name = op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    Operation *own = name ? symbols.lookup(name) : nullptr;
    if (own && isDeclaration(&op))
      continue;
    auto declared = dyn_cast_or_null<LLVM::LLVMFuncOp>(own);
    if (auto defined = dyn_cast<LLVM::LLVMFuncOp>(op);
        declared && defined && declared.getFunctionType() != defined.getFunctionType())
      return emitError(own->getLoc())
             << "'" << name.getValue() << "' is declared as " << declared.getFunctionType()
             << ", but a library defines it as " << defined.getFunctionType();
    if (own && !isDeclaration(own))
      return emitError(own->getLoc()) << "a library defines '" << name.getValue() << "' too";
    if (own)
      symbols.erase(own);
    op.moveBefore(module.getBody(), module.getBody()->end());
  }
  return verify(module);
}

LogicalResult LibraryLinker::run() {
  SmallVector<std::unique_ptr<llvm::MemoryBuffer>> files;
  SmallVector<llvm::MemoryBufferRef> all;
  for (const std::string &path : libraries.files) {
    auto file = readSourceFile(path);
    if (!file)
      return emitError(module.getLoc(), toString(file.takeError()));
    all.push_back(*files.emplace_back(std::move(*file)));
  }
  llvm::append_range(all, libraries.buffers);

  // A library may need an earlier one.
  declareNeeds();
  auto countDefinitions = [&] {
    return llvm::count_if(linked.global_values(), [](llvm::GlobalValue &value) {
      return !value.isDeclaration() && !value.hasLocalLinkage();
    });
  };
  for (ptrdiff_t before = -1; std::exchange(before, countDefinitions()) != countDefinitions();)
    for (llvm::MemoryBufferRef library : all) {
      bool isTaken = false;
      guardReader("cannot link '" + library.getBufferIdentifier() + "': the file is damaged",
                  [&] { isTaken = succeeded(take(library)); });
      if (!isTaken)
        return failure();
    }
  std::string problems;
  llvm::raw_string_ostream log(problems);
  if (bool brokenDebugInfo = false; llvm::verifyModule(linked, &log, &brokenDebugInfo))
    return emitError(module.getLoc())
           << "a library has invalid IR: " << StringRef(problems).rtrim();
  llvm::StripDebugInfo(linked);
  internalize();
  applySettings();
  eraseUnused();

  SmallString<0> bitcode;
  llvm::raw_svector_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(linked, stream);
  ImportOptions options;
  options.keepsNames = true;
  StringRef name = all.size() == 1 ? all.front().getBufferIdentifier() : "libraries";
  OwningOpRef<ModuleOp> imported = importLlvmIr({bitcode, name}, *module.getContext(), options);
  return imported ? merge(*imported) : failure();
}

LogicalResult lathe::linkLibraries(ModuleOp module, Libraries libraries) {
  gcn::addDeviceLibraries(module, libraries);
  if (libraries.files.empty() && libraries.buffers.empty())
    return success();
  gcn::addDefaultSettings(module, libraries);
  return LibraryLinker(module, libraries).run();
}
