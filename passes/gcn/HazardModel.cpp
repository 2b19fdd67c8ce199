#include "passes/gcn/HazardModel.h"

#include "passes/gcn/AsmSummary.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

/// These lie beyond the units of the other passes. Each hardware register is a unit.
static constexpr Units kM0Units(Bank::m0, 0, 1);
static constexpr unsigned kHardwareBank = Bank::m0 + 1;
static constexpr int kModeRegister = 1, kSkipBit = 28;

bool Instruction::writesPart() const {
  constexpr int kWholeRegister = 6;
  auto inst = dyn_cast<mach::InstOp>(op);
  if (!inst)
    return form->hasTrait(Trait::partial_write);
  if (form->hasTrait(Trait::sdwa))
    return inst.getField(Field::dst_sel) != kWholeRegister;
  bool merges = form->hasTrait(Trait::partial_write) && form->results.front().tiedTo >= 0;
  // In packed instructions this bit is where the others choose the half of their result.
  return merges || (inst.getField(Field::op_sel_hi) & 1) != 0;
}

bool Instruction::writesSkip() const {
  auto inst = dyn_cast<mach::InstOp>(op);
  if (!inst)
    return mayWriteSkip;
  if (!form->hasTrait(Trait::hardware_register))
    return inst.is(Opcode::s_setvskip);
  int first = inst.getField(Field::offset);
  return form->results.empty() && inst.getField(Field::id) == kModeRegister && first <= kSkipBit &&
         kSkipBit < first + inst.getField(Field::size);
}

UnitList Instruction::get(Touch touch) const {
  UnitList list;
  if (isText() &&
      (touch == Touch::Factors || touch == Touch::Addend || touch == Touch::FirstSource ||
       touch == Touch::LaneSelect || touch == Touch::WideData)) {
    llvm::copy_if(sources, std::back_inserter(list), [&](Units units) {
      return touch != Touch::WideData || units.end - units.begin > 2;
    });
    return list;
  }
  switch (touch) {
  case Touch::PartialResult:
    if (!writesPart())
      return list;
    [[fallthrough]];
  case Touch::ScalarResults:
  case Touch::VectorResults:
    for (Units units : results)
      if ((units.getBank() == Bank::sgpr) == (touch == Touch::ScalarResults))
        list.push_back(units);
    return list;
  case Touch::SourcesAndResults:
    list = results;
    [[fallthrough]];
  case Touch::Sources:
    if (!form->hasTrait(Trait::salu) && !form->hasTrait(Trait::smem))
      list.push_back(kExecUnits);
    [[fallthrough]];
  case Touch::NamedSources:
    list.append(sources);
    return list;
  case Touch::Factors:
    list = sources;
    list.erase(&list[2]);
    return list;
  case Touch::Addend:
    return {sources[2]};
  case Touch::FirstSource:
    return {sources[0]};
  case Touch::LaneSelect:
    return {sources[1]};
  case Touch::ZeroFlags:
    return mayReadZeroFlags ? UnitList{kVccUnits, kExecUnits} : list;
  case Touch::WideData:
    for (auto [desc, units] : llvm::zip(form->operands, sources))
      if (desc.units > 2 && desc.name == "data")
        list.push_back(units);
    return list;
  case Touch::Vcc:
    return {kVccUnits};
  case Touch::Exec:
    return {kExecUnits};
  case Touch::M0:
  case Touch::M0Result:
    return touch == Touch::M0 || writesM0 ? UnitList{kM0Units} : list;
  case Touch::HardwareResult:
    if (!isText() && !form->results.empty())
      return list;
    [[fallthrough]];
  case Touch::HardwareRegister:
    if (isText() || !form->hasTrait(Trait::hardware_register))
      return {Units(kHardwareBank, 0, Units::kPerBank)};
    return {Units(kHardwareBank, cast<mach::InstOp>(op).getField(Field::id), 1)};
  case Touch::SkipResult:
    return writesSkip() ? UnitList{Units(kHardwareBank, kModeRegister, 1)} : list;
  }
  llvm_unreachable("unknown touch");
}

