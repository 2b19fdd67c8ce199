// Imports any opcode that has a row, by matching LLVM's operands with the row's.
//
// Results and sources are in the same order on both sides, with LLVM's implicit VCC, SCC and EXEC
// last; only addresses and DPP's old value go by name. A 32-bit VALU encoding becomes the 64-bit
// one, which later passes shrink again.

#include "conversions/mir_to_gcn/FunctionImporter.h"

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

/// The bits of a source's modifiers.
enum Modifier : uint8_t {
  Negate = 1,
  Absolute = 2,
  SelectLow = 4,
  SelectHigh = 8,
  SignExtend = 16
};
/// The value of SDWA's `dst_unused` that keeps the rest of the result.
static constexpr int64_t kPreserve = 2;

struct FunctionImporter::Operands {
  struct Source {
    /// Null for one that the importer made.
    const MachineOperand *operand;
    StringRef role;
    Value value;
  };

  const MachineInstr &inst;
  SmallVector<const MachineOperand *, 2> results, extraResults;
  SmallVector<Source, 4> sources;
  SmallVector<const MachineOperand *, 2> extraSources;
  /// By role.
  llvm::MapVector<StringRef, int64_t> numbers;
  std::array<int64_t, 3> modifiers = {};

  int64_t take(StringRef role) {
    int64_t number = numbers.lookup(role);
    numbers.erase(role);
    return number;
  }
};

static bool isSourceRole(StringRef role) {
  return llvm::is_contained({"", "old", "vaddr", "vdata", "saddr"}, role);
}

/// Whether a row's operand takes a source that LLVM names so.
static bool suits(StringRef role, const mach::OperandDesc &desc) {
  if (role == "vaddr" || role == "saddr")
    return desc.acceptsBank(role == "vaddr" ? Bank::vgpr : Bank::sgpr) &&
           llvm::is_contained({"address", "index", "base"}, desc.name);
  return (role == "vdata" && desc.name == "data") || (role == "old" && desc.name == "old");
}

/// Makes the sources of the opcodes that have no variant of their own fit another's.
void FunctionImporter::adaptSources(const Mnemonic &mnemonic, Operands &operands) {
  auto &sources = operands.sources;
  StringRef name = mnemonic.row->getMnemonic();
  const mach::Form &form = mnemonic.row->forms.front();
  if (operands.numbers.contains("simm16") && form.fields.empty() && !form.has(mach::Flag::IsExit)) {
    int64_t bits = operands.take("simm16");
    auto *end = llvm::find_if(sources, [](auto &source) { return source.operand->isImplicit(); });
    int64_t value = name.ends_with("_u32") ? bits & 0xffff : llvm::SignExtend64<16>(bits);
    sources.insert(end, {nullptr, "", builder.imm(value)});
  }
  // LLVM has the index of a sparse matrix before the accumulator.
  if (name.starts_with("v_smfmac_"))
    std::swap(sources[2], sources[3]);
  if (mnemonic.row == mach::FormRef(O::v_lshl_add_u64).row) {
    std::optional<int64_t> shift = findConstant(*sources[1].operand);
    bool fits = shift && target.acceptsImm(form.operands[1], *shift);
    if (!fits) {
      Value amount = builder.value(O::v_and_b32, {builder.imm(7), sources[1].value});
      sources[0].value = builder.value(O::v_lshlrev_b64, {amount, sources[0].value});
    }
    sources[1].value = builder.imm(fits ? *shift : 0);
  }
}

