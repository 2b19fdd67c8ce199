// Lathe's place in upstream's flow from gpu.module to gpu.binary.

#include "conversions/emit/Attributes.h"
#include "conversions/upstream/Dialects.h"
#include "dialects/gcn/Gcn.h"
#include "passes/pipelines/BackEnds.h"
#include "passes/pipelines/Compile.h"
#include "passes/pipelines/Output.h"
#include "passes/pipelines/Registration.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

namespace lathe {
#define GEN_PASS_DEF_GCNATTACHTARGETPASS
#include "passes/pipelines/Passes.h.inc"
} // namespace lathe

using namespace mlir;
using namespace lathe;
using gcn::GpuTargetAttr;
using ROCDL::ROCDLTargetAttr;

static ROCDLTargetAttr getEquivalent(Attribute attribute) {
  auto own = cast<GpuTargetAttr>(attribute);
  return ROCDLTargetAttr::get(own.getContext(), own.getO(), own.getTriple(), own.getChip(),
                              own.getFeatures(), own.getAbi(), own.getFlags(), own.getLink());
}

/// Where upstream looks.
static std::string findToolkit(const gpu::TargetOptions &options) {
  if (!options.getToolkitPath().empty())
    return options.getToolkitPath().str();
  for (StringRef variable : {"ROCM_PATH", "ROCM_ROOT", "ROCM_HOME"})
    if (std::optional<std::string> path = llvm::sys::Process::GetEnv(variable))
      return *path;
  return "/opt/rocm";
}

static FailureOr<Libraries> getLibraries(Operation *device, ROCDLTargetAttr target,
                                         const gpu::TargetOptions &options) {
  Libraries libraries;
  ArrayRef<Attribute> own = target.getLink() ? target.getLink().getValue() : ArrayRef<Attribute>();
  for (Attribute library : llvm::concat<const Attribute>(options.getLibrariesToLink(), own)) {
    auto resource = dyn_cast<DenseResourceElementsAttr>(library);
    if (auto path = dyn_cast<StringAttr>(library))
      libraries.files.push_back(path.str());
    else if (ArrayRef<char> bytes = resource ? resource.getData() : ArrayRef<char>();
             !bytes.empty())
      libraries.buffers.emplace_back(StringRef(bytes.data(), bytes.size()),
                                     resource.getRawHandle().getKey());
    else
      return emitError(device->getLoc()) << "cannot link " << library << ": it holds no bitcode";
  }
  libraries.toolkit = findToolkit(options);
  bool fast = target.hasFastMath();
  libraries.settings = {{"__oclc_daz_opt", fast || target.hasDaz()},
                        {"__oclc_finite_only_opt", fast || target.hasFiniteOnly()},
                        {"__oclc_unsafe_math_opt", fast || target.hasUnsafeMath()},
                        {"__oclc_correctly_rounded_sqrt32", !fast && target.hasCorrectSqrt()}};
  return libraries;
}

/// A module that holds a copy of `device`, for this target alone.
static OwningOpRef<ModuleOp> isolate(gpu::GPUModuleOp device, ROCDLTargetAttr target) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(device.getLoc());
  auto builder = ImplicitLocOpBuilder::atBlockEnd(device.getLoc(), module->getBody());
  auto copy = cast<gpu::GPUModuleOp>(builder.clone(*device));
  copy.removeTargetsAttr();
  int version = 0;
  target.getAbi().getAsInteger(10, version);
  builder.setInsertionPointToEnd(copy.getBody());
  LLVM::ModuleFlagsOp::create(builder, builder.getArrayAttr(builder.getAttr<LLVM::ModuleFlagAttr>(
                                           LLVM::ModFlagBehavior::Error,
                                           builder.getStringAttr("amdhsa_code_object_version"),
                                           builder.getI32IntegerAttr(version))));
  return module;
}