Roles HazardModel::getRoles(const mach::Form &form) const {
  // The tables are constant, so this serves every function.
  static thread_local std::array<DenseMap<const mach::Form *, Roles>, kNumGenerations> roles;
  auto [entry, isNew] = roles[column].try_emplace(&form);
  Roles &own = entry->second;
  if (!isNew)
    return own;
  for (auto [index, hazard] : llvm::enumerate(getHazards())) {
    int waitStates = hazard.waitStates[column].after(form);
    if (waitStates > 0 && hazard.first.contains(form)) {
      own.asFirst |= uint64_t(1) << index;
      own.reach = std::max(own.reach, waitStates);
    }
    if (hazard.second.contains(form))
      own.asSecond |= uint64_t(1) << index;
  }
  return own;
}

static uint64_t getBits(ArrayRef<Units> list) {
  uint64_t bits = 0;
  for (Units units : list)
    bits |= llvm::rotl(llvm::maskTrailingOnes<uint64_t>(std::min(units.end - units.begin, 64)),
                       units.begin % 64);
  return bits;
}

std::vector<Instruction> HazardModel::describe(Block &block) {
  std::vector<Instruction> list;
  list.reserve(block.getOperations().size());
  Type m0 = target.getType(Bank::m0, 1, 0);
  for (Operation &op : block) {
    auto add = [&](const mach::Form &form, int waitStates) {
      Instruction &added = list.emplace_back();
      added.op = &op;
      added.form = &form;
      added.roles = getRoles(form);
      added.waitStates = waitStates;
      for (Value operand : op.getOperands())
        added.sources.push_back({target, operand.getType()});
      for (unsigned index = 0; index < op.getNumResults(); ++index) {
        added.results.push_back({target, op.getResult(index).getType()});
        added.writesM0 |= op.getResult(index).getType() == m0;
      }
    };
    if (auto inst = dyn_cast<mach::InstOp>(op)) {
      if (const mach::Form &form = target.getForm(inst); form.bytes != 0) {
        add(form, 1 + (inst.is(Opcode::s_nop) ? inst.getField(Field::count) : 0));
        Instruction &added = list.back();
        added.resultBits = getBits(added.results);
        added.allBits = added.resultBits | getBits(added.sources) | getBits(kExecUnits);
      }
    } else if (auto assembly = dyn_cast<mach::InlineAsmOp>(op)) {
      AsmSummary summary(assembly, target);
      for (const mach::Form *form : summary.forms) {
        add(*form, summary.hasInstruction ? 1 : 0);
        if (summary.mayWriteExec)
          list.back().results.push_back(kExecUnits);
        list.back().writesM0 |= summary.mayWriteM0;
        list.back().mayWriteSkip = summary.mayWriteSkip;
        list.back().mayReadZeroFlags = summary.mayReadZeroFlags;
      }
    } else if (auto jump = dyn_cast<mach::BranchOp>(op);
               jump && jump.getDest() != block.getNextNode()) {
      add(*target.findForm(Opcode::s_nop), 1);
    }
  }
  return list;
}

/// Only a result that moves up in its register is forwarded wrongly (CDNA3 4.5). By llc, that is
/// any that is rounded stochastically to 4 bits, and no packed one.
static bool landsLow(mach::InstOp inst) {
  const mach::Form &form = inst.getForm();
  StringRef mnemonic = inst.getRow().getMnemonic();
  if (form.hasTrait(Trait::sdwa) || mnemonic.contains("sr_pk_fp4"))
    return false;
  // The result's bits of `op_sel` follow the sources'. The last operand is the old value.
  size_t sourceBits = mnemonic.starts_with("v_cvt_") ? 2 : form.operands.size() - 1;
  return form.findField(Field::op_sel_hi) >= 0 || inst.getField(Field::op_sel) >> sourceBits == 0;
}

static bool hasScalarOffset(mach::InstOp inst) {
  return llvm::any_of(llvm::zip(inst.getForm().operands, inst.getSources()), [](auto operand) {
    auto [desc, value] = operand;
    return desc.name == "soffset" && isa<mach::RegType>(value.getType());
  });
}

static bool isMargin(Margin margin, mach::InstOp first) {
  return margin == Margin::Always || (margin == Margin::ScalarOffset && hasScalarOffset(first)) ||
         (margin == Margin::LowPart && landsLow(first));
}

