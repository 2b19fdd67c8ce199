#include "dialects/gcn/Target.h"

#include "dialects/gcn/Calls.h"
#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Limits.h"
#include "dialects/gcn/SpillPlan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/TargetParser/Triple.h"

#include <numeric>

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using mach::BankInfo;

static uint64_t getBit(Feature feature) { return uint64_t(1) << static_cast<unsigned>(feature); }

/// Leaves out the stack's SGPRs, and prefers the first two groups that a function need not save.
static void reserveStack(const Chip &chip, std::vector<uint16_t> &order) {
  bool hasDescriptor = (chip.features & getBit(Feature::architected_scratch)) == 0;
  llvm::erase_if(order, [&](unsigned unit) {
    return (unit >= kReturnAddress && unit <= kFramePointer) ||
           (hasDescriptor && unit < kDescriptorUnits);
  });
  auto rank = [](unsigned unit) {
    bool isFree = unit < kReturnAddress || (unit >= 40 && unit < 48) || (unit >= 56 && unit < 64);
    return std::pair(!isFree, unit);
  };
  llvm::sort(order, [&](unsigned a, unsigned b) { return rank(a) < rank(b); });
}

static std::vector<BankInfo> describeBanks(const Chip &chip, bool hasStack) {
  auto describe = [](unsigned bank, BankInfo::Kind kind, unsigned units, unsigned allocatable) {
    BankInfo info{table.banks[bank], kind, units, std::vector<uint16_t>(allocatable)};
    std::iota(info.order.begin(), info.order.end(), 0);
    info.maxSpillUnits = 4;
    return info;
  };
  BankInfo sgprs = describe(Bank::sgpr, BankInfo::Kind::Scalar, kExec + 2, kNumSgprs);
  if (hasStack)
    reserveStack(chip, sgprs.order);
  llvm::append_values(sgprs.order, kVcc, kVcc + 1);
  sgprs.numUnbudgeted = 2;
  bool hasAgprs = (chip.features & getBit(Feature::mfma)) != 0;
  return {sgprs, describe(Bank::vgpr, BankInfo::Kind::PerLane, kNumVgprs, kNumVgprs),
          describe(Bank::agpr, BankInfo::Kind::PerLane, kNumVgprs, hasAgprs ? kNumVgprs : 0),
          describe(Bank::scc, BankInfo::Kind::Flag, 1, 0),
          describe(Bank::m0, BankInfo::Kind::Flag, 1, 0)};
}

static uint64_t applySettings(const Chip &chip, Setting xnack, Setting sramEcc) {
  return chip.features & ~(xnack == Setting::Off ? getBit(Feature::xnack) : 0) &
         ~(sramEcc == Setting::Off ? getBit(Feature::sramecc) : 0);
}

Target::Target(mach::TargetAttr attr, const Chip &chip, Setting xnack, Setting sramEcc,
               bool hasStack)
    : TargetInfo(attr, describeBanks(chip, hasStack), applySettings(chip, xnack, sramEcc)),
      chip(chip), xnack(xnack), sramEcc(sramEcc),
      copyInstructions({Opcode::s_mov_b64,
                        {Opcode::v_mov_b64, Variant::e32},
                        Opcode::s_swap_b64,
                        Opcode::s_mov_b32,
                        {Opcode::v_mov_b32, Variant::e32},
                        Opcode::v_accvgpr_mov_b32,
                        Opcode::s_swap_b32,
                        {Opcode::s_swap_b64, Variant::keep_scc},
                        {Opcode::s_swap_b32, Variant::keep_scc},
                        Opcode::v_swap_b32,
                        Opcode::v_accvgpr_swap_b32}),
      stackTarget(hasStack ? nullptr : new Target(attr, chip, xnack, sramEcc, true)) {}

const mach::TargetInfo &Target::getFor(mach::FuncOp func) const {
  return hasStack(func) ? withStack() : *this;
}

static const Chip *findChip(StringRef name, function_ref<InFlightDiagnostic()> emitError) {
  const Chip *nearest = llvm::min_element(getChips(), [&](const Chip &a, const Chip &b) {
    return a.name.edit_distance(name) < b.name.edit_distance(name);
  });
  if (nearest->name == name)
    return nearest;
  if (name.empty())
    emitError() << "a GCN target needs a chip, such as '" << nearest->name << "'";
  else
    emitError() << "unsupported chip '" << name << "'; the nearest supported one is '"
                << nearest->name << "'";
  return nullptr;
}

