// Loads a linked AMDHSA code object into device memory and describes its kernels.

#ifndef LATHE_TOOLS_LATHE_SIM_CODEOBJECT_H
#define LATHE_TOOLS_LATHE_SIM_CODEOBJECT_H

#include "tools/lathe-sim/Chip.h"
#include "tools/lathe-sim/Memory.h"

#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Error.h"

#include <array>
#include <optional>

namespace lathe::sim {

using Dim3 = std::array<uint32_t, 3>;

/// One entry of the metadata's argument list.
struct Parameter {
  std::string kind;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t pointeeAlignment = 1;

  bool isHidden() const { return llvm::StringRef(kind).starts_with("hidden_"); }
};

struct Kernel {
  std::string name;
  llvm::amdhsa::kernel_descriptor_t descriptor{};
  uint64_t descriptorAddress = 0;
  std::vector<Parameter> parameters;
  uint64_t argumentBytes = 0;
  uint64_t maxBlockSize = maxWorkgroupSize;
  std::optional<Dim3> requiredBlock;
};

struct Function {
  std::string name;
  uint64_t size = 0;
};

struct CodeObject {
  const Chip *chip = nullptr;
  /// Whether the code must be right with XNACK replay on, and with SRAM ECC on.
  bool allowsReplay = false;
  bool allowsEcc = false;
  /// Where address 0 of the file lies in device memory.
  uint64_t base = 0;
  /// By device address.
  std::map<uint64_t, Function> functions;
  Kernel kernel;
  /// A runtime starts these after it has loaded the code, and before it unloads it.
  std::vector<Kernel> constructors, destructors;

  /// Formats a device address as `function+0x10`.
  std::string describe(uint64_t address) const;
};

/// Maps and relocates `file`, and finds the kernel `kernelName` in it unless that is empty.
llvm::Expected<CodeObject> loadCodeObject(llvm::StringRef file, llvm::StringRef kernelName,
                                          Memory &memory);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_CODEOBJECT_H