std::vector<Instruction> HazardModel::describeWithoutMargins(Block &block) {
  std::vector<Instruction> list = describe(block);
  for (Instruction &entry : list) {
    auto inst = dyn_cast<mach::InstOp>(entry.op);
    if (!inst)
      continue;
    for (auto [index, hazard] : llvm::enumerate(getHazards()))
      if ((entry.roles.asFirst >> index & 1) != 0 && isMargin(hazard.margin, inst))
        entry.roles.asFirst &= ~(uint64_t(1) << index);
    // The registers that these pass on are not theirs.
    if (inst.is(Opcode::s_call) || inst.is(Opcode::s_return))
      entry.roles = {};
    // An op may be several instructions, of which a branch may skip some.
    if (StringRef text = entry.form->assembly; !text.contains("branch"))
      entry.waitStates += static_cast<int>(text.count('\n'));
  }
  return list;
}

static bool isHazard(const Hazard &hazard, const Instruction &first, const Instruction &second) {
  UnitList before = first.get(hazard.firstTouch);
  if (before.empty())
    return false;
  UnitList after = second.get(hazard.secondTouch);
  if (!overlap(before, after))
    return false;
  if (first.isText() || second.isText())
    return true;
  // Each encoding, and each pair of formats, counts as an opcode.
  bool isSameOpcode = first.op->getName() == second.op->getName() &&
                      first.form->variant.split("constant").first.rtrim('_') ==
                          second.form->variant.split("constant").first.rtrim('_');
  switch (hazard.pairing) {
  case Pairing::Any:
    return true;
  case Pairing::OtherOpcode:
    return !isSameOpcode;
  case Pairing::Chained:
  case Pairing::NotChained:
    return (isSameOpcode && before == after) == (hazard.pairing == Pairing::Chained);
  }
  llvm_unreachable("unknown pairing");
}

int HazardModel::getPadding(const HazardState &state, const Instruction &second) const {
  // Most hazards start with a result, and most results are far from the second's registers.
  static const uint64_t onResults = [] {
    uint64_t mask = 0;
    for (auto [index, hazard] : llvm::enumerate(getHazards()))
      if (hazard.firstTouch <= Touch::PartialResult && hazard.secondTouch <= Touch::WideData)
        mask |= uint64_t(1) << index;
    return mask;
  }();
  int padding = 0;
  for (auto [first, distance] : state.recent) {
    uint64_t ruledOut = (first->resultBits & second.allBits) == 0 ? onResults : 0;
    for (uint64_t rest = first->roles.asFirst & second.roles.asSecond & ~ruledOut; rest != 0;
         rest &= rest - 1) {
      const Hazard &hazard = getHazards()[llvm::countr_zero(rest)];
      int missing = hazard.waitStates[column].after(*first->form) - distance;
      if (missing > padding && isHazard(hazard, *first, second) &&
          (hazard.between.anyOf == 0 || state.endsWith(hazard.between, first)))
        padding = missing;
    }
  }
  return padding;
}

uint64_t Clause::getKind(const mach::Form &form) {
  return form.traits & (uint64_t(1) << static_cast<unsigned>(Trait::smem) |
                        uint64_t(1) << static_cast<unsigned>(Trait::vmem));
}

bool Clause::mustEndBefore(const Instruction &inst) const {
  if ((getKind(*inst.form) & kind) == 0)
    return false;
  if (isClosed || standsAlone(*inst.form))
    return true;
  Clause longer = *this;
  longer.add(inst);
  return (written.any() && inst.form->has(mach::Flag::MayStore)) ||
         (longer.read & longer.written).any();
}

void Clause::add(const Instruction &inst) {
  uint64_t own = getKind(*inst.form);
  bool continues = (std::exchange(kind, own) & own) != 0;
  if (own == 0)
    return;
  isClosed = standsAlone(*inst.form);
  auto note = [&](std::bitset<Units::kEnd> &set, const UnitList &list) {
    if (!continues)
      set.reset();
    for (Units units : list)
      for (unsigned unit : units.each())
        set[unit] = true;
  };
  note(read, inst.sources);
  note(written, inst.results);
}

void Clause::addUnknown(const mach::Form &form) {
  kind |= getKind(form);
  read.set();
  written.set();
}
