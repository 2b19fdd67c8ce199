#include "dialects/arm/CoreForms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace lathe;
using namespace lathe::arm;

// clang-format off
constexpr StringLiteral kMnemonics[] = {
  "add", "adds", "adc", "sub", "subs", "sbc", "sbcs", "rsb", "neg", "cmp", "cmn", "tst",
  "and", "orr", "eor", "bic", "orn", "mvn", "lsl", "lsr", "asr", "ror", "ubfx", "sbfx", "clz",
  "rbit", "rev", "mul", "madd", "msub", "umull", "smull", "umaddl", "smaddl", "umulh", "smulh",
  "sdiv", "udiv", "mov", "csel", "csinc", "csinv", "csneg", "cset", "csetm", "ccmp",
  "swap", "mrs", "msr",
  "ldr", "ldrb", "ldrh", "ldrsb", "ldrsh", "ldrsw", "str", "strb", "strh", "dmb",
  "slot_address", "argument_address", "load_argument", "frame_address",
  "get_stack_top", "set_stack_top", "probe_stack_top", "probe_stack", "strip_signature",
  "tail_call",
  "b_cond", "cbz", "cbnz", "tbz", "tbnz", "brk", "unreachable",
};
// clang-format on
constexpr StringLiteral kShapes[] = {"",        "shifted", "extended", "unscaled",
                                     "indexed", "uxtw",    "sxtw"};

const mach::Row *arm::findRow(const mach::Table &table, StringRef mnemonic) {
  const mach::Row *row = partition_point(
      table.rows, [&](const mach::Row &other) { return other.getMnemonic() < mnemonic; });
  return row != table.rows.end() && row->getMnemonic() == mnemonic ? row : nullptr;
}

mach::FormRef arm::findVariant(const mach::Row *row, StringRef keyword) {
  if (row)
    for (const mach::Form &form : row->forms)
      if (form.variant == keyword)
        return {row, &form};
  return {};
}

mach::FormRef arm::findTwin(mach::FormRef variant, StringRef suffix) {
  StringRef keyword = variant.form->variant;
  return findVariant(variant.row, keyword.empty() ? suffix.str() : (keyword + "_" + suffix).str());
}

static CoreFields findFields(const mach::Table &table) {
  auto find = [&](StringRef mnemonic, StringRef name) -> unsigned {
    if (const mach::Row *row = findRow(table, mnemonic))
      for (const mach::Form &form : row->forms)
        for (const mach::FieldDesc &field : form.fields)
          if (field.name == name)
            return field.id;
    return UINT16_MAX;
  };
  return {find("add", "amount"),     find("tbz", "bit"),   find("b_cond", "cond"),
          find("add", "extend"),     find("ubfx", "lsb"),  find("ldr", "offset"),
          find("ccmp", "otherwise"), find("add", "shift"), find("ubfx", "width")};
}

CoreForms::CoreForms(const mach::Table &table, ArrayRef<Spelling> spellings)
    : table(table), fields(findFields(table)) {
  static_assert(std::size(kMnemonics) == kNumRoles && std::size(kShapes) == kNumShapes);
  for (unsigned role = 0; role < kNumRoles; ++role) {
    StringRef mnemonic = kMnemonics[role];
    for (const Spelling &spelling : spellings)
      if (static_cast<unsigned>(spelling.role) == role)
        mnemonic = spelling.mnemonic;
    const mach::Row *row = findRow(table, mnemonic);
    if (!row)
      continue;
    // A keyword is an optional width and then a shape. With no width it serves for both.
    for (const mach::Form &form : row->forms) {
      auto [width, shape] = form.variant.split('_');
      bool isSized = width == "x" || width == "w";
      size_t index = find(kShapes, isSized ? shape : StringRef(form.variant)) - std::begin(kShapes);
      for (bool wide : {false, true})
        if (index < kNumShapes && (!isSized || wide == (width == "x")))
          forms[role][index][wide] = {row, &form};
    }
  }
}
