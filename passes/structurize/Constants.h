#ifndef LATHE_PASSES_STRUCTURIZE_CONSTANTS_H
#define LATHE_PASSES_STRUCTURIZE_CONSTANTS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::structurize {

/// Makes each constant once, at the start of a function.
class Constants {
public:
  explicit Constants(mlir::LLVM::LLVMFuncOp function) : function(function) {}

  mlir::Value getInteger(unsigned width, uint64_t value) {
    mlir::Value &constant = integers[{width, value}];
    if (!constant) {
      auto builder = mlir::OpBuilder::atBlockBegin(&function.front());
      constant = mlir::LLVM::ConstantOp::create(
          builder, function.getLoc(), builder.getIntegerType(width), llvm::APInt(width, value));
    }
    return constant;
  }

  mlir::Value getBool(bool value) { return getInteger(1, value); }

  mlir::Value getPoison(mlir::Type type) {
    mlir::Value &poison = poisons[type];
    if (!poison) {
      auto builder = mlir::OpBuilder::atBlockBegin(&function.front());
      poison = mlir::LLVM::PoisonOp::create(builder, function.getLoc(), type);
    }
    return poison;
  }

  llvm::SmallVector<mlir::Value> getPoisons(mlir::TypeRange types) {
    return llvm::map_to_vector(types, [&](mlir::Type type) { return getPoison(type); });
  }

private:
  mlir::LLVM::LLVMFuncOp function;
  llvm::DenseMap<std::pair<unsigned, uint64_t>, mlir::Value> integers;
  llvm::DenseMap<mlir::Type, mlir::Value> poisons;
};

} // namespace lathe::structurize

#endif
