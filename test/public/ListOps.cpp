// Prints what stored IR relies on in each op of Lathe's dialects, as lines of `SUBJECT: FACTS`.

#include "dialects/mach/InstOp.h"
#include "passes/pipelines/BackEnds.h"

using namespace mlir;
using namespace lathe::mach;
using llvm::outs;

static void printNames(ArrayRef<OperandDesc> values) {
  outs() << '(';
  llvm::interleave(values, outs(), [](const OperandDesc &value) { outs() << value.name; }, ",");
  outs() << ')';
}

/// Stored IR gives operands and results by position, and leaves out a field that has its default.
static void printVariant(const Row &row, const Form &form) {
  outs() << row.name << '/' << form.variant << ": ";
  printNames(form.operands);
  outs() << "->";
  printNames(form.results);
  for (const FieldDesc &field : form.fields) {
    if (field.keywords.empty())
      outs() << ' ' << field.name << '=' << field.defaultValue;
    else
      outs() << ' ' << field.name << '=' << field.keywords[field.defaultValue];
    for (StringRef keyword : field.keywords)
      outs() << ' ' << field.name << '(' << keyword << ')';
  }
  // An opcode alone stands for this variant, as does a generic op with no properties.
  outs() << (&form == row.forms.data() ? " first\n" : "\n");
}

int main() {
  DialectRegistry registry;
  lathe::registerMachineDialects(registry);
  MLIRContext context(registry);
  context.loadAllAvailableDialects();
  for (RegisteredOperationName name : context.getRegisteredOperations()) {
    if (llvm::is_contained({"builtin", "dlti", "llvm"}, name.getDialectNamespace()))
      continue;
    if (name.getOpPropertyByteSize() != sizeof(InstProperties) ||
        !name.getAttributeNames().empty()) {
      outs() << name << ": op";
      for (StringAttr attribute : name.getAttributeNames())
        outs() << ' ' << attribute.getValue();
      outs() << '\n';
      continue;
    }
    const Row &row = *static_cast<const Row *>(name.getTypeID().getAsOpaquePointer());
    for (const Form &form : row.forms)
      if (row.findVariant(form.variantId) == &form)
        printVariant(row, form);
  }
  return 0;
}
