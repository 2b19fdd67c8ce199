// A dialect that Lathe knows nothing of, and the passes that lower it to Lathe's.

#ifndef REUSE_DSP_DSP_H
#define REUSE_DSP_DSP_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "DspDialect.h.inc"
#define GET_OP_CLASSES
#include "DspOps.h.inc"

namespace dsp {

void registerToGcnPass();
void registerToNeonPass();

} // namespace dsp

#endif
