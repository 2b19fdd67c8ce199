// Replaces the statements of inline assembly that are plain instructions with their ops.
//
// Needs and leaves stage `linear`, without regions.
//
// It runs after the last pass that reorders or rewrites instructions, so only waits and padding can
// come between the ops.

#include "conversions/emit/GcnPrinter.h"
#include "conversions/raise/Statement.h"
#include "dialects/gcn/Target.h"
#include "passes/gcn/Verbatim.h"
#include "passes/pipelines/Passes.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace lathe {
#define GEN_PASS_DEF_GCNRAISEINLINEASMPASS
#include "passes/pipelines/Passes.h.inc"
} // namespace lathe

using namespace mlir;
using namespace lathe;

/// Padding would change a distance from the program counter, and indexing hides registers.
static bool mustStayText(mach::InstOp inst) {
  return inst.is(gcn::Opcode::s_getpc_b64) || inst.getForm().hasTrait(gcn::Trait::indirect);
}

namespace {
/// Units of the banks that are no flags.
class UnitSet {
public:
  explicit UnitSet(const gcn::Target &target) : target(target) {}

  void insert(TypeRange types) {
    for (Type type : types)
      units.insert_range(getUnits(type));
  }
  bool covers(Type type) const {
    return llvm::all_of(getUnits(type), [&](auto unit) { return units.contains(unit); });
  }

private:
  SmallVector<std::pair<unsigned, unsigned>> getUnits(Type type) const {
    SmallVector<std::pair<unsigned, unsigned>> list;
    if (auto reg = dyn_cast<mach::RegType>(type); reg && target.getBank(reg) <= gcn::Bank::agpr)
      for (unsigned unit : llvm::seq(reg.getUnits()))
        list.emplace_back(target.getBank(reg), reg.getFirst() + unit);
    return list;
  }

  const gcn::Target &target;
  DenseSet<std::pair<unsigned, unsigned>> units;
};
} // namespace

static void replace(mach::InlineAsmOp statement, StringRef text, mach::InstBuilder &builder,
                    const gcn::Target &target) {
  Operation *next = statement->getNextNode();
  builder.moveAfter(statement);
  if (failed(raiseStatement(text, builder)))
    return;
  SmallVector<mach::InstOp> code;
  for (Operation *op = statement->getNextNode(); op != next; op = op->getNextNode())
    if (auto inst = dyn_cast<mach::InstOp>(op))
      code.push_back(inst);
  UnitSet written(target), named(target);
  for (mach::InstOp inst : code) {
    written.insert(inst->getResultTypes());
    named.insert(inst->getResultTypes());
    named.insert(inst->getOperandTypes());
    if (inst.is(gcn::Opcode::s_waitcnt))
      inst->setDiscardableAttr(gcn::kVerbatimAttrName, builder.getUnitAttr());
  }
  SmallVector<Value> unnamed = llvm::filter_to_vector(
      statement.getInputs(), [&](Value input) { return !named.covers(input.getType()); });
  // A comment alone is a marker.
  if (code.empty() || llvm::any_of(code, mustStayText) || unnamed.size() > UINT8_MAX) {
    for (mach::InstOp inst : code)
      inst->erase();
    return;
  }
  // An input that the text does not name must still have arrived, as before reading a clock.
  code.front()->insertOperands(code.front()->getNumOperands(), unnamed);
  code.front().getProperties().implicitUses += unnamed.size();
  // A clobber counts towards the function's registers even if nothing writes it.
  if (llvm::all_of(statement.getResultTypes(), [&](Type type) { return written.covers(type); }))
    statement.erase();
  else
    statement.setText("");
}

namespace {

struct GcnRaiseInlineAsmPass : lathe::impl::GcnRaiseInlineAsmPassBase<GcnRaiseInlineAsmPass> {
  void runOnOperation() final {
    mach::FuncOp func = getOperation();
    const gcn::Target *target = gcn::Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    auto statements = llvm::to_vector(func.getOps<mach::InlineAsmOp>());
    if (statements.empty())
      return;
    std::string text;
    llvm::raw_string_ostream out(text);
    auto printer = createGcnPrinter(func->getParentOfType<ModuleOp>(), out);
    if (!printer)
      return signalPassFailure();
    mach::InstBuilder builder(func, *target);
    for (mach::InlineAsmOp statement : statements) {
      // That number is not known until the module is printed.
      if (statement.getText().empty() || statement.getText().contains("${:uid}"))
        continue;
      text.clear();
      if (failed(printer->printInlineAsm(statement)))
        return signalPassFailure();
      replace(statement, text, builder, *target);
    }
  }
};

} // namespace