namespace {

struct GpuTarget : gpu::TargetAttrInterface::FallbackModel<GpuTarget> {
  static std::optional<SmallVector<char, 0>> serializeToObject(Attribute attribute, Operation *op,
                                                               const gpu::TargetOptions &options) {
    ROCDLTargetAttr target = getEquivalent(attribute);
    auto refuse = [&](StringRef cause) {
      emitError(op->getLoc(), "#gcn.target ") << cause;
      return std::nullopt;
    };
    auto device = dyn_cast<gpu::GPUModuleOp>(op);
    if (!device)
      return refuse("compiles only a gpu.module");
    if (options.getCompilationTarget() == gpu::CompilationTarget::Offload)
      return refuse("makes no LLVM bitcode: the format must be isa, bin or fatbin");
    if (!target.hasWave64())
      return refuse("compiles only for waves of 64 lanes");
    FailureOr<Libraries> libraries = getLibraries(device, target, options);
    if (failed(libraries))
      return std::nullopt;

    CompilePassOptions settings;
    settings.triple = target.getTriple();
    settings.cpu = target.getChip();
    settings.features = target.getFeatures();
    settings.optLevel = target.getO();
    OwningOpRef<ModuleOp> module = isolate(device, target);
    auto manager = PassManager::on<ModuleOp>(op->getContext());
    manager.addPass(createCompilePass(settings, std::move(*libraries)));
    bool isText = options.getCompilationTarget() == gpu::CompilationTarget::Assembly;
    SmallVector<char, 0> bytes;
    if (failed(manager.run(*module)) ||
        failed(emitOutput(*module, isText ? OutputKind::Assembly : OutputKind::CodeObject, bytes)))
      return std::nullopt;
    return bytes;
  }

  /// It names `#rocdl.target`, which stock tools can load and launch.
  static Attribute createObject(Attribute attribute, Operation *device,
                                const SmallVector<char, 0> &bytes,
                                const gpu::TargetOptions &options) {
    bool isText = options.getCompilationTarget() == gpu::CompilationTarget::Assembly;
    return gpu::ObjectAttr::get(
        getEquivalent(attribute),
        isText ? gpu::CompilationTarget::Assembly : gpu::CompilationTarget::Binary,
        StringAttr::get(attribute.getContext(), StringRef(bytes.data(), bytes.size())),
        /*properties=*/nullptr, isText ? nullptr : ROCDL::getKernelMetadata(device, bytes));
  }
};

struct GcnAttachTargetPass : lathe::impl::GcnAttachTargetPassBase<GcnAttachTargetPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const final { registerDialects(registry); }

  DictionaryAttr getFlags() {
    Builder builder(&getContext());
    NamedAttrList flags;
    const std::pair<StringRef, bool> all[] = {{"no_wave64", !wave64},
                                              {"fast", fast},
                                              {"daz", daz},
                                              {"finite_only", finiteOnly},
                                              {"unsafe_math", unsafeMath},
                                              {"unsafe_sqrt", !correctSqrt}};
    for (auto [name, isSet] : all)
      if (isSet)
        flags.append(name, builder.getUnitAttr());
    return flags.empty() ? nullptr : flags.getDictionary(&getContext());
  }

  void runOnOperation() final {
    Builder builder(&getContext());
    auto refuse = [&] { return emitError(getOperation()->getLoc()); };
    llvm::Regex matcher(moduleMatcher);
    if (std::string problem; !moduleMatcher.empty() && !matcher.isValid(problem)) {
      refuse() << "'" << moduleMatcher << "' is no regular expression: " << problem;
      return signalPassFailure();
    }
    auto target = GpuTargetAttr::getChecked(
        refuse, &getContext(), static_cast<int>(optLevel), StringRef(triple), StringRef(chip),
        StringRef(features), StringRef(abiVersion), getFlags(),
        link.empty() ? ArrayAttr() : builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(link)));
    if (!target)
      return signalPassFailure();
    for (Region &region : getOperation()->getRegions()) {
      for (auto device : region.getOps<gpu::GPUModuleOp>()) {
        if (!moduleMatcher.empty() && !matcher.match(device.getName()))
          continue;
        SetVector<Attribute> targets;
        if (ArrayAttr earlier = device.getTargetsAttr())
          targets.insert_range(earlier);
        targets.insert(target);
        device.setTargetsAttr(builder.getArrayAttr(targets.getArrayRef()));
      }
    }
  }
};

} // namespace

void lathe::registerGpuTarget(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, gcn::GcnDialect *, gpu::GPUDialect *) {
    GpuTargetAttr::attachInterface<GpuTarget>(*context);
    // Compilation happens inside another pass, where no dialect can be loaded.
    loadUpstreamDialects(*context);
    DialectRegistry own;
    registerMachineDialects(own);
    for (StringRef name : own.getDialectNames())
      context->getOrLoadDialect(name);
  });
}
