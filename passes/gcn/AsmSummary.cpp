#include "passes/gcn/AsmSummary.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

/// Directives that add no instruction but `s_nop`.
static constexpr StringLiteral kIdleDirectives[] = {
    ".align", ".balign", ".else", ".endif", ".endr", ".equ", ".if", ".p2align", ".rept", ".set"};

namespace {
/// An instruction that is not in the tables is taken to be any of its family.
struct Family {
  StringLiteral prefix;
  Trait trait;
};
} // namespace
static constexpr Family kFamilies[] = {
    {"s_", Trait::salu},      {"s_", Trait::smem},       {"ds_", Trait::ds},
    {"buffer_", Trait::vmem}, {"flat_", Trait::vmem},    {"global_", Trait::vmem},
    {"image_", Trait::vmem},  {"scratch_", Trait::vmem}, {"tbuffer_", Trait::vmem},
    {"v_mfma", Trait::mfma},  {"v_smfmac", Trait::mfma}, {"v_", Trait::valu}};

/// The line without its comment and labels.
static StringRef getStatement(StringRef line) {
  for (StringRef marker : {";", "//", "${:comment}"})
    line = line.split(marker).first;
  line = line.trim();
  while (true) {
    StringRef word = line.take_until(llvm::isSpace);
    if (!word.ends_with(":"))
      return line;
    line = line.drop_front(word.size()).ltrim();
  }
}

static const mach::Row *findRow(StringRef mnemonic) {
  static const llvm::StringMap<const mach::Row *> rows = [] {
    llvm::StringMap<const mach::Row *> all;
    for (const mach::Row &row : table.rows)
      all[row.getMnemonic()] = &row;
    return all;
  }();
  for (StringRef suffix : {"_e32", "_e64"})
    mnemonic.consume_back(suffix);
  return rows.lookup(mnemonic);
}

static bool isInFamily(const mach::Form &form, StringRef mnemonic) {
  bool hasFamily = false;
  for (const Family &family : kFamilies) {
    if (!mnemonic.starts_with(family.prefix))
      continue;
    hasFamily = true;
    if (form.hasTrait(family.trait) && (family.trait != Trait::valu || !form.hasTrait(Trait::mfma)))
      return true;
  }
  return !hasFamily;
}

AsmSummary::AsmSummary(mach::InlineAsmOp op, const mach::TargetInfo &target) {
  auto add = [&](const mach::Form &form) {
    auto isAlike = [&](const mach::Form *other) {
      return other->traits == form.traits && other->latency == form.latency;
    };
    if (form.bytes != 0 && (form.needs & ~target.getFeatures()) == 0 &&
        llvm::none_of(forms, isAlike))
      forms.push_back(&form);
  };

  std::string text = op.getText().lower();
  llvm::replace(text, '\r', '\n');
  unsigned statements = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    line = getStatement(line);
    if (line.empty())
      continue;
    ++statements;
    StringRef mnemonic = line.take_until(llvm::isSpace);
    if (llvm::is_contained(kIdleDirectives, mnemonic))
      continue;
    bool hasFamily =
        llvm::any_of(kFamilies, [&](Family family) { return mnemonic.starts_with(family.prefix); });
    hasInstruction |= statements == 1 && hasFamily;
    mayWriteExec |= !hasFamily || line.contains("exec") || line.contains("cmpx");
    mayWriteM0 |= !hasFamily || line.contains("m0") || line.contains("gpr_idx");
    mayWriteSkip |= !hasFamily || mnemonic.starts_with("s_setreg") || mnemonic == "s_setvskip";
    mayReadZeroFlags |= !hasFamily || (mnemonic.starts_with("v_") &&
                                       (line.contains("vccz") || line.contains("execz")));
    // A modifier may ask for DPP or SDWA, or for the row of a load to LDS.
    bool hasModifiers = line.contains("row_") || line.contains("wave_") ||
                        line.contains("quad_perm") || line.contains("sel:") ||
                        line.contains(" lds");
    const mach::Row *known = hasModifiers ? nullptr : findRow(mnemonic);
    if (known && target.findForm({known, known->forms.data()})) {
      for (const mach::Form &form : known->forms)
        if (!form.hasTrait(Trait::dpp) && !form.hasTrait(Trait::sdwa) &&
            (!form.hasTrait(Trait::gds) || line.contains("gds")))
          add(form);
      continue;
    }
    for (const mach::Row &row : table.rows)
      for (const mach::Form &form : row.forms)
        if (isInFamily(form, mnemonic))
          add(form);
  }
  isOneInstruction = statements == 1 && hasInstruction;
}
