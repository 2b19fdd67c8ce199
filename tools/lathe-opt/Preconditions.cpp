// A pass checks the stage and the target of each function that it gets. What is left for here is
// the pass that gets none.

#include "tools/lathe-opt/Preconditions.h"
#include "dialects/mach/Mach.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"

using namespace mlir;
using namespace lathe;

/// The first of the passes that `pass` runs on each machine function, if it is such a group.
static std::string findMachinePass(Pass &pass) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (pass.getArgument().empty())
    pass.printAsTextualPipeline(stream);
  StringRef passes = text;
  if (!passes.consume_front("mach.func("))
    return "";
  return passes.take_front(passes.find_first_of(",{)")).str();
}

/// Passes are named `dialect-verb-noun`.
static bool needsSource(StringRef name) {
  return llvm::is_contained({"prepare", "gcn", "arm"}, name.split('-').first) &&
         !llvm::is_contained({"gcn-check-hazards", "gcn-attach-target"}, name);
}

static std::string findMistake(Pass &pass, ModuleOp module) {
  bool hasMachineCode = false, hasSource = false;
  for (auto function : module.getOps<FunctionOpInterface>())
    (isa<mach::FuncOp>(*function) ? hasMachineCode : hasSource) |= !function.isExternal();
  if (std::string name = findMachinePass(pass); !name.empty() && hasSource && !hasMachineCode)
    return name + " needs machine code, but no function has been through selection";

  StringRef name = pass.getArgument();
  if (!needsSource(name) || !pass.getOpName() || *pass.getOpName() != ModuleOp::getOperationName())
    return "";
  if (auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
      target && name.starts_with(target.getTargetDialect() == "gcn" ? "arm-" : "gcn-"))
    return (name + " is not a pass for " + target.getTriple()).str();
  if (hasMachineCode && !hasSource)
    return (name + " needs the LLVM dialect, but every function has been through selection").str();
  return "";
}

namespace {

struct Preconditions : PassInstrumentation {
  void runBeforePass(Pass *pass, Operation *op) final {
    if (auto module = dyn_cast<ModuleOp>(op); module && !outermost) {
      outermost = pass;
      mistake = findMistake(*pass, module);
    }
  }

  /// A pass that has failed has said more.
  void runAfterPass(Pass *pass, Operation *op) final {
    if (pass != outermost)
      return;
    outermost = nullptr;
    if (!mistake.empty()) {
      emitError(op->getLoc(), mistake);
      signalPassFailure(pass);
    }
  }

  /// The passes that it runs in turn are no choice of the user's.
  Pass *outermost = nullptr;
  std::string mistake;
};

} // namespace

void lathe::checkPreconditions(PassManager &manager) {
  manager.addInstrumentation(std::make_unique<Preconditions>());
}
