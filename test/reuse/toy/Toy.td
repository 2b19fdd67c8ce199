include "dialects/mach/MachBase.td"
include "dialects/mach/MachInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::lathe::toy";
  let dependentDialects = ["::lathe::mach::MachDialect"];
}

def Toy_IfOp : Op<Toy_Dialect, "if", [Mach_MaskedRegionOpInterface, RecursiveMemoryEffects]> {
  let summary = "Runs one region for some lanes, and the other for the rest";
  let arguments = (ins Mach_RegType:$mask, Optional<Mach_RegType>:$savedMask);
  let results = (outs Variadic<Mach_RegType>:$values);
  let regions = (region AnyRegion:$thenRegion, AnyRegion:$elseRegion);
  let assemblyFormat = [{
    $mask (`save` $savedMask^)? attr-dict `:` functional-type(operands, results)
    $thenRegion (`else` $elseRegion^)?
  }];
  let extraClassDeclaration = [{ bool isConditional() { return true; } }];
}
