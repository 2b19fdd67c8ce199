#include "conversions/import/Refusals.h"
#include "conversions/import/Limits.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using lathe::NestingLimits;
using lathe::Refusal;

static bool isSupportedConvention(CallingConv::ID convention) {
  using namespace CallingConv;
  constexpr ID supported[] = {
      C, Fast, Cold, AMDGPU_KERNEL, ARM_AAPCS, ARM_AAPCS_VFP, AArch64_VectorCall, PreserveMost};
  return is_contained(supported, convention);
}

static std::string describeConvention(CallingConv::ID convention) {
  if (auto known = mlir::LLVM::cconv::symbolizeCConv(convention))
    return stringifyCConv(*known).str();
  return convention == CallingConv::AMDGPU_PS ? "amdgpu_ps" : "cc " + std::to_string(convention);
}

/// The importer drops these from calls.
static std::string checkAttributes(AttributeSet attributes, bool isDefinition) {
  for (Attribute attribute : attributes) {
    StringRef name = attribute.isStringAttribute() ? attribute.getKindAsString() : "";
    if (name.starts_with("aarch64_") && (isDefinition || name != "aarch64_pstate_sm_compatible"))
      return ("uses SME, through '" + name + "'").str();
  }
  return "";
}

/// The importer drops these too, and each names a register.
static std::string checkParameters(AttributeList attributes) {
  for (auto kind : {Attribute::SwiftSelf, Attribute::SwiftError, Attribute::SwiftAsync})
    if (attributes.hasAttrSomewhere(kind))
      return ("has an argument that is '" + Attribute::getNameFromAttrKind(kind) + "'").str();
  return "";
}

static bool isScalable(const Value *value) { return value->getType()->isScalableTy(); }

static std::string checkCall(const CallBase &call) {
  if (!isSupportedConvention(call.getCallingConv()))
    return "makes a call with the calling convention " + describeConvention(call.getCallingConv());
  // The importer keeps only what the declaration says.
  const auto *named = dyn_cast<Function>(call.getCalledOperand());
  if (call.hasFnAttr(Attribute::ReturnsTwice) &&
      !(named && named->hasFnAttribute(Attribute::ReturnsTwice)))
    return "makes a 'returns_twice' call of what is not declared so";
  if (std::string cause = checkParameters(call.getAttributes()); !cause.empty())
    return cause;
  const Function *callee = call.getCalledFunction();
  if (!callee || !callee->isIntrinsic()) {
    std::string cause = checkAttributes(call.getAttributes().getFnAttrs(), false);
    return cause.empty() && callee ? checkAttributes(callee->getAttributes().getFnAttrs(), false)
                                   : cause;
  }
  static constexpr std::pair<StringLiteral, StringLiteral> kExtensions[] = {
      {"llvm.aarch64.sve.", "SVE"},
      {"llvm.vscale", "SVE"},
      {"llvm.aarch64.sme.", "SME"},
      {"llvm.arm.mve.", "MVE"},
      {"llvm.arm.cde.", "CDE"}};
  for (auto [prefix, extension] : kExtensions)
    if (callee->getName().starts_with(prefix))
      return ("uses " + extension + ", through '" + callee->getName() + "'").str();
  return "";
}

static const char *checkType(const Type *type, NestingLimits &limits) {
  if (type->getNumContainedTypes() == 0 && !type->isTargetExtTy())
    return nullptr;
  if (const char *cause = limits.check(type))
    return cause;
  return type->isScalableTy() ? "uses a scalable vector of SVE" : nullptr;
}

static const char *checkTypes(const Instruction &instruction, NestingLimits &limits) {
  for (const Value *operand : instruction.operand_values()) {
    if (const char *cause = checkType(operand->getType(), limits))
      return cause;
    if (const char *cause = limits.check(operand))
      return cause;
  }
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    // The importer keeps 32 bits.
    if (!isUInt<32>(variable->getAlign().value()))
      return "has a variable with an alignment of 4 GiB";
    return checkType(variable->getAllocatedType(), limits);
  }
  if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    if (const char *cause = checkType(address->getSourceElementType(), limits))
      return cause;
  return checkType(instruction.getType(), limits);
}

static std::string checkInstruction(const Instruction &instruction, NestingLimits &limits) {
  if (isa<InvokeInst, ResumeInst>(instruction) || instruction.isEHPad())
    return "handles C++ exceptions, or cleans up under -fexceptions";
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    if (std::string cause = checkCall(*call); !cause.empty())
      return cause;
  const char *cause = checkTypes(instruction, limits);
  return cause ? cause : "";
}

static std::string checkGlobal(const GlobalObject &global, NestingLimits &limits) {
  if (const char *cause = limits.check(global.getValueType()))
    return cause;
  if (global.hasMetadata(LLVMContext::MD_absolute_symbol))
    return "has an absolute address";
  if (global.hasMetadata(LLVMContext::MD_associated))
    return "has an associated symbol";
  if (global.hasMetadata(LLVMContext::MD_kcfi_type) ||
      global.hasMetadata(LLVMContext::MD_func_sanitize))
    return "has a type for -fsanitize=function or -fsanitize=kcfi";
  if (global.isTagged())
    return "has a tag for -fsanitize=memtag";
  if (const auto *variable = dyn_cast<GlobalVariable>(&global)) {
    if (variable->hasInitializer())
      if (const char *cause = limits.check(variable->getInitializer()))
        return cause;
    return variable->getCodeModel() ? "has a code model of its own" : "";
  }
  const auto *function = dyn_cast<Function>(&global);
  if (!function)
    return "";
  if (function->hasPrefixData() || function->hasPrologueData())
    return "has prefix or prologue data";
  if (!isSupportedConvention(function->getCallingConv())) {
    std::string name = describeConvention(function->getCallingConv());
    return function->getCallingConv() == CallingConv::AArch64_SVE_VectorCall
               ? "has the calling convention of SVE"
               : "has the calling convention " + name +
                     (StringRef(name).starts_with("amdgpu_") ? " of graphics shaders" : "");
  }
  if (function->isDeclaration())
    return "";
  if (const char *cause = lathe::checkLoopDepth(*function))
    return cause;
  if (std::string cause = checkParameters(function->getAttributes()); !cause.empty())
    return cause;
  if (any_of(make_pointer_range(function->args()), isScalable))
    return "takes a scalable vector of SVE";
  return checkAttributes(function->getAttributes().getFnAttrs(), /*isDefinition=*/true);
}

std::optional<Refusal> lathe::findRefusal(const Module &module) {
  NestingLimits limits;
  for (const GlobalObject &global : module.global_objects()) {
    if (std::string cause = checkGlobal(global, limits); !cause.empty())
      return Refusal{&global, cause};
    if (const auto *function = dyn_cast<Function>(&global))
      for (const Instruction &instruction : instructions(*function))
        if (std::string cause = checkInstruction(instruction, limits); !cause.empty())
          return Refusal{&instruction, cause};
  }
  return std::nullopt;
}
