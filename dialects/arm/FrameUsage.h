// What arm-lower-frame tells the printer of a finished frame.

#ifndef LATHE_DIALECTS_ARM_FRAMEUSAGE_H
#define LATHE_DIALECTS_ARM_FRAMEUSAGE_H

#include "dialects/mach/Mach.h"

namespace lathe::arm {

/// A function with a frame has the four members in one attribute.
struct FrameUsage {
  static constexpr llvm::StringLiteral kAttrName = "arm.frame_usage";

  int64_t bytes = 0;
  bool isDynamic = false;
  /// By bank, the units that spills store.
  std::array<int64_t, 2> spilled = {};

  static FrameUsage get(mach::FuncOp func) {
    auto list = func->getRawDictionaryAttrs().getAs<mlir::DenseI64ArrayAttr>(kAttrName);
    if (!list || list.size() != 4)
      return {};
    return {list[0], list[1] != 0, {list[2], list[3]}};
  }

  void attachTo(mach::FuncOp func) const {
    if (bytes != 0 || isDynamic)
      func->setDiscardableAttr(kAttrName, mlir::Builder(func).getDenseI64ArrayAttr(
                                              {bytes, isDynamic ? 1 : 0, spilled[0], spilled[1]}));
  }
};

} // namespace lathe::arm

#endif
