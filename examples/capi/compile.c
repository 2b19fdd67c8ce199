// Compiles a kernel from memory, and prints its assembly.
//
// RUN: compile | FileCheck %s
// CHECK: double_all:
// CHECK: global_store_dword
// CHECK: s_endpgm

#include "capi/Lathe.h"

#include <stdio.h>

static const char kKernel[] =
    "gpu.module @kernels {\n"
    "  gpu.func @double_all(%values: memref<64xf32, 1>) kernel {\n"
    "    %i = gpu.thread_id x\n"
    "    %x = memref.load %values[%i] : memref<64xf32, 1>\n"
    "    %y = arith.addf %x, %x : f32\n"
    "    memref.store %y, %values[%i] : memref<64xf32, 1>\n"
    "    gpu.return\n"
    "  }\n"
    "}\n";

static void printOutput(MlirStringRef bytes, void *file) {
  fwrite(bytes.data, 1, bytes.length, file);
}

static void printDiagnostic(const LatheDiagnostic *found, void *unused) {
  fprintf(stderr, "%.*s:%u:%u: %.*s\n", (int)found->file.length, found->file.data, found->line,
          found->column, (int)found->message.length, found->message.data);
}

int main(void) {
  MlirLogicalResult result = latheCompile(
      mlirStringRefCreateFromCString("kernel.mlir"), mlirStringRefCreateFromCString(kKernel),
      mlirStringRefCreateFromCString("triple=amdgcn-amd-amdhsa cpu=gfx942 bare-pointers=true"),
      LatheOutputAssembly, printOutput, printDiagnostic, stdout);
  return mlirLogicalResultIsFailure(result);
}
