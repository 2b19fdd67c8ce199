// Decides a module's target from the options and from what the module says of itself.

#include "passes/pipelines/Target.h"
#include "conversions/emit/Attributes.h"
#include "conversions/emit/Object.h"
#include "dialects/mach/CodeSize.h"
#include "dialects/mach/TargetInfo.h"
#include "passes/pipelines/BackEnds.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"

using namespace mlir;
using namespace lathe;
using LLVM::LLVMDialect;

static StringRef getString(ModuleOp module, StringRef name) {
  auto attr = module->getAttrOfType<StringAttr>(name);
  return attr ? attr.getValue() : "";
}

/// The module's gpu.module, or null.
static FailureOr<Operation *> findGpuModule(ModuleOp module) {
  Block &body = *module.getBody();
  auto found = llvm::find_if(
      body, [](Operation &op) { return op.getName().getStringRef() == "gpu.module"; });
  if (found == body.end())
    return static_cast<Operation *>(nullptr);
  for (Operation &op : body)
    if (&op != &*found)
      return emitError(op.getLoc(), "cannot compile this beside a gpu.module: the gpu.module must "
                                    "be all that the module holds, or else be compiled by "
                                    "gcn-attach-target and gpu-module-to-binary");
  return &*found;
}

/// Moves device code up into `module`, from where convert-gpu-to-rocdl leaves it.
static void unwrap(Operation &device, ModuleOp module) {
  Block &body = *module.getBody();
  if (Attribute layout = device.getAttr(LLVMDialect::getDataLayoutAttrName()))
    module->setAttr(LLVMDialect::getDataLayoutAttrName(), layout);
  module->removeAttr("gpu.container_module");
  body.getOperations().splice(body.end(), device.getRegion(0).front().getOperations());
  device.erase();
}

static FailureOr<llvm::Triple> chooseTriple(ModuleOp module, StringRef option, StringRef own) {
  if (option.empty() && own.empty())
    return emitError(module.getLoc(), "the input names no target, and no triple was given");
  llvm::Triple triple(llvm::Triple::normalize(option.empty() ? own : option));
  const BackEnd *backEnd = findBackEnd(triple);
  for (const llvm::Triple &named : {triple, llvm::Triple(llvm::Triple::normalize(own))})
    if (named.getArch() != llvm::Triple::UnknownArch && !named.isLittleEndian())
      return emitError(module.getLoc())
             << "unsupported target '" << named.str() << "': big-endian code is not supported";
  if (triple.isArmMClass())
    return emitError(module.getLoc()) << "unsupported target '" << triple.str()
                                      << "': the M profile and its MVE are not supported";
  if (!backEnd)
    return emitError(module.getLoc())
           << "unsupported target '" << triple.str()
           << "': the targets are amdgcn-amd-amdhsa, and little-endian ARMv7 and AArch64 with ELF";
  llvm::Triple madeFor(llvm::Triple::normalize(own));
  bool isNeutral = own.empty() || madeFor.getArchName() == "unknown";
  if (!isNeutral && findBackEnd(madeFor) != backEnd)
    return emitError(module.getLoc())
           << "the input was made for '" << own << "', not for '" << triple.str() << "'";
  return triple;
}

/// Layout strings gain parts from one LLVM release to the next, so compare what they say.
static bool layOutAlike(const llvm::DataLayout &a, const llvm::DataLayout &b) {
  llvm::LLVMContext context;
  SmallVector<llvm::Type *> types = {
      llvm::Type::getHalfTy(context), llvm::Type::getFloatTy(context),
      llvm::Type::getDoubleTy(context), llvm::StructType::get(context)};
  for (unsigned bits : {1, 8, 16, 32, 64, 128})
    types.push_back(llvm::IntegerType::get(context, bits));
  for (unsigned bytes : {2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256})
    types.push_back(llvm::FixedVectorType::get(llvm::Type::getInt8Ty(context), bytes));
  for (unsigned space : llvm::seq(7U))
    types.push_back(llvm::PointerType::get(context, space));
  return a.isBigEndian() == b.isBigEndian() && llvm::all_of(types, [&](llvm::Type *type) {
           return a.getTypeSizeInBits(type) == b.getTypeSizeInBits(type) &&
                  a.getABITypeAlign(type) == b.getABITypeAlign(type);
         });
}

