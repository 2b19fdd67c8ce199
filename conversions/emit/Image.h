// Computes the bytes of an initialiser, for any little-endian target.

#ifndef LATHE_CONVERSIONS_EMIT_IMAGE_H
#define LATHE_CONVERSIONS_EMIT_IMAGE_H

#include "passes/prepare/TypeLayout.h"

#include <map>

namespace lathe {

class Image {
public:
  /// `added - subtracted + offset`, at the width of `offset`. Either symbol may be empty.
  struct Sum {
    llvm::APInt offset;
    llvm::StringRef added = {}, subtracted = {};

    bool isNumber() const { return added.empty() && subtracted.empty(); }
    void print(llvm::raw_ostream &out) const;
  };

  /// Errors speak of `name`.
  Image(prepare::TypeLayout &layout, mlir::Location loc, llvm::StringRef name)
      : layout(layout), loc(loc), name(name) {}

  mlir::LogicalResult write(mlir::Attribute value, mlir::Type type, uint64_t at);
  mlir::LogicalResult write(mlir::Value value, uint64_t at);
  /// The value of an integer or a pointer. A sum with symbols may be narrower than its type.
  mlir::FailureOr<Sum> evaluate(mlir::Value value);

  bool isZero() const { return bytes.empty() && sums.empty(); }
  bool hasSymbols() const { return !sums.empty(); }
  /// Whether it changes with the address at which the program is loaded.
  bool hasAddresses() const;
  /// Whether, of its units of `unit` bytes, the last one alone is zero.
  bool isString(uint64_t size, unsigned unit) const;
  void print(llvm::raw_ostream &out, uint64_t size) const;

private:
  mlir::InFlightDiagnostic refuse();
  mlir::LogicalResult writeBytes(llvm::StringRef data, uint64_t at);
  mlir::LogicalResult writeBits(const llvm::APInt &bits, uint64_t at);
  mlir::LogicalResult writeElements(mlir::ElementsAttr elements, mlir::Type type, uint64_t at,
                                    uint64_t &index);
  mlir::LogicalResult writeSum(mlir::Value value, uint64_t at);
  std::optional<Sum> evaluate(mlir::Value value, mlir::Operation *&culprit, unsigned &budget);
  void clear(uint64_t at, uint64_t size);
  void printBytes(llvm::raw_ostream &out, uint64_t begin, uint64_t end) const;

  prepare::TypeLayout &layout;
  mlir::Location loc;
  llvm::StringRef name;
  /// All bytes past its end are zero.
  std::string bytes;
  std::map<uint64_t, Sum> sums;
};

} // namespace lathe

#endif
