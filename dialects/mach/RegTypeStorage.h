// What a RegType holds. Use its accessors.

#ifndef LATHE_DIALECTS_MACH_REGTYPESTORAGE_H
#define LATHE_DIALECTS_MACH_REGTYPESTORAGE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/TypeSupport.h"

namespace lathe::mach::detail {

struct RegTypeStorage : mlir::TypeStorage {
  using KeyTy = std::tuple<mlir::StringAttr, unsigned, int>;

  explicit RegTypeStorage(const KeyTy &key) { std::tie(bank, units, first) = key; }
  static RegTypeStorage *construct(mlir::TypeStorageAllocator &allocator, const KeyTy &key) {
    return new (allocator.allocate<RegTypeStorage>()) RegTypeStorage(key);
  }
  KeyTy getAsKey() const { return {bank, units, first}; }
  bool operator==(const KeyTy &key) const { return key == getAsKey(); }

  mlir::StringAttr bank;
  unsigned units = 0;
  int first = 0;
};

} // namespace lathe::mach::detail

#endif