static LogicalResult setDataLayout(ModuleOp module, const llvm::Triple &triple) {
  std::string wanted = triple.computeDataLayout();
  StringRef own = getString(module, LLVMDialect::getDataLayoutAttrName());
  if (!own.empty() && own != wanted) {
    auto parsed = llvm::DataLayout::parse(llvm::UpgradeDataLayoutString(own, triple.str()));
    if (!parsed)
      return emitError(module.getLoc()) << "bad data layout: " << toString(parsed.takeError());
    if (!layOutAlike(*parsed, llvm::DataLayout(wanted)))
      return emitError(module.getLoc()) << "the input has the data layout '" << own << "', but "
                                        << triple.str() << " has '" << wanted << "'";
  }
  module->setAttr(LLVMDialect::getDataLayoutAttrName(),
                  StringAttr::get(module.getContext(), wanted));
  return success();
}

static SmallVector<LLVM::LLVMFuncOp> getDefinitions(ModuleOp module) {
  return llvm::to_vector(llvm::make_filter_range(
      module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp func) { return !func.isExternal(); }));
}

/// Empty if they differ and may.
static FailureOr<StringRef> getCpuOfFunctions(ModuleOp module, const BackEnd &backEnd) {
  StringRef cpu;
  for (LLVM::LLVMFuncOp func : getDefinitions(module)) {
    StringRef own = func.getTargetCpu().value_or(cpu);
    if (!cpu.empty() && own != cpu && !backEnd.bindsToCpu)
      return StringRef();
    if (!cpu.empty() && own != cpu)
      return emitError(func.getLoc()) << "'" << func.getName() << "' is for " << own
                                      << " and an earlier function for " << cpu << ": name one CPU";
    cpu = own;
  }
  return cpu;
}

static LogicalResult checkCpuOfFunctions(ModuleOp module, StringRef cpu) {
  for (LLVM::LLVMFuncOp func : getDefinitions(module))
    if (StringRef own = func.getTargetCpu().value_or(""); !own.empty() && own != cpu)
      return emitError(func.getLoc())
             << "'" << func.getName() << "' was made for " << own << ", not for " << cpu;
  return success();
}

/// The module's target gains a feature only if every function that lists any has it.
static SmallVector<StringRef> getFeaturesOfFunctions(ModuleOp module) {
  llvm::SetVector<LLVM::TargetFeaturesAttr> lists;
  for (LLVM::LLVMFuncOp func : getDefinitions(module))
    if (func.getTargetFeaturesAttr())
      lists.insert(func.getTargetFeaturesAttr());
  SmallVector<StringRef> features;
  for (LLVM::TargetFeaturesAttr list : lists)
    for (StringAttr feature : list.getFeatures())
      if (feature.getValue().starts_with("-") ||
          llvm::all_of(lists, [&](auto other) { return other.contains(feature); }))
        features.push_back(feature);
  return features;
}

/// Keeps the last mention of each feature, so that giving the same options again changes nothing.
static FailureOr<std::string> joinFeatures(ModuleOp module, ArrayRef<StringRef> features) {
  llvm::MapVector<StringRef, StringRef> last;
  for (StringRef feature : llvm::reverse(features)) {
    if (!feature.starts_with("+") && !feature.starts_with("-"))
      return emitError(module.getLoc()) << "the feature '" << feature << "' needs a + or a -";
    last.insert({feature.drop_front(), feature});
  }
  return llvm::join(llvm::reverse(llvm::make_second_range(last)), ",");
}

/// Takes the option if there is one, else what the module's `mach.target` has.
static FailureOr<StringRef> choose(ModuleOp module, StringRef what, StringRef option, StringRef own,
                                   ArrayRef<StringRef> allowed = {}) {
  if (!option.empty() && !own.empty() && option != own)
    return emitError(module.getLoc())
           << "the input was made for the " << what << " '" << own << "', not '" << option << "'";
  StringRef value = option.empty() ? own : option;
  if (!value.empty() && !allowed.empty() && !llvm::is_contained(allowed, value))
    return emitError(module.getLoc()) << "the " << what << " must be "
                                      << llvm::join(allowed, " or ") << ", not '" << value << "'";
  return value;
}

