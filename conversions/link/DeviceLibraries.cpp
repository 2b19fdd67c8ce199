#include "conversions/link/DeviceLibraries.h"
#include "conversions/emit/Attributes.h"
#include "dialects/mach/Mach.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace mlir;
using namespace lathe;

void gcn::addDefaultSettings(ModuleOp module, Libraries &libraries) {
  auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
  llvm::AMDGPU::IsaVersion isa = llvm::AMDGPU::getIsaVersion(target.getCpu());
  libraries.settings.insert({
      {"__oclc_ISA_version", (1000 * isa.Major) + (100 * isa.Minor) + isa.Stepping},
      {"__oclc_ABI_version", findModuleFlag(module, "amdhsa_code_object_version").value_or(600)},
      {"__oclc_wavefrontsize64", 1},
      {"__oclc_correctly_rounded_sqrt32", 1},
      {"__oclc_daz_opt", 0},
      {"__oclc_finite_only_opt", 0},
      {"__oclc_unsafe_math_opt", 0},
  });
}

void gcn::addDeviceLibraries(ModuleOp module, Libraries &libraries) {
  if (libraries.toolkit.empty())
    return;
  for (StringRef name : {"ocml", "ockl"}) {
    std::string path = (libraries.toolkit + "/amdgcn/bitcode/" + name + ".bc").str();
    auto isFromIt = [&](LLVM::LLVMFuncOp function) {
      return function.isExternal() && function.getName().starts_with(("__" + name + "_").str());
    };
    if (llvm::any_of(module.getOps<LLVM::LLVMFuncOp>(), isFromIt) && llvm::sys::fs::exists(path))
      libraries.files.push_back(path);
  }
}

/// Null if the library is needed.
static Value buildEquivalent(LLVM::CallOp call, StringRef stem) {
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  Type type = call.getResult().getType();
  auto buildIntrinsic = [&](StringRef name) {
    auto op = LLVM::CallIntrinsicOp::create(builder, type, builder.getStringAttr("llvm." + name),
                                            call.getArgOperands(), call.getFastmathFlagsAttr());
    return op.getResult(0);
  };
  if (stem == "rsqrt") {
    Value root = buildIntrinsic("sqrt");
    Value one = LLVM::ConstantOp::create(builder, type, builder.getFloatAttr(type, 1.0));
    return LLVM::FDivOp::create(builder, one, root);
  }
  if (stem == "fmod")
    return LLVM::FRemOp::create(builder, type, call.getArgOperands());
  if (llvm::is_contained({"ceil", "fabs", "floor", "sqrt", "trunc"}, stem) ||
      (!type.isF64() && llvm::is_contained({"exp", "exp2", "exp10", "log", "log2", "log10"}, stem)))
    return buildIntrinsic(stem);
  return {};
}

void gcn::replaceOcmlCalls(ModuleOp module) {
  SymbolTable symbols(module);
  module.walk([&](LLVM::CallOp call) {
    StringRef name = call.getCallee().value_or("");
    auto callee = symbols.lookup<LLVM::LLVMFuncOp>(name);
    if (!callee || !callee.isExternal() || !name.consume_front("__ocml_") || !call.getResult() ||
        !isa<FloatType>(call.getResult().getType()) ||
        !llvm::all_equal(llvm::concat<Type>(call->getOperandTypes(), call->getResultTypes())))
      return;
    if (Value result = buildEquivalent(call, name.rsplit('_').first)) {
      call.getResult().replaceAllUsesWith(result);
      call.erase();
    }
  });
}
