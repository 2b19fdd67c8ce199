// An opt tool with the dsp dialect beside all that Lathe has.

#include "Dsp.h"
#include "passes/pipelines/Registration.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

#include "DspDialect.cpp.inc"
#define GET_OP_CLASSES
#include "DspOps.cpp.inc"

void dsp::DspDialect::initialize() { addOperations<AbsDiffOp, AddOp, DotOp, RoundShiftOp>(); }

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<dsp::DspDialect>();
  dsp::registerToGcnPass();
  dsp::registerToNeonPass();
  lathe::registerDialects(registry);
  lathe::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "The dsp compiler\n", registry));
}
