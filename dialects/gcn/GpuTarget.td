#ifndef LATHE_DIALECTS_GCN_GPUTARGET_TD
#define LATHE_DIALECTS_GCN_GPUTARGET_TD

include "dialects/gcn/GcnBase.td"

def Gcn_GpuTargetAttr : AttrDef<Gcn_Dialect, "GpuTarget"> {
  let mnemonic = "target";
  let summary = "Has `gpu-module-to-binary` compile a `gpu.module` with Lathe";
  let description = [{
    The parameters and their defaults are those of `#rocdl.target`. `link` lists bitcode files.

    ```mlir
    gpu.module @kernels [#gcn.target<chip = "gfx942", flags = {daz}>] { ... }
    ```
  }];
  let parameters = (ins
    DefaultValuedParameter<"int", "2">:$O,
    StringRefParameter<"", [{"amdgcn-amd-amdhsa"}]>:$triple,
    StringRefParameter<"", [{"gfx900"}]>:$chip,
    StringRefParameter<"", [{""}]>:$features,
    StringRefParameter<"", [{"600"}]>:$abi,
    OptionalParameter<"::mlir::DictionaryAttr">:$flags,
    OptionalParameter<"::mlir::ArrayAttr">:$link);
  let assemblyFormat = "(`<` struct(params)^ `>`)?";
  let genVerifyDecl = 1;
}

#endif
