#ifndef LATHE_DIALECTS_SIMT_SIMT_H
#define LATHE_DIALECTS_SIMT_SIMT_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialects/simt/SimtDialect.h.inc"

#define GET_OP_CLASSES
#include "dialects/simt/SimtOps.h.inc"

#endif
