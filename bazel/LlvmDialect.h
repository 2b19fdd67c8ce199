// Precompiled, for the code that reads the LLVM dialect. Only third-party headers belong here.
#include "Core.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Intrinsics.h"
