// Registers each row of a table as an op of its own, over two C++ classes.
//
// An ODS op costs about half a second to compile, which thousands of instructions cannot afford.
// This file alone uses RegisteredOperationName's low-level `insert` to avoid that.

#include "dialects/mach/InstSyntax.h"
#include "dialects/mach/TargetInfo.h"

#include "mlir/Bytecode/BytecodeImplementation.h"

using namespace mlir;
using namespace lathe::mach;
namespace syntax = lathe::mach::detail;

namespace {

/// The hooks that MLIR asks of an op's class.
template <typename Derived, template <typename> class... Traits>
class TableOp : public Op<Derived, OpTrait::VariadicOperands, OpTrait::ZeroRegions,
                          MemoryEffectOpInterface::Trait, BytecodeOpInterface::Trait, Traits...> {
public:
  using Base = Op<Derived, OpTrait::VariadicOperands, OpTrait::ZeroRegions,
                  MemoryEffectOpInterface::Trait, BytecodeOpInterface::Trait, Traits...>;
  using Base::Base;
  using Properties = InstProperties;

  static bool classof(Operation *op) { return InstOp::classof(op); }
  static StringLiteral getOperationName() { return "mach.inst"; }
  InstOp asInst() { return InstOp(this->getOperation()); }

  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    return syntax::parseInstruction(parser, state);
  }
  void print(OpAsmPrinter &printer) { syntax::printInstruction(asInst(), printer); }
  /// `mach.func` checks the op again, against the chip.
  LogicalResult verify() { return verifyInstruction(asInst(), nullptr, Stage::Virtual); }

  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    InstOp inst = asInst();
    // Whether the function writes the lane mask or a mode would take a walk to tell.
    const TargetInfo *target = TargetInfo::lookup(inst);
    if (!inst.isPure() ||
        (target && target->usesTable(*inst.getRow().table) && target->getStateReads(inst) != 0))
      effects.emplace_back(MemoryEffects::Read::get());
    if (inst.isObservable())
      effects.emplace_back(MemoryEffects::Write::get());
    getRegisterEffects(inst, effects);
  }

  static void populateDefaultProperties(OperationName name, Properties &properties) {
    const Row &row = syntax::getRow(name);
    if (!properties.variant)
      properties.reset({&row, row.forms.data()});
  }
  static LogicalResult setPropertiesFromAttr(Properties &properties, Attribute attribute,
                                             function_ref<InFlightDiagnostic()> emitError) {
    return syntax::fromAttribute(properties, attribute, emitError);
  }
  static Attribute getPropertiesAsAttr(MLIRContext *context, const Properties &properties) {
    DictionaryAttr dictionary = syntax::toAttribute(context, properties);
    return dictionary.empty() ? nullptr : dictionary;
  }
  static llvm::hash_code computePropertiesHash(const Properties &properties) {
    return llvm::hash_combine(properties.variant.form, llvm::hash_combine_range(properties.fields));
  }
  static LogicalResult readProperties(DialectBytecodeReader &reader, OperationState &state) {
    auto &properties = state.getOrAddProperties<Properties>();
    populateDefaultProperties(state.name, properties);
    Attribute attribute;
    if (failed(reader.readAttribute(attribute)))
      return failure();
    return syntax::fromAttribute(properties, attribute, [&] { return reader.emitError(); });
  }
  void writeProperties(DialectBytecodeWriter &writer) {
    writer.writeAttribute(syntax::toAttribute(this->getContext(), asInst().getProperties()));
  }

  static std::optional<Attribute> getInherentAttr(MLIRContext *context,
                                                  const Properties &properties, StringRef name) {
    if (name != syntax::kSuccessorOperands)
      return std::nullopt;
    return DenseI32ArrayAttr::get(context, properties.successorOperands);
  }
  static void setInherentAttr(Properties &properties, StringRef name, Attribute value) {
    if (auto counts = dyn_cast_or_null<DenseI32ArrayAttr>(value); counts && counts.size() == 2)
      properties.successorOperands = {counts[0], counts[1]};
  }
  static void populateInherentAttrs(MLIRContext *, const Properties &, NamedAttrList &) {}
  static LogicalResult verifyInherentAttrs(OperationName, NamedAttrList &,
                                           function_ref<InFlightDiagnostic()>) {
    return success();
  }
};

class PlainOp : public TableOp<PlainOp, OpTrait::VariadicResults, OpTrait::ZeroSuccessors> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlainOp)
  using TableOp::TableOp;
};

class TerminatorOp : public TableOp<TerminatorOp, OpTrait::ZeroResults, OpTrait::VariadicSuccessors,
                                    OpTrait::IsTerminator, BranchOpInterface::Trait> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TerminatorOp)
  using TableOp::TableOp;

  bool areTypesCompatible(Type lhs, Type rhs) { return haveSameShape(lhs, rhs); }

  SuccessorOperands getSuccessorOperands(unsigned index) {
    // The interface is verified first, so the counts may still be wrong.
    std::array<int32_t, 2> counts = asInst().getProperties().successorOperands;
    int64_t start = int64_t((*this)->getNumOperands()) - counts[1] - (index == 0 ? counts[0] : 0);
    if (index > 1 || start < 0)
      return SuccessorOperands(MutableOperandRange(*this, 0, 0));
    Builder builder(getContext());
    NamedAttribute segments(syntax::kSuccessorOperands, builder.getDenseI32ArrayAttr(counts));
    return SuccessorOperands(MutableOperandRange(
        *this, start, counts[index], MutableOperandRange::OperandSegment(index, segments)));
  }
};

template <typename Class>
struct RowModel : RegisteredOperationName::Model<Class> {
  RowModel(Dialect &dialect, const Row &row) : RegisteredOperationName::Model<Class>(&dialect) {
    this->name = StringAttr::get(dialect.getContext(), row.name);
    this->typeID = TypeID::getFromOpaquePointer(&row);
  }
};

} // namespace

static void registerRow(Dialect &dialect, const Row &row) {
  const Form &form = row.forms.front();
  if (form.has(Flag::IsBranch) || form.has(Flag::IsExit))
    RegisteredOperationName::insert(std::make_unique<RowModel<TerminatorOp>>(dialect, row), {});
  else
    RegisteredOperationName::insert(std::make_unique<RowModel<PlainOp>>(dialect, row), {});
}

void lathe::mach::registerInstructions(Dialect &dialect, const Table &table) {
  if (!dialect.getContext()->getOrLoadDialect<MachDialect>()->registersOnDemand)
    for (const Row &row : table.rows)
      registerRow(dialect, row);
}

void lathe::mach::registerInstructionsOnDemand(MLIRContext &context) {
  context.getOrLoadDialect<MachDialect>()->registersOnDemand = true;
}

RegisteredOperationName lathe::mach::getOperationName(const Row &row, MLIRContext &context) {
  TypeID id = TypeID::getFromOpaquePointer(&row);
  for (;;) {
    if (std::optional<RegisteredOperationName> name = RegisteredOperationName::lookup(id, &context))
      return *name;
    Dialect *dialect = context.getLoadedDialect(row.table->dialect);
    if (!dialect)
      llvm::reportFatalInternalError("the dialect of " + row.name + " is not loaded");
    registerRow(*dialect, row);
  }
}
