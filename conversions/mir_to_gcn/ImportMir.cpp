// Parses machine IR with LLVM's parser. No pass of LLVM's runs on it.
//
// The LLVM IR in the file, without the bodies of its functions, goes the way of any other input, so
// globals, kernel arguments and attributes mean what they mean there.

#include "conversions/mir_to_gcn/ImportMir.h"

#include "conversions/import/Import.h"
#include "conversions/mir_to_gcn/FunctionImporter.h"
#include "conversions/select/Selector.h"
#include "mlir/IR/Verifier.h"
#include "support/ReaderGuard.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

namespace {

class ModuleImporter {
public:
  ModuleImporter(llvm::MemoryBufferRef input, MLIRContext &context, const MirOptions &options)
      : input(input), context(context), options(options) {}

  OwningOpRef<ModuleOp> run();

private:
  Location locate(unsigned line = 0, unsigned column = 0) const {
    return FileLineColLoc::get(&context, input.getBufferIdentifier(), line, column);
  }
  LogicalResult parse();
  OwningOpRef<ModuleOp> importDeclarations();
  LogicalResult importFunction(const llvm::MachineFunction &function, LLVM::LLVMFuncOp declaration,
                               const Catalog &catalog);

  llvm::MemoryBufferRef input;
  MLIRContext &context;
  const MirOptions &options;
  llvm::LLVMContext sourceContext;
  std::unique_ptr<llvm::MIRParser> parser;
  std::unique_ptr<llvm::Module> source;
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::MachineModuleInfo> functions;
  llvm::StringMap<Outline> outlines;
  bool hasError = false;
};

} // namespace

LogicalResult ModuleImporter::parse() {
  sourceContext.setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *info, void *importer) {
        const auto *problem = dyn_cast<llvm::DiagnosticInfoMIRParser>(info);
        if (!problem || info->getSeverity() != llvm::DS_Error)
          return;
        auto &self = *static_cast<ModuleImporter *>(importer);
        const llvm::SMDiagnostic &error = problem->getDiagnostic();
        emitError(self.locate(std::max(error.getLineNo(), 0), error.getColumnNo() + 1),
                  error.getMessage());
        self.hasError = true;
      },
      this);
  auto stop = [&] { return hasError ? failure() : emitError(locate(), "cannot read machine IR"); };

  llvm::Triple triple;
  auto chooseLayout = [&](StringRef own, StringRef) -> std::optional<std::string> {
    triple = llvm::Triple(llvm::Triple::normalize(options.triple.empty() ? own : options.triple));
    return triple.isAMDGCN() ? std::optional(triple.computeDataLayout()) : std::nullopt;
  };
  parser = llvm::createMIRParser(llvm::MemoryBuffer::getMemBuffer(input), sourceContext);
  // LLVM's parser of IR crashes on some malformed constraints of inline assembly.
  guardReader("cannot read machine IR: LLVM's parser crashed on its LLVM IR",
              [&] { source = parser->parseIRModule(chooseLayout); });
  if (!source)
    return stop();
  if (!triple.isAMDGCN())
    return emitError(locate(), "machine IR can be imported only for -mtriple=amdgcn-amd-amdhsa");
  if (triple.getOS() == llvm::Triple::UnknownOS)
    triple = llvm::Triple("amdgcn-amd-amdhsa");
  source->setTargetTriple(triple);

  // An unknown chip is reported before LLVM takes it for the oldest one.
  OwningOpRef<ModuleOp> probe = ModuleOp::create(locate());
  if (!options.cpu.empty() && failed(options.setTarget(*probe, triple.str())))
    return failure();
  for (llvm::Function &function : *source)
    if (!options.cpu.empty() && function.hasFnAttribute("target-cpu"))
      function.addFnAttr("target-cpu", options.cpu);

  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUTarget();
  std::string problem;
  machine.reset(llvm::TargetRegistry::lookupTarget(triple, problem)
                    ->createTargetMachine(triple, options.cpu, options.features, {}, std::nullopt));
  functions = std::make_unique<llvm::MachineModuleInfo>(machine.get());
  bool isParsed = false;
  // The parser checks the code with LLVM's verifier, which crashes on some malformed operands.
  guardReader("cannot read machine IR: an instruction is malformed",
              [&] { isParsed = !parser->parseMachineFunctions(*source, *functions); });
  if (!isParsed || hasError)
    return stop();
  outlines = readOutlines(input);
  for (const llvm::Function &function : *source)
    if (functions->getMachineFunction(function) && !outlines.contains(function.getName()))
      return emitError(locate(), "the name of a function must be a plain or a quoted string");
  return success();
}