/// Whether LLVM's `name` is a fixed property of the chip, as clang lists them on functions.
static bool isInherent(const Chip &chip, const llvm::Triple &triple, StringRef name) {
  llvm::StringMap<bool> features;
  llvm::AMDGPU::fillAMDGPUFeatureMap(chip.name, triple, features);
  return features.lookup(name);
}

std::unique_ptr<Target> Target::create(mach::TargetAttr attr,
                                       function_ref<InFlightDiagnostic()> emitError) {
  llvm::Triple triple(llvm::Triple::normalize(attr.getTriple()));
  if (!triple.isAMDGCN() || triple.getOS() != llvm::Triple::AMDHSA) {
    emitError() << "unsupported triple '" << attr.getTriple() << "'; use 'amdgcn-amd-amdhsa'";
    return nullptr;
  }
  const Chip *chip = findChip(attr.getCpu(), emitError);
  if (!chip)
    return nullptr;

  auto getDefault = [&](Feature feature) {
    return (chip->features & getBit(feature)) != 0 ? Setting::Any : Setting::Unsupported;
  };
  Setting xnack = getDefault(Feature::xnack);
  Setting sramEcc = getDefault(Feature::sramecc);
  for (StringRef feature : llvm::split(attr.getFeatures(), ',')) {
    if (feature.empty())
      continue;
    StringRef name = feature;
    bool on = !name.consume_front("-");
    name.consume_front("+");
    Setting *setting = name == "xnack" ? &xnack : name == "sramecc" ? &sramEcc : nullptr;
    if (setting && *setting != Setting::Unsupported) {
      *setting = on ? Setting::On : Setting::Off;
    } else if (on != isInherent(*chip, triple, name)) {
      emitError() << "unsupported feature '" << feature << "' for " << chip->name;
      return nullptr;
    }
  }
  return std::unique_ptr<Target>(new Target(attr, *chip, xnack, sramEcc, /*hasStack=*/false));
}

const Target *Target::from(const mach::TargetInfo *target) {
  return target && target->usesTable(table) ? static_cast<const Target *>(target) : nullptr;
}

const Target *Target::require(Operation *op) {
  const mach::TargetInfo *target = TargetInfo::require(op);
  if (target && !from(target))
    emitError(op->getLoc()) << "expected a GCN target, but the triple is '"
                            << target->getAttr().getTriple() << "'";
  return from(target);
}

std::string Target::getTargetId() const {
  std::string id = chip.name.str();
  for (auto [name, setting] : {std::pair(":sramecc", sramEcc), std::pair(":xnack", xnack)})
    if (setting == Setting::On || setting == Setting::Off)
      id.append(name).append(setting == Setting::On ? "+" : "-");
  return id;
}

/// VCC, the XNACK mask and the flat scratch base follow the numbered SGPRs, in that order.
unsigned Target::getExtraSgprs(bool usesVcc, bool usesFlatScratch) const {
  if (usesFlatScratch || has(Feature::architected_scratch))
    return 6;
  if (has(Feature::xnack))
    return 4;
  return usesVcc ? 2 : 0;
}

static bool liesInPair(mach::RegType type, unsigned base) {
  unsigned first = type.getFirst();
  return first >= base && first + type.getUnits() <= base + 2;
}

/// Whether code may name these units of the `sgpr` bank.
static bool isNameable(const Target &target, mach::RegType type) {
  return type.getFirst() + type.getUnits() <= kNumSgprs || liesInPair(type, kVcc) ||
         liesInPair(type, kExec) ||
         (liesInPair(type, kFlatScratch) && !target.has(Feature::architected_scratch));
}

