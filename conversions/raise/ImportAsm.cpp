#include "conversions/raise/ImportAsm.h"
#include "conversions/raise/Function.h"
#include "conversions/raise/GcnKernels.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/MCSymbol.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::raise;

/// The assembler must know the chip before it reads `.amdgcn_target "TRIPLE--CHIP:xnack-"`.
static void readTargetId(StringRef text, AsmTarget &flags) {
  auto [triple, id] =
      text.split(".amdgcn_target").second.split('"').second.split('"').first.split("--");
  if (id.empty())
    return;
  flags.triple = flags.triple.empty() ? triple.str() : flags.triple;
  SmallVector<StringRef> parts;
  id.split(parts, ':');
  flags.cpu = flags.cpu.empty() ? parts.front().str() : flags.cpu;
  for (StringRef mode : llvm::drop_begin(parts))
    if (!mode.empty())
      flags.features = (mode.take_back() + mode.drop_back() + (flags.features.empty() ? "" : ",") +
                        flags.features)
                           .str();
}

/// Adds the features that directives such as `.fpu` have turned on.
static void addFeatures(const Listing &listing, AsmTarget &flags) {
  const llvm::FeatureBitset &before = listing.mc.subtarget->getFeatureBits();
  for (const llvm::SubtargetFeatureKV &feature : listing.subtarget->getEnabledProcessorFeatures())
    if (!before.test(feature.Value))
      flags.features += (flags.features.empty() ? "+" : ",+") + std::string(feature.Key);
}

static LogicalResult raiseModule(ModuleOp module, const Listing &listing, StringRef object) {
  const mach::TargetInfo &target = *mach::TargetInfo::lookup(module);
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  StringAttr file = cast<FileLineColLoc>(module.getLoc()).getFilename();
  Outline outline(listing.lines);

  // For each name, the one function that mentions it, or null.
  llvm::StringMap<const Outline::Function *> mentions;
  auto noteMentions = [&](ArrayRef<Line> lines, const Outline::Function *owner) {
    for (const Line &line : lines)
      forEachName(line.getTail(), [&](StringRef name) {
        auto &entry = mentions.try_emplace(name, owner).first->second;
        entry = entry == owner ? owner : nullptr;
      });
  };
  noteMentions(outline.rest, nullptr);
  SmallVector<mach::FuncOp> functions;
  for (const Outline::Function &source : outline.functions) {
    noteMentions(source.lines, &source);
    auto func = mach::FuncOp::create(builder, FileLineColLoc::get(file, source.label.line, 1),
                                     source.name, builder.getFunctionType({}, {}));
    func.setStage(mach::Stage::Final);
    func.setBinding(source.binding);
    func.setExposure(source.exposure);
    if (!source.section.empty())
      func.setSection(source.section);
    if (source.alignment != 0)
      func.setAlignment(source.alignment);
    functions.push_back(func);
  }
  if (!object.empty() && failed(describeKernels(module, object)))
    return failure();
  if (!object.empty())
    describeFrames(module, listing.lines);
  std::unique_ptr<Syntax> syntax = Syntax::create(target);
  for (auto [source, func] : llvm::zip(outline.functions, functions)) {
    auto isNamedOutside = [&, own = &source](StringRef name) {
      auto found = mentions.find(name);
      return found != mentions.end() && found->second != own;
    };
    if (failed(raiseFunction(source, func, listing, *syntax, isNamedOutside)))
      return failure();
  }

  SmallVector<Attribute> rest;
  for (const Line &line : outline.rest)
    rest.push_back(builder.getStringAttr(line.text + (line.kind == Line::Kind::Label ? ":" : "")));
  if (!rest.empty())
    module->setAttr("llvm.module_asm", builder.getArrayAttr(rest));
  return verify(module);
}

OwningOpRef<ModuleOp>
lathe::importAsm(llvm::MemoryBufferRef input, MLIRContext &context, AsmTarget flags,
                 function_ref<LogicalResult(ModuleOp, const AsmTarget &)> setTarget) {
  auto locate = [&](int line, int column) {
    return FileLineColLoc::get(&context, input.getBufferIdentifier(), std::max(line, 0),
                               std::max(column, 0));
  };
  readTargetId(input.getBuffer(), flags);
  // The flags must be valid before the assembler sees them.
  OwningOpRef<ModuleOp> module = ModuleOp::create(locate(0, 0));
  if (failed(setTarget(*module, flags)))
    return nullptr;

  auto attr = (*module)->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
  // Text of another kind has an error on every line.
  bool hasError = false;
  auto report = [&](const llvm::SMDiagnostic &message, llvm::MCContext &) {
    if (message.getKind() == llvm::SourceMgr::DK_Error && !std::exchange(hasError, true))
      emitError(locate(message.getFilename().empty() ? message.getLineNo() : 0,
                       message.getColumnNo() + 1),
                message.getMessage());
  };
  // The listing is read line by line, and its names without their escapes.
  auto checkNames = [&](llvm::MCAssembler &code) -> LogicalResult {
    auto isOdd = [](const auto &named) {
      return named.getName().find_first_of("\"\\\n") != StringRef::npos;
    };
    if (llvm::any_of(code, isOdd) || llvm::any_of(code.symbols(), isOdd))
      return emitError(locate(0, 0), "a name with a quote, backslash or newline cannot be raised");
    return success();
  };
  AssemblerJob job = {
      input.getBuffer(), llvm::Triple(attr.getTriple()), attr.getCpu(), attr.getFeatures(), report,
      checkNames};
  SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  if (failed(runAssembler(job, stream)))
    return nullptr;
  Listing listing(job);
  if (!listing.subtarget)
    return nullptr;
  for (const Line &line : listing.lines)
    if (line.text == ".code 16" || (line.isInstruction() && job.triple.isThumb())) {
      emitError(locate(static_cast<int>(line.line), 1), "Thumb code cannot be raised");
      return nullptr;
    }

  addFeatures(listing, flags);
  module = ModuleOp::create(locate(0, 0));
  if (failed(setTarget(*module, flags)) ||
      failed(raiseModule(*module, listing, job.triple.isAMDGCN() ? object.str() : "")))
    return nullptr;
  return module;
}
