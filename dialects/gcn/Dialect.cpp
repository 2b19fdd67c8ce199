#include "dialects/bytecode/Version.h"
#include "dialects/gcn/Calls.h"
#include "dialects/gcn/Names.h"
#include "dialects/gcn/Target.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

#include "dialects/gcn/GcnDialect.cpp.inc"

namespace {
struct GcnTargetInterface final : mach::TargetDialectInterface {
  explicit GcnTargetInterface(Dialect *dialect) : TargetDialectInterface(dialect) {}

  std::unique_ptr<mach::TargetInfo>
  createTarget(mach::TargetAttr attr, function_ref<InFlightDiagnostic()> emitError) const override {
    return Target::create(attr, emitError);
  }
};
} // namespace

void GcnDialect::initialize() {
  registerAttributes();
  registerRegionOps();
  mach::registerInstructions(*this, table);
  addBytecodeVersion(*this);
  addInterfaces<GcnTargetInterface>();
}

static ParseResult refuseGraphics(OpAsmParser &parser, OperationState &) {
  return parser.emitError(parser.getNameLoc(),
                          "is a graphics instruction, and Lathe compiles only compute kernels");
}

std::optional<Dialect::ParseOpHook> GcnDialect::getParseOperationHook(StringRef name) const {
  if (!isGraphicsInstruction(name.split('.').second))
    return std::nullopt;
  return ParseOpHook(refuseGraphics);
}

LogicalResult GcnDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  if ((name == kWritesExecAttrName || name == kStackAttrName) && isa<mach::FuncOp>(op) &&
      isa<UnitAttr>(attribute.getValue()))
    return success();
  if (!llvm::is_contained({kKernelAttrName, kLimitsAttrName, kFrameAttrName}, name))
    return op->emitOpError() << "has the unknown attribute " << attribute.getName();
  // Each has the name of its value's kind.
  if (!isa<mach::FuncOp>(op) || attribute.getValue().getAbstractAttribute().getName() != name)
    return op->emitError() << "'" << name << "' must be a #" << name << " on a mach.func";
  return success();
}
