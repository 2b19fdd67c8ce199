#ifndef LATHE_DIALECTS_GCN_GCNBASE_TD
#define LATHE_DIALECTS_GCN_GCNBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Gcn_Dialect : Dialect {
  let name = "gcn";
  let cppNamespace = "::lathe::gcn";
  let summary = "The instructions of AMD's GCN and CDNA GPUs";
  let dependentDialects = ["::lathe::mach::MachDialect"];
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let extraClassDeclaration = [{
    std::optional<ParseOpHook> getParseOperationHook(::llvm::StringRef name) const override;

  private:
    void registerAttributes();
    void registerRegionOps();
  }];
}

#endif