mach::FormRef FunctionImporter::chooseVariant(const Mnemonic &mnemonic, Operands &operands) {
  // LLVM's suffixes, and the words of our variants in their order.
  constexpr std::pair<StringLiteral, StringLiteral> kWords[] = {
      {"saddr", "saddr"}, {"st", "off"},        {"svs", "both"},     {"offen", "offen"},
      {"idxen", "idxen"}, {"bothen", "bothen"}, {"sgpr", "indexed"}, {"dpp", "dpp"},
      {"sdwa", "sdwa"},   {"rtn", "rtn"}};
  SmallVector<StringRef, 3> words;
  for (auto [suffix, word] : kWords)
    if (mnemonic.has(suffix))
      words.push_back(word);
  for (StringRef suffix : llvm::reverse(mnemonic.suffixes))
    if (llvm::is_contained({"f8", "f6", "f4"}, suffix))
      words.push_back(suffix);
  if (operands.numbers.lookup("dst_unused") == kPreserve) {
    operands.take("dst_unused");
    words.push_back("merge");
  }
  const mach::Row &row = *mnemonic.row;
  std::string keyword = llvm::join(words, "_");
  auto find = [&](StringRef variant) {
    const auto *form = llvm::find_if(row.forms, [&](auto &x) { return x.variant == variant; });
    return mach::FormRef(&row, form == row.forms.end() ? nullptr : form);
  };
  if (row.forms.front().hasTrait(Trait::mfma)) {
    Value &addend = operands.sources[2].value;
    mach::FormRef variant = find(words.empty() ? "constant" : keyword + "_constant");
    std::optional<int64_t> constant = mach::matchImm(addend);
    const mach::Form *form = target.findForm(variant);
    if (constant && form && target.acceptsImm(form->operands[2], *constant))
      return variant;
    if (constant) {
      unsigned element = row.forms.front().hasTrait(Trait::mfma_f64) ? 2 : 1;
      unsigned count = row.forms.front().results[0].units / element;
      addend = builder.pack(SmallVector<Value>(count, convert(addend, Bank::agpr, element)));
    }
  }
  return find(keyword);
}

SmallVector<Value> FunctionImporter::matchSources(const mach::Form &form, Operands &operands) {
  SmallVector<Value> values;
  auto &sources = operands.sources;
  for (const mach::OperandDesc &desc : form.operands) {
    auto *match = llvm::find_if(sources, [&](auto &source) { return suits(source.role, desc); });
    if (match == sources.end())
      match = llvm::find_if(sources, [](auto &source) { return source.role.empty(); });
    if (desc.fixed == static_cast<int>(kExec) || match == sources.end()) {
      if (desc.fixed != static_cast<int>(kExec))
        refuse("it lacks the operand '" + desc.name + "'");
      values.push_back(getExec());
      continue;
    }
    Value value = match->value;
    std::optional<int64_t> constant = mach::matchImm(value);
    auto type = dyn_cast<mach::RegType>(value.getType());
    bool fits = type       ? desc.acceptsBank(target.getBank(type)) && type.getUnits() == desc.units
                : constant ? target.acceptsImm(desc, *constant)
                           : desc.imm != nullptr;
    if (!fits && desc.banks == 0)
      refuse("its operand '" + desc.name + "' must be a constant that it can encode");
    else if (!fits)
      value = convert(
          value, type && desc.acceptsBank(Bank::vgpr) ? unsigned(Bank::vgpr) : desc.defaultBank,
          desc.units);
    values.push_back(value);
    sources.erase(match);
  }
  for (const Operands::Source &rest : sources) {
    if (rest.operand && rest.operand->isImplicit())
      operands.extraSources.push_back(rest.operand);
    else
      refuse("it has an operand that Lathe's instruction lacks");
  }
  return values;
}

void FunctionImporter::setField(mach::InstOp op, StringRef name, int64_t value) {
  for (auto [desc, field] : llvm::zip(target.getForm(op).fields, op.getFields())) {
    if (desc.name != name)
      continue;
    if (desc.accepts(value))
      field = static_cast<int32_t>(value);
    else
      refuse("'" + name + "' cannot be " + Twine(value));
    return;
  }
  if (value != 0)
    refuse("'" + name + "' is not supported on it");
}

