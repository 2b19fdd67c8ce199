// Base classes of the rewrite patterns that match or make machine instructions.
//
// A pass that uses them lists the dialects of those instructions, and `mach`, among its dependent
// dialects. The module must have its target.

#ifndef LATHE_DIALECTS_MACH_PATTERNS_H
#define LATHE_DIALECTS_MACH_PATTERNS_H

#include "dialects/mach/InstRewriter.h"

#include "mlir/Transforms/DialectConversion.h"

namespace lathe::mach {

/// Matches every variant of one instruction, under any driver. It takes the place of
/// `OpRewritePattern<InstOp>`, which cannot work because InstOp has no one name.
class InstRewritePattern : public mlir::RewritePattern {
public:
  template <typename Opcode, typename = std::enable_if_t<std::is_enum_v<Opcode>>>
  InstRewritePattern(Opcode opcode, mlir::MLIRContext *context, mlir::PatternBenefit benefit = 1)
      : RewritePattern(getOperationName(*FormRef(opcode).row, *context).getStringRef(), benefit,
                       context) {}

  virtual mlir::LogicalResult matchAndRewrite(InstOp inst, InstRewriter &rewriter) const = 0;

  mlir::LogicalResult matchAndRewrite(mlir::Operation *op,
                                      mlir::PatternRewriter &driver) const final {
    return InstRewriter::apply(op, driver, [&](InstRewriter &rewriter) {
      return matchAndRewrite(mlir::cast<InstOp>(op), rewriter);
    });
  }
};

/// Lowers an op to instructions, under any driver. The pattern makes the casts, with `toReg` and
/// `fromReg`.
template <typename SourceOp>
class OpToInstPattern : public mlir::RewritePattern {
public:
  using Base = OpToInstPattern;

  explicit OpToInstPattern(mlir::MLIRContext *context, mlir::PatternBenefit benefit = 1)
      : RewritePattern(SourceOp::getOperationName(), benefit, context) {}

  virtual mlir::LogicalResult matchAndRewrite(SourceOp op, InstRewriter &rewriter) const = 0;

  mlir::LogicalResult matchAndRewrite(mlir::Operation *op,
                                      mlir::PatternRewriter &driver) const final {
    return InstRewriter::apply(op, driver, [&](InstRewriter &rewriter) {
      return matchAndRewrite(mlir::cast<SourceOp>(op), rewriter);
    });
  }
};

/// Lowers an op to instructions under the conversion driver, which makes the casts. With a
/// RegTypeConverter the adaptor's operands are registers, and so may the replacements be.
template <typename SourceOp>
class OpToInstConversionPattern : public mlir::ConversionPattern {
public:
  using Base = OpToInstConversionPattern;
  using OpAdaptor = typename SourceOp::Adaptor;

  OpToInstConversionPattern(const mlir::TypeConverter &converter, mlir::MLIRContext *context,
                            mlir::PatternBenefit benefit = 1)
      : ConversionPattern(converter, SourceOp::getOperationName(), benefit, context) {}

  virtual mlir::LogicalResult matchAndRewrite(SourceOp op, OpAdaptor adaptor,
                                              InstRewriter &rewriter) const = 0;

  mlir::LogicalResult matchAndRewrite(mlir::Operation *op, llvm::ArrayRef<mlir::Value> operands,
                                      mlir::ConversionPatternRewriter &driver) const final {
    auto source = mlir::cast<SourceOp>(op);
    return InstRewriter::apply(op, driver, [&](InstRewriter &rewriter) {
      return matchAndRewrite(source, OpAdaptor(operands, source), rewriter);
    });
  }

private:
  using ConversionPattern::matchAndRewrite;
};

/// A TypeConverter whose materialisations are `mach.to_reg` and `mach.from_reg`. Each type stays as
/// it is until `addConversion` gives it a RegType.
class RegTypeConverter : public mlir::TypeConverter {
public:
  RegTypeConverter();
};

} // namespace lathe::mach

#endif
