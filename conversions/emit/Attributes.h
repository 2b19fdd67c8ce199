// The attributes through which the input and the command line shape an ELF object.

#ifndef LATHE_CONVERSIONS_EMIT_ATTRIBUTES_H
#define LATHE_CONVERSIONS_EMIT_ATTRIBUTES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace lathe {

/// On a module: each function, or each variable, has a section of its own.
constexpr llvm::StringLiteral kFunctionSectionsAttrName = "lathe.function_sections",
                              kDataSectionsAttrName = "lathe.data_sections";
/// On a `mach.func`: its `llvm.comdat_selector`.
constexpr llvm::StringLiteral kComdatAttrName = "lathe.comdat";
/// On an alias: it names the resolver of an indirect function.
constexpr llvm::StringLiteral kIndirectAttrName = "lathe.ifunc";
/// On a kernel: `init` or `fini`, if the runtime starts it when it loads or unloads the code.
constexpr llvm::StringLiteral kKernelKindAttrName = "lathe.kernel_kind";

/// Among a variable's `target_specific_attrs`: `localdynamic`, `initialexec` or `localexec`.
constexpr llvm::StringLiteral kTlsModelKey = "tls-model";

/// The value of one of a variable's `target_specific_attrs`, or an empty string.
inline llvm::StringRef findGlobalAttribute(mlir::LLVM::GlobalOp global, llvm::StringRef key) {
  if (mlir::ArrayAttr entries = global.getTargetSpecificAttrsAttr())
    for (mlir::Attribute entry : entries)
      if (auto pair = mlir::dyn_cast<mlir::ArrayAttr>(entry); pair && pair.size() == 2)
        if (auto value = mlir::dyn_cast<mlir::StringAttr>(pair[1]);
            value && pair[0] == mlir::StringAttr::get(global.getContext(), key))
          return value;
  return "";
}

/// The value of a module flag that is a number.
inline std::optional<uint64_t> findModuleFlag(mlir::ModuleOp module, llvm::StringRef key) {
  for (auto flags : module.getOps<mlir::LLVM::ModuleFlagsOp>())
    for (auto flag : flags.getFlags().getAsRange<mlir::LLVM::ModuleFlagAttr>())
      if (auto value = mlir::dyn_cast<mlir::IntegerAttr>(flag.getValue());
          value && flag.getKey() == key)
        return value.getValue().getLimitedValue();
  return std::nullopt;
}

} // namespace lathe

#endif