void FunctionImporter::setFields(mach::InstOp op, const Operands &operands) {
  const mach::Form &form = op.getForm();
  auto gather = [&](Modifier modifier) {
    int64_t mask = 0;
    for (auto [index, bits] : llvm::enumerate(operands.modifiers))
      mask |= int64_t((bits & modifier) != 0) << index;
    return mask;
  };
  bool isPacked = form.findField(Field::neg_lo) >= 0;
  setField(op, isPacked ? "neg_lo" : "neg", gather(Negate));
  setField(op, isPacked ? "neg_hi" : "abs", gather(Absolute));
  setField(op, "sext", gather(SignExtend));
  int64_t low = gather(SelectLow);
  int64_t high = gather(SelectHigh);
  int selector = form.findField(Field::op_sel);
  bool isVop3p = form.findField(Field::op_sel_hi) >= 0;
  // Elsewhere that bit of the first source is the last of `op_sel`, and places a merged result.
  if (!isVop3p && selector >= 0 && form.results.front().tiedTo >= 0 && high == 1)
    low |= llvm::bit_floor<uint32_t>(form.fields[selector].max) * std::exchange(high, 0);
  // A dot product's addend has no halves, nor have factors of bytes.
  if (form.hasTrait(Trait::dot))
    high = isVop3p ? high | 4 : 0;
  setField(op, "op_sel", low);
  setField(op, "op_sel_hi", high);

  for (auto [role, value] : operands.numbers) {
    // The modifiers hold these as well.
    if (llvm::is_contained({"op_sel", "op_sel_hi", "neg_lo", "neg_hi"}, role))
      continue;
    if (role == "cpol") {
      // On an atomic, the first bit only repeats that it returns a value.
      setField(op, form.hasTrait(Trait::smem) ? "glc" : "sc0",
               form.hasTrait(Trait::atomic) ? 0 : value & 1);
      setField(op, "nt", value >> 1 & 1);
      setField(op, "sc1", value >> 4 & 1);
      setField(op, "cpol", value & ~0b10011);
    } else if (role == "clamp" || role == "bound_ctrl") {
      setField(op, role, value != 0 ? 1 : 0);
    } else if (role != "simm16") {
      setField(op, role == "dpp_ctrl" ? "control" : role, value);
    } else if (op.is(O::s_waitcnt)) {
      auto [vmcnt, expcnt, lgkmcnt] = WaitImmediate::decode(value);
      setField(op, "vmcnt", vmcnt);
      setField(op, "expcnt", expcnt);
      setField(op, "lgkmcnt", lgkmcnt);
      setField(op, "optional", op.hasDefaultFields() || getName(operands.inst).ends_with("soft"));
    } else if (form.hasTrait(Trait::hardware_register)) {
      auto [id, offset, size] = HardwareBits::decode(value);
      setField(op, "id", id);
      setField(op, "offset", offset);
      setField(op, "size", size);
    } else if (!form.fields.empty()) {
      setField(op, form.fields.front().name, value);
    }
  }
}

/// Returns null after an error.
Operation *FunctionImporter::build(const Mnemonic &mnemonic, Operands &operands) {
  bool seesAllLanes = mnemonic.row->forms.front().hasTrait(Trait::lane_select);
  for (Operands::Source &source : operands.sources) {
    const MachineOperand &operand = *source.operand;
    std::optional<Span> span =
        operand.isReg() ? findSpan(operand.getReg(), operand.getSubReg()) : std::nullopt;
    source.value =
        seesAllLanes && span && !operand.isUndef() ? variables.readWhole(*span) : read(operand);
  }
  adaptSources(mnemonic, operands);
  mach::FormRef variant = chooseVariant(mnemonic, operands);
  const mach::Form *form = target.findForm(variant);
  if (!form) {
    refuse("Lathe has no such instruction for " + target.getAttr().getCpu());
    return nullptr;
  }
  SmallVector<Value> values = matchSources(*form, operands);

  auto &results = operands.results;
  while (results.size() > form->results.size() && results.back()->isImplicit())
    operands.extraResults.push_back(results.pop_back_val());
  if (results.size() != form->results.size())
    refuse("its results are not those of Lathe's instruction");
  SmallVector<Type> types;
  for (auto [desc, result] : llvm::zip(form->results, results)) {
    Type exec = mnemonic.has("cmpx") || form->hasTrait(Trait::smem) ? Type() : getExecType(*result);
    unsigned bank = getExecType(*result) ? unsigned(Bank::sgpr) : getSpan(*result).bank;
    types.push_back(
        exec ? exec : target.getType(desc.acceptsBank(bank) ? bank : desc.defaultBank, desc.units));
  }
  if (!hasFailed() && form->hasTrait(Trait::mfma) && form->operands[2].banks != 0)
    values[2] =
        convert(values[2], target.getBank(cast<mach::RegType>(types[0])), form->operands[2].units);
  for (const MachineOperand *extra : operands.extraSources)
    values.push_back(read(*extra));
  for (const MachineOperand *extra : operands.extraResults) {
    Type exec = getExecType(*extra);
    types.push_back(exec ? exec : target.getType(getSpan(*extra).bank, getSpan(*extra).units));
  }
  if (std::max(operands.extraSources.size(), operands.extraResults.size()) > UINT8_MAX)
    refuse("it has more than 255 implicit operands");
  if (hasFailed())
    return nullptr;

  if (form->has(mach::Flag::IsExit))
    variables.leave();
  mach::InstOp op = builder.instWithTypes(variant, types, values);
  op.getProperties().implicitUses = operands.extraSources.size();
  op.getProperties().implicitDefs = operands.extraResults.size();
  setFields(op, operands);
  applyMemoryOperands(operands.inst, op);
  results.append(operands.extraResults);
  for (auto [result, value] : llvm::zip_equal(results, op->getResults()))
    write(*result, value, op.has(mach::Flag::WritesAllLanes));
  return op;
}

