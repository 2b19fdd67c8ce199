// The part of instruction selection that all targets share: the walk, the map from LLVM-dialect
// values to registers, and the blocks.

#ifndef LATHE_CONVERSIONS_SELECT_SELECTOR_H
#define LATHE_CONVERSIONS_SELECT_SELECTOR_H

#include "conversions/select/FunctionSink.h"
#include "conversions/select/Objects.h"
#include "dialects/mach/InstBuilder.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe {

/// Builds a `mach.func` from an `llvm.func` in one forward walk.
///
/// Each source value maps to a list of parts: one for a value of a legal type, and one for each
/// leaf of an aggregate or piece of an `unrealized_conversion_cast`. A part is a register, or a
/// `mach.imm` where the target chooses.
///
/// A rule folds a producer by looking at its source operands' defining ops; mach-cleanup removes
/// the producer's code if nothing else uses it. A rule folds a user by mapping that user's result:
/// an op whose first result is already mapped is passed over.
class Selector {
public:
  virtual ~Selector();

  /// Replaces each function with a body by what `create`'s selector makes of it, and erases the
  /// plain declarations. Globals stay. `sink` may be null.
  using Factory = llvm::function_ref<std::unique_ptr<Selector>(mlir::LLVM::LLVMFuncOp,
                                                               const mach::TargetInfo &)>;
  static mlir::LogicalResult selectModule(mlir::ModuleOp module, Factory create, FunctionSink sink);
  /// A function with the source's name and linkage, and an empty block. It is in no module yet.
  static mach::FuncOp createFunction(mlir::LLVM::LLVMFuncOp source);

  /// The bits of an integer, a float, a pointer or a vector of them; 0 for any other type.
  unsigned getWidth(mlir::Type type) const;

  /// The parts of a source value. A deferred op is selected here, at the insertion point.
  llvm::SmallVector<mlir::Value, 2> getParts(mlir::Value source);
  /// The only part of a source value.
  mlir::Value get(mlir::Value source) { return getParts(source).front(); }
  void map(mlir::Value source, mlir::ValueRange parts);
  /// Maps the op's only result, and succeeds.
  mlir::LogicalResult define(mlir::Operation *op, mlir::ValueRange parts);

  /// The parts of `sources`, each brought into a register of the corresponding type's bank.
  llvm::SmallVector<mlir::Value> getPartsAs(mlir::ValueRange sources, mlir::TypeRange types);
  /// The block to which a conditional branch goes for successor `index` of the source terminator:
  /// the successor's own, or a new one that passes its arguments.
  mlir::Block *getEdge(mlir::Operation *terminator, unsigned index);
  /// Selects the blocks of `source` and appends them to `into`. The first gets arguments for the
  /// source's. The insertion point is kept.
  mlir::LogicalResult selectRegion(mlir::Region &source, mlir::Region &into);

  /// `value`, or a copy of it if `type` has another pin.
  mlir::Value repin(mlir::Value value, mach::RegType type);

  /// Reports that the op cannot be compiled. Stream the cause into the result.
  static mlir::InFlightDiagnostic refuse(mlir::Operation *op);

  mlir::LLVM::LLVMFuncOp sourceFunction;
  const mach::TargetInfo &target;
  prepare::TypeLayout &layout;
  const llvm::DataLayout &dataLayout;
  /// Starts with no arguments or results: see `selectEntry`.
  mach::FuncOp function;
  /// At the end of the code so far, with the location of the op being selected.
  mach::InstBuilder builder;

protected:
  Selector(mlir::LLVM::LLVMFuncOp source, const mach::TargetInfo &target,
           prepare::TypeLayout &layout);

  /// Sets the function's type, adds the entry block's arguments and maps the source's.
  virtual mlir::LogicalResult selectEntry() = 0;
  /// Selects an op and maps its results. The driver itself handles `llvm.br`, `llvm.mlir.undef`,
  /// `llvm.mlir.poison`, `llvm.extractvalue`, `llvm.insertvalue`, conversion casts and machine ops.
  virtual mlir::LogicalResult select(mlir::Operation *op) = 0;
  /// Selects a `mach.to_reg` or `mach.from_reg` whose value is no carrier.
  virtual mlir::LogicalResult selectRegisterCast(mlir::Operation *cast) = 0;
  /// Runs after the last block.
  virtual mlir::LogicalResult finish() { return mlir::success(); }
  /// Whether a pure op is selected anew at each use, and not where it stands. Deferred ops must not
  /// form long chains. Constants and addresses of globals always are.
  virtual bool isDeferred(mlir::Operation *op) { return false; }
  /// Appends the virtual registers that hold a value of `type`, which is no aggregate, or fails.
  /// `value` is the block argument or undefined value that needs them; it is null when only their
  /// number matters.
  virtual mlir::LogicalResult getRegisterTypes(mlir::Type type, mlir::Value value,
                                               llvm::SmallVectorImpl<mlir::Type> &types) = 0;
  /// Brings a part that is a constant, or in another bank, into a virtual register of `type`.
  virtual mlir::Value materialize(mlir::Value part, mach::RegType type) = 0;

  /// As `getRegisterTypes`, for each leaf of an aggregate, and with an error on failure.
  mlir::LogicalResult getPartTypes(mlir::Type type, mlir::Value value,
                                   llvm::SmallVectorImpl<mlir::Type> &types);

private:
  mlir::LogicalResult run();
  mlir::LogicalResult selectBlocks(mlir::Region &source, mlir::Region &into, mlir::Block *entry);
  mlir::LogicalResult addArguments(mlir::Block &source, mlir::Block *block);
  mlir::LogicalResult dispatch(mlir::Operation *op);
  mlir::LogicalResult selectUndef(mlir::Value value);
  mlir::LogicalResult selectCast(mlir::Operation *cast);
  mlir::FailureOr<std::pair<unsigned, unsigned>> findMember(mlir::Type aggregate,
                                                            llvm::ArrayRef<int64_t> position);
  void buildJump(mlir::Operation *terminator, unsigned index);
  bool defers(mlir::Operation *op);

  // MachineOps.cpp
  /// Whether the op is `mach.taken`, or its test, and serves only the branch that ends its block.
  static bool isPartOfBranch(mlir::Operation *op);
  mlir::LogicalResult selectMachineOp(mlir::Operation *op);
  mlir::LogicalResult selectTaken(mach::TakenOp op);
  mlir::LogicalResult buildBranch(mach::TakenOp op, mlir::Block *taken, mlir::Block *otherwise);

  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 2>> values;
  llvm::DenseMap<mlir::Block *, mlir::Block *> blocks;
  Objects objects;
  bool deferredOpFailed = false;
};

} // namespace lathe

#endif