/// `mode` overrides the function's attributes.
static void applyDenormalModes(llvm::Function &function, const Outline &outline) {
  for (auto [attribute, types] :
       {std::pair("denormal-fp-math-f32", "fp32"), std::pair("denormal-fp-math", "fp64-fp16")}) {
    auto getMode = [&, types = types](StringRef side) {
      std::string value = outline.info.lookup((Twine("mode.") + types + side + "-denormals").str());
      return value.empty() ? "" : value == "true" ? "ieee" : "preserve-sign";
    };
    StringRef results = getMode("-output");
    StringRef sources = getMode("-input");
    if (!results.empty() || !sources.empty())
      function.addFnAttr(attribute, ((results.empty() ? "ieee" : results) + "," +
                                     (sources.empty() ? "ieee" : sources))
                                        .str());
  }
}

OwningOpRef<ModuleOp> ModuleImporter::importDeclarations() {
  std::unique_ptr<llvm::Module> copy = llvm::CloneModule(*source);
  llvm::StripDebugInfo(*copy);
  for (llvm::Function &function : *copy) {
    bool isDefined = outlines.contains(function.getName());
    llvm::GlobalValue::LinkageTypes linkage = function.getLinkage();
    llvm::MDNode *size = function.getMetadata("reqd_work_group_size");
    function.deleteBody();
    function.setComdat(nullptr);
    if (function.getCallingConv() != llvm::CallingConv::AMDGPU_KERNEL)
      function.setCallingConv(llvm::CallingConv::C);
    if (!isDefined)
      continue;
    function.setLinkage(linkage);
    function.setMetadata("reqd_work_group_size", size);
    applyDenormalModes(function, outlines.at(function.getName()));
    new llvm::UnreachableInst(sourceContext,
                              llvm::BasicBlock::Create(sourceContext, "", &function));
  }
  // Variables in LDS have become numbers.
  auto isLds = [](llvm::Constant *value) {
    return value->stripPointerCasts()->getType()->getPointerAddressSpace() ==
           llvm::AMDGPUAS::LOCAL_ADDRESS;
  };
  llvm::removeFromUsedLists(*copy, isLds);
  for (llvm::GlobalVariable &global : llvm::make_early_inc_range(copy->globals())) {
    global.removeDeadConstantUsers();
    if (isLds(&global) && global.use_empty())
      global.eraseFromParent();
  }

  std::string text;
  llvm::raw_string_ostream(text) << *copy;
  ImportOptions reading;
  reading.keepsNames = true;
  OwningOpRef<ModuleOp> module =
      importLlvmIr({text, input.getBufferIdentifier()}, context, reading);
  if (!module || failed(options.setTarget(*module, source->getTargetTriple().str())))
    return nullptr;
  return module;
}

LogicalResult ModuleImporter::importFunction(const llvm::MachineFunction &function,
                                             LLVM::LLVMFuncOp declaration, const Catalog &catalog) {
  const Outline &outline = outlines.at(function.getName());
  declaration->setLoc(locate(outline.name.line, outline.name.column));
  mach::FuncOp func = Selector::createFunction(declaration);
  OpBuilder(declaration).insert(func);
  const mach::TargetInfo &target = *mach::TargetInfo::lookup(func);
  return FunctionImporter(function, outline, catalog, func, target).run([&](const Launch &launch) {
    prepare::TypeLayout layout(declaration->getParentOfType<ModuleOp>());
    EntryInterface kernel;
    return success(succeeded(kernel.assume(declaration, layout, target, launch)) &&
                   succeeded(kernel.declare(func, declaration)));
  });
}

OwningOpRef<ModuleOp> ModuleImporter::run() {
  OwningOpRef<ModuleOp> module = succeeded(parse()) ? importDeclarations() : nullptr;
  if (!module)
    return nullptr;
  Catalog catalog(*machine->getMCInstrInfo());
  auto declarations = llvm::to_vector(module->getOps<LLVM::LLVMFuncOp>());
  for (LLVM::LLVMFuncOp declaration : declarations) {
    const llvm::Function *own = source->getFunction(declaration.getName());
    const llvm::MachineFunction *function = own ? functions->getMachineFunction(*own) : nullptr;
    if (function && failed(importFunction(*function, declaration, catalog)))
      return nullptr;
    if (!function && own && !own->isDeclaration()) {
      emitError(locate()) << "'" << own->getName() << "' has LLVM IR but no machine IR";
      return nullptr;
    }
  }
  for (LLVM::LLVMFuncOp declaration : declarations)
    declaration.erase();
  if (failed(verify(*module)))
    return nullptr;
  return module;
}

OwningOpRef<ModuleOp> gcn::importMir(llvm::MemoryBufferRef input, MLIRContext &context,
                                     const MirOptions &options) {
  return ModuleImporter(input, context, options).run();
}