void FunctionImporter::importInstruction(const MachineInstr &inst) {
  Mnemonic mnemonic = catalog.lookUp(getName(inst));
  if (isGraphicsInstruction(getName(inst).lower()))
    return refuse("it is a graphics instruction, and Lathe compiles only compute kernels");
  // Code does not stay where it was, so the program counter means nothing.
  if (!mnemonic.row || mnemonic.row->getMnemonic().contains("pc_b64"))
    return refuse("Lathe has no such instruction");

  Operands operands = {inst};
  const llvm::MCInstrDesc &desc = inst.getDesc();
  const MachineOperand *comparedExec = nullptr;
  for (const MachineOperand &operand : inst.explicit_operands()) {
    unsigned index = operand.getOperandNo();
    StringRef role = index < desc.getNumOperands() ? catalog.getRole(inst.getOpcode(), index) : "";
    if (operand.isReg() && operand.isDef())
      operands.results.push_back(&operand);
    else if (isSourceRole(role))
      operands.sources.push_back({&operand, role, {}});
    else if (!operand.isImm())
      return refuse("its '" + role + "' must be a number");
    else if (role.ends_with("_modifiers"))
      operands.modifiers[role[3] - '0'] = operand.getImm();
    else
      operands.numbers[role] = operand.getImm();
  }
  SmallVector<llvm::MCPhysReg, 4> ownDefs(desc.implicit_defs());
  SmallVector<llvm::MCPhysReg, 4> ownUses(desc.implicit_uses());
  for (const MachineOperand &operand : inst.implicit_operands()) {
    if (!operand.isReg())
      return refuse("it has an implicit operand that is no register");
    auto &own = operand.isDef() ? ownDefs : ownUses;
    auto *entry = llvm::find(own, operand.getReg().id());
    bool isOwn = entry != own.end();
    if (isOwn)
      own.erase(entry);
    StringRef name = getPhysicalName(operand);
    auto overlaps = [&](const MachineOperand *result) {
      return registerInfo.regsOverlap(result->getReg(), operand.getReg());
    };
    // The tables know which instructions depend on these.
    if (name == "MODE" || name == "FLAT_SCR" ||
        (name == "EXEC" && operand.isUse() && desc.hasImplicitUseOfPhysReg(operand.getReg())))
      continue;
    if (isOwn && name == "EXEC" && mnemonic.has("cmpx"))
      comparedExec = &operand;
    else if (isOwn && operand.isDef())
      operands.results.push_back(&operand);
    else if (isOwn)
      operands.sources.push_back({&operand, "", {}});
    else if (operand.isDef() && llvm::none_of(operands.results, overlaps))
      operands.extraResults.push_back(&operand);
    else if (operand.isUse() && operand.isTied() && mnemonic.has("sdwa"))
      operands.sources.push_back({&operand, "old", {}});
    else if (operand.isUse() && !operand.isUndef())
      operands.extraSources.push_back(&operand);
  }
  // LLVM lists EXEC before SCC, or after it.
  if (operands.results.size() == 3 && getExecType(*operands.results[2]))
    std::swap(operands.results[1], operands.results[2]);

  const mach::Form &form = mnemonic.row->forms.front();
  auto isExec = [&](const MachineOperand *result) { return getExecType(*result) != nullptr; };
  bool setsExec =
      !comparedExec && !form.hasTrait(Trait::smem) &&
      (llvm::any_of(operands.results, isExec) || llvm::any_of(operands.extraResults, isExec));
  if (setsExec)
    return writeExec([&] { return build(mnemonic, operands); });
  // What reads inactive lanes must see them as the writes before it left them.
  if (writesExec && form.hasTrait(Trait::lane_select))
    variables.split();
  if (Operation *op = build(mnemonic, operands); op && comparedExec)
    write(*comparedExec, op->getResult(0));
}
