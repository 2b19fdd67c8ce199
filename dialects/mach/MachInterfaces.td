#ifndef LATHE_DIALECTS_MACH_MACHINTERFACES_TD
#define LATHE_DIALECTS_MACH_MACHINTERFACES_TD

include "mlir/IR/OpBase.td"

def Mach_MaskedRegionOpInterface : OpInterface<"MaskedRegionOpInterface"> {
  let cppNamespace = "::lathe::mach";
  let description = [{
    An op whose regions run with some lanes switched off. The regions take no arguments, and each
    that is not empty has one `mach.yield`, which gives the op's results. The op and its yields
    overwrite every flag bank.

    Each lane runs at most one region of a conditional op, while the wave runs them all in order
    and may skip any. Its results are in per-lane banks, and with results it has two regions. An op
    that is not conditional has one region, which is always entered.
  }];
  let methods = [
    InterfaceMethod<"Whether a lane, or the wave, may skip a region.", "bool", "isConditional">,
    InterfaceMethod<[{
      The operand that holds the enclosing lane mask, or null. The `restore` operand of each yield
      is allocated to the same register.
    }], "::mlir::Value", "getSavedMask">,
  ];
}

#endif