static mach::TargetAttr chooseTarget(ModuleOp module, const llvm::Triple &triple,
                                     const TargetOptions &options, mach::TargetAttr own) {
  const BackEnd &backEnd = *findBackEnd(triple);
  FailureOr<StringRef> cpu = choose(module, "CPU", options.cpu, own ? own.getCpu() : "");
  if (succeeded(cpu) && cpu->empty())
    cpu = getCpuOfFunctions(module, backEnd);
  FailureOr<StringRef> floatAbi =
      choose(module, "float ABI", options.floatAbi, own ? own.getFloatAbi() : "", {"soft", "hard"});
  FailureOr<StringRef> relocation = choose(module, "relocation model", options.relocationModel,
                                           own ? own.getRelocationModel() : "", {"static", "pic"});
  if (succeeded(relocation) && relocation->empty() && !own && !triple.isAMDGCN() &&
      findModuleFlag(module, "PIC Level").value_or(0) != 0)
    relocation = StringRef("pic");

  SmallVector<StringRef> features;
  if (own) {
    own.getFeatures().split(features, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  } else {
    features = getFeaturesOfFunctions(module);
    llvm::erase_if(features, [&](StringRef f) { return !backEnd.inheritsFeature(f.drop_front()); });
  }
  StringRef(options.features).split(features, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  FailureOr<std::string> joined = joinFeatures(module, features);

  if (failed(cpu) || failed(floatAbi) || failed(relocation) || failed(joined))
    return nullptr;
  return mach::TargetAttr::get(module.getContext(), backEnd.dialect, triple.str(), *cpu, *joined,
                               *floatAbi, *relocation);
}

/// Gives a target of its own to each function whose CPU or features are not the module's.
static LogicalResult setTargetsOfFunctions(ModuleOp module, mach::TargetAttr shared,
                                           const TargetOptions &options) {
  DenseMap<std::pair<Attribute, Attribute>, mach::TargetAttr> known;
  for (LLVM::LLVMFuncOp func : getDefinitions(module)) {
    LLVM::TargetFeaturesAttr list = func.getTargetFeaturesAttr();
    if (func->hasAttr(mach::kTargetAttrName) || (!list && !func.getTargetCpu()))
      continue;
    mach::TargetAttr &target = known[{list, func.getTargetCpuAttr()}];
    if (!target) {
      SmallVector<StringRef> features;
      if (list)
        llvm::append_range(features, list.getFeatures());
      StringRef(options.features).split(features, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
      FailureOr<std::string> joined = joinFeatures(module, features);
      if (failed(joined))
        return failure();
      StringRef cpu = shared.getCpu().empty() ? func.getTargetCpu().value_or("") : shared.getCpu();
      target =
          mach::TargetAttr::get(module.getContext(), shared.getTargetDialect(), shared.getTriple(),
                                cpu, *joined, shared.getFloatAbi(), shared.getRelocationModel());
    }
    if (target == shared)
      continue;
    func->setAttr(mach::kTargetAttrName, target);
    if (!mach::TargetInfo::lookup(func))
      return failure();
  }
  return success();
}

/// A target ignores the features that change none of its code, and so would ignore a misspelt one.
static LogicalResult checkFeatureNames(ModuleOp module, const llvm::Triple &triple,
                                       StringRef features) {
  if (StringRef feature = findUnknownFeature(triple, features); !feature.empty())
    return emitError(module.getLoc()) << "unknown feature '" << feature << "' for " << triple.str();
  return success();
}

/// Only on AArch64 do the models differ.
static LogicalResult checkCodeModel(ModuleOp module, const llvm::Triple &triple, StringRef model) {
  // By llvm::CodeModel::Model.
  constexpr StringLiteral kModels[] = {"tiny", "small", "kernel", "medium", "large"};
  if (std::optional<uint64_t> own = findModuleFlag(module, "Code Model");
      own && *own < std::size(kModels) && (model.empty() || model == "small"))
    model = kModels[*own];
  if (model.empty() || model == "small" ||
      (!triple.isAArch64() && (model == "medium" || model == "large")))
    return success();
  return emitError(module.getLoc())
         << "the code model '" << model << "' is not supported on " << triple.str();
}

/// Import has refused these in LLVM IR, at the instruction.
static LogicalResult checkFunctions(ModuleOp module) {
  for (LLVM::LLVMFuncOp func : getDefinitions(module))
    if (func.getPersonality())
      for (Block &block : func.getBody())
        if (isa<LLVM::InvokeOp, LLVM::ResumeOp>(block.back()))
          return emitError(block.back().getLoc(), "C++ exceptions are not supported");
  return success();
}

static LogicalResult setFramePointer(ModuleOp module, StringRef option) {
  if (option.empty())
    return success();
  auto kind = LLVM::framePointerKind::symbolizeFramePointerKind(option);
  if (!kind)
    return emitError(module.getLoc()) << "unknown choice of frame pointers '" << option << "'";
  for (LLVM::LLVMFuncOp func : getDefinitions(module))
    if (!func.getFramePointerAttr())
      func.setFramePointerAttr(LLVM::FramePointerKindAttr::get(module.getContext(), *kind));
  return success();
}

static LogicalResult setMaxRegisters(ModuleOp module, mach::MachDialect &dialect,
                                     ArrayRef<std::string> options) {
  if (options.empty())
    return success();
  Builder builder(module);
  NamedAttrList limits(module->getAttrOfType<DictionaryAttr>(mach::kMaxRegistersAttrName));
  for (StringRef option : options) {
    auto [bank, text] = option.split('=');
    unsigned count = 0;
    if (bank.empty() || text.getAsInteger(10, count))
      return emitError(module.getLoc()) << "a register budget is BANK=N, not '" << option << "'";
    limits.set(bank, builder.getI64IntegerAttr(count));
  }
  NamedAttribute attribute(mach::kMaxRegistersAttrName, limits.getDictionary(module.getContext()));
  module->setAttr(attribute.getName(), attribute.getValue());
  return dialect.verifyOperationAttribute(module, attribute);
}

LogicalResult lathe::setTarget(ModuleOp module, const TargetOptions &options) {
  MLIRContext *context = module.getContext();
  auto *machDialect = context->getOrLoadDialect<mach::MachDialect>();
  FailureOr<Operation *> device = findGpuModule(module);
  if (failed(device))
    return failure();
  if (*device && !findUpstreamOp(*device))
    unwrap(**device, module);

  auto own = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
  FailureOr<llvm::Triple> triple = chooseTriple(
      module, options.triple,
      own ? own.getTriple() : getString(module, LLVMDialect::getTargetTripleAttrName()));
  if (failed(triple) || failed(setDataLayout(module, *triple)))
    return failure();
  if (failed(checkCodeModel(module, *triple, options.codeModel)) ||
      failed(checkFunctions(module)) || failed(setFramePointer(module, options.framePointer)))
    return failure();
  mach::TargetAttr target = chooseTarget(module, *triple, options, own);
  if (!target || failed(checkFeatureNames(module, *triple, options.features)))
    return failure();
  context->getOrLoadDialect(target.getTargetDialect());
  if (!machDialect->getTarget(target, [&] { return emitError(module.getLoc()); }))
    return failure();
  if (findBackEnd(*triple)->bindsToCpu
          ? failed(checkCpuOfFunctions(module, target.getCpu()))
          : !own && failed(setTargetsOfFunctions(module, target, options)))
    return failure();
  module->setAttr(mach::kTargetAttrName, target);
  module->setAttr(LLVMDialect::getTargetTripleAttrName(), StringAttr::get(context, triple->str()));
  if (failed(setMaxRegisters(module, *machDialect, options.maxRegisters)))
    return failure();
  if (options.functionSections)
    module->setAttr(kFunctionSectionsAttrName, UnitAttr::get(context));
  if (options.dataSections)
    module->setAttr(kDataSectionsAttrName, UnitAttr::get(context));
  if (options.branchReach != 0)
    module->setAttr(mach::kBranchReachAttrName,
                    Builder(context).getI64IntegerAttr(options.branchReach));

  for (LLVM::LLVMFuncOp func : module.getOps<LLVM::LLVMFuncOp>())
    if (func->hasAttr("rocdl.kernel"))
      func.setCConv(LLVM::CConv::AMDGPU_KERNEL);

  // Machine code in the input has not been checked against this chip.
  if (target != own && !module.getOps<mach::FuncOp>().empty())
    return verify(module);
  return success();
}
