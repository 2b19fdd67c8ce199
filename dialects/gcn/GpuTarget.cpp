#include "dialects/gcn/Gcn.h"

using namespace mlir;
using namespace lathe::gcn;

LogicalResult GpuTargetAttr::verify(function_ref<InFlightDiagnostic()> emitError, int optLevel,
                                    StringRef triple, StringRef chip, StringRef, StringRef abi,
                                    DictionaryAttr, ArrayAttr link) {
  if (optLevel < 0 || optLevel > 3)
    return emitError() << "the optimisation level must be from 0 to 3";
  if (triple.empty() || chip.empty())
    return emitError() << "the target needs a triple and a chip";
  if (abi != "500" && abi != "600")
    return emitError() << "the ABI version must be 500 or 600";
  if (link && !llvm::all_of(link, llvm::IsaPred<StringAttr>))
    return emitError() << "'link' must list the paths of bitcode files";
  return success();
}