std::string Target::getRegisterName(mach::RegType type) const {
  unsigned bank = getBank(type);
  if (getBanks()[bank].kind == BankInfo::Kind::Flag)
    return getBanks()[bank].name.str();
  unsigned first = type.getFirst();
  unsigned units = type.getUnits();
  if (bank == Bank::sgpr)
    for (auto [base, name] : {std::pair(kFlatScratch, "flat_scratch"), std::pair(kVcc, "vcc"),
                              std::pair(kExec, "exec")})
      if (liesInPair(type, base) && isNameable(*this, type))
        return std::string(name) + (units == 2 ? "" : first == base ? "_lo" : "_hi");
  std::string name(1, getBanks()[bank].name.front());
  if (units == 1)
    return name + std::to_string(first);
  return name + "[" + std::to_string(first) + ":" + std::to_string(first + units - 1) + "]";
}

unsigned Target::getTupleAlignment(unsigned bank, unsigned units) const {
  if (units < 2)
    return 1;
  if (bank == Bank::sgpr)
    return units == 2 ? 2 : 4;
  return has(Feature::aligned_vgpr_tuples) ? 2 : 1;
}

void Target::limitRegisters(mach::FuncOp func, MutableArrayRef<unsigned> counts) const {
  auto limit = [&](unsigned bank, unsigned most) { counts[bank] = std::min(counts[bank], most); };
  // The limits are on register numbers, and so take in the reserved ones.
  unsigned end = SpillRoom(func, *this, /*hasAgprValues=*/false).sgprs;
  limit(Bank::sgpr,
        llvm::count_if(getBanks()[Bank::sgpr].order, [&](unsigned unit) { return unit < end; }));
  VectorBudget budget =
      getVectorBudget(func, *this, has(Feature::unified_register_file) && usesAgprs(func, *this));
  limit(Bank::vgpr, budget.vgprs);
  limit(Bank::agpr, budget.agprs);
}

unsigned Target::getFreeUnits(mach::FuncOp func, unsigned bank, unsigned used) const {
  if (bank == Bank::sgpr)
    return std::max(used, getScalarShare(*this, func, chip.maxWavesPerSimd));
  if (bank != Bank::vgpr)
    return used;
  unsigned waves = chip.vectorFileSize / llvm::alignTo(std::max(used, 1U), chip.vectorGranule);
  return getVectorShare(chip, std::clamp(waves, 1U, chip.maxWavesPerSimd));
}

Value Target::buildFlagSave(mach::InstBuilder &builder, Value flag) const {
  if (getBank(flag) == Bank::m0)
    return builder.value(Opcode::s_mov_b32, flag);
  return builder.value(Opcode::s_cselect_b32, {builder.imm(1), builder.imm(0), flag});
}

Value Target::buildFlagRestore(mach::InstBuilder &builder, Value saved, unsigned bank) const {
  if (bank == Bank::m0)
    return builder.instWithTypes(Opcode::s_mov_b32, getType(Bank::m0, 1), saved)->getResult(0);
  return builder.value(Opcode::s_cmp_lg_u32, {saved, builder.imm(0)});
}

bool Target::isEncodable(StringRef rule, int64_t value) const {
  return rule == "inline" ? isInlineConstant(value, 32) : rule != "symbol";
}

static bool mixesDataBanks(const Target &target, mach::InstOp inst) {
  const mach::Form &form = target.getForm(inst);
  unsigned banks = 0;
  auto collect = [&](ArrayRef<mach::OperandDesc> descs, ValueRange values) {
    for (auto [desc, value] : llvm::zip(descs, values))
      if (isBankedData(form, desc))
        banks |= 1U << target.getBank(value);
  };
  collect(form.results, inst->getResults());
  collect(form.operands, inst.getSources());
  return llvm::popcount(banks) > 1;
}

LogicalResult Target::verifyInstruction(mach::InstOp inst, mach::Stage stage) const {
  const mach::Form &form = getForm(inst);
  for (TypeRange types : {TypeRange(inst->getOperandTypes()), TypeRange(inst->getResultTypes())})
    for (Type type : types)
      if (auto reg = dyn_cast<mach::RegType>(type);
          reg && reg.isAssigned() && getBank(reg) == Bank::sgpr && !isNameable(*this, reg))
        return inst->emitOpError()
               << "names " << getRegisterName(reg) << ", but the last SGPR is s" << kNumSgprs - 1;
  if (form.hasTrait(Trait::dpp) && getDppSpelling(inst.getField(Field::control)).empty())
    return inst->emitOpError() << "has the unknown DPP control " << inst.getField(Field::control);
  if (form.hasTrait(Trait::dpp) && inst.getField(Field::control) >= kDppRowBroadcast &&
      !has(Feature::row_broadcast))
    return inst->emitOpError() << "uses row_newbcast, which " << chip.name << " lacks";
  if (form.hasTrait(Trait::indirect) && stage < mach::Stage::Linear)
    return inst->emitOpError(
        "affects registers that it does not name, and so needs stage 'linear'");
  if (stage != mach::Stage::Virtual && mixesDataBanks(*this, inst))
    return inst->emitOpError("needs all its data in one bank");
  if (form.hasTrait(Trait::mfma) && form.operands[2].banks != 0 &&
      getBank(inst->getOperand(2)) != getBank(inst->getResult(0)))
    return inst->emitOpError("needs its accumulator and its result in one bank");

  if (stage == mach::Stage::Final && inst.is(Opcode::s_waitcnt) &&
      llvm::all_of(llvm::zip(form.fields.drop_back(), inst.getFields()), [](auto counter) {
        return std::get<0>(counter).defaultValue == std::get<1>(counter);
      }))
    return inst->emitOpError("names no counter to wait for");

  if (inst.is(Opcode::s_long_branch) && stage < mach::Stage::Linear)
    return inst->emitOpError("overwrites its operand, and so needs stage 'linear'");

  if (stage == mach::Stage::Virtual)
    return success();
  OperandCost cost = getOperandCost(*this, form, inst.getSources());
  if (cost.fits(form))
    return success();
  if (cost.literals != 0 && !form.hasTrait(Trait::takes_literal))
    return inst->emitOpError("takes only inline constants in this encoding");
  if (cost.hasWideLiteral)
    return inst->emitOpError("has a 64-bit constant that no literal can hold");
  if (cost.literals > 1)
    return inst->emitOpError() << "has " << cost.literals << " literals, but room for one";
  return inst->emitOpError() << "reads " << cost.literals + cost.scalars
                             << " scalar values, but the constant bus carries one";
}

LogicalResult Target::verifyFunction(mach::FuncOp func) const {
  if (getFrameSize(func) > kMaxFrameSize)
    return func.emitOpError() << "needs " << getFrameSize(func)
                              << " bytes of scratch memory for each lane, but can have "
                              << kMaxFrameSize;
  KernelAttr kernel = getKernel(func);
  if (!kernel)
    return success();
  if (kernel.getLdsSize() > chip.ldsSize)
    return func.emitOpError() << "needs " << kernel.getLdsSize() << " bytes of LDS, but "
                              << chip.name << " has " << chip.ldsSize;
  // The metadata, through which the runtime finds a kernel, could not hold the name.
  if (!llvm::json::isUTF8(func.getSymName()))
    return func.emitOpError("is a kernel whose name is not UTF-8");
  if (!func.getResultTypes().empty())
    return func.emitOpError("is a kernel, and so can have no results");
  if (has(Feature::architected_scratch) &&
      kernel.has(Input::scratch_buffer | Input::flat_scratch_init | Input::scratch_wave_offset))
    return func.emitOpError() << "asks for inputs to set up scratch memory, but " << chip.name
                              << " has none";
  bool hasBuffer = kernel.has(Input::scratch_buffer);
  if (hasBuffer != kernel.has(Input::scratch_wave_offset) ||
      (!hasBuffer && kernel.has(Input::flat_scratch_init)))
    return func.emitOpError("needs both 'scratch_buffer' and 'scratch_wave_offset' to set up "
                            "scratch memory");
  if (!hasBuffer && (getFrameSize(func) != 0 || hasStack(func)) &&
      !has(Feature::architected_scratch))
    return func.emitOpError("has scratch memory, and so needs the inputs 'scratch_buffer' and "
                            "'scratch_wave_offset'");
  SmallVector<Type> expected = getEntryTypes(*this, kernel.getInputs());
  if (func.getArgumentTypes() != ArrayRef(expected))
    return func.emitOpError() << "must have the arguments (" << expected << ") for the inputs '"
                              << stringifyInput(kernel.getInputs()) << "'";
  return success();
}
