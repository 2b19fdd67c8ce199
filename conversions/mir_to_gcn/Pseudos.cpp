// The opcodes of machine IR that stand for no instruction, or for several.

#include "conversions/mir_to_gcn/FunctionImporter.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;
namespace Generic = llvm::TargetOpcode;

static constexpr StringLiteral kMoves[] = {"V_MOV_B64_PSEUDO", "S_MOV_B64_IMM_PSEUDO",
                                           "AV_MOV_B32_IMM_PSEUDO", "AV_MOV_B64_IMM_PSEUDO"};
static constexpr StringLiteral kSchedulingBarriers[] = {"WAVE_BARRIER", "SCHED_BARRIER"};
/// Hints that are dropped.
static constexpr StringLiteral kHints[] = {
    "LIFETIME_START",        "LIFETIME_END",    "SCHED_GROUP_BARRIER", "IGLP_OPT",
    "SI_MASKED_UNREACHABLE", "CFI_INSTRUCTION", "MEMBARRIER",          "FAKE_USE",
    "PSEUDO_PROBE"};

bool FunctionImporter::importCopy(const MachineInstr &inst) {
  auto operand = [&](unsigned index) -> const MachineOperand & { return inst.getOperand(index); };
  // The first unit and the number of units of a sub-register index.
  auto getPart = [&](unsigned index, Span whole) {
    unsigned offset = registerInfo.getSubRegIdxOffset(operand(index).getImm());
    unsigned bits = registerInfo.getSubRegIdxSize(operand(index).getImm());
    if (bits % 32 == 0 && offset + bits <= whole.units * 32)
      return std::pair(offset / 32, bits / 32);
    refuse("a sub-register must be whole registers of the tuple");
    return std::pair(0U, 1U);
  };
  auto assemble = [&](Value base, unsigned firstPair) {
    Span result = getSpan(operand(0));
    SmallVector<Value> units;
    base = convert(base ? base : variables.getUndef(result.bank, result.units), result.bank,
                   result.units);
    units.resize(result.units);
    for (unsigned index = firstPair; index + 1 < inst.getNumExplicitOperands(); index += 2) {
      auto [offset, count] = getPart(index + 1, result);
      Value part = convert(read(operand(index)), result.bank, count);
      units[offset] = part;
    }
    SmallVector<Value> parts;
    for (unsigned at = 0; at < result.units; at += mach::getRegType(parts.back()).getUnits())
      parts.push_back(units[at] ? units[at] : builder.extract(base, at, 1));
    write(operand(0), builder.pack(parts));
  };

  switch (inst.getOpcode()) {
  case Generic::IMPLICIT_DEF:
  case Generic::INIT_UNDEF:
    if (!getExecType(operand(0)))
      write(operand(0), variables.getUndef(Bank::sgpr, 1));
    return true;
  case Generic::KILL:
    if (inst.getNumOperands() < 2 || !operand(0).isReg() || !operand(0).isDef() ||
        (operand(0).getReg().isPhysical() && operand(1).getReg().isPhysical()))
      return true;
    [[fallthrough]];
  case Generic::COPY:
    write(operand(0), read(operand(1)));
    return true;
  case Generic::REG_SEQUENCE:
    assemble(nullptr, 1);
    return true;
  case Generic::SUBREG_TO_REG:
    assemble(nullptr, 2);
    return true;
  case Generic::INSERT_SUBREG:
    assemble(read(operand(1)), 2);
    return true;
  case Generic::EXTRACT_SUBREG: {
    auto [offset, count] = getPart(2, getSpan(operand(1)));
    write(operand(0), builder.extract(read(operand(1)), offset, count));
    return true;
  }
  default:
    break;
  }

  if (getName(inst) == "V_PK_MOV_B32") {
    // Bit 2 of a source's modifiers selects its high half.
    auto getHalf = [&](unsigned index) {
      Value pair = read(operand(index + 1));
      if (!operand(index + 1).isReg() && !llvm::is_contained({0, -1}, mach::matchImm(pair)))
        refuse("its constants must be 0 or -1");
      return builder.extract(convert(pair, Bank::vgpr, 2), operand(index).getImm() >> 2 & 1, 1);
    };
    Value low = getHalf(1);
    write(operand(0), builder.pack({low, getHalf(3)}));
    return true;
  }
  if (!llvm::is_contained(kMoves, getName(inst)))
    return false;
  write(operand(0), read(operand(1)));
  return true;
}

/// The whole of SI_END_CF, and the half of SI_ELSE that belongs at the start of its block.
void FunctionImporter::rejoinLanes(const MachineInstr &inst) {
  bool isElse = inst.getNumExplicitDefs() != 0;
  writeExec([&] {
    Value waiting = read(inst.getOperand(isElse ? 1 : 0));
    Type exec = getExec().getType();
    if (!isElse)
      return builder.instWithTypes(O::s_or_b64, exec, {getExec(), waiting});
    mach::InstOp op = builder.instWithTypes(
        O::s_or_saveexec_b64, {target.getType(Bank::sgpr, kMaskUnits), exec}, {waiting, getExec()});
    variables.write(temporaries[&inst] = variables.add(Bank::sgpr, kMaskUnits), op->getResult(0));
    return op;
  });
}

bool FunctionImporter::importMaskPseudo(const MachineInstr &inst) {
  auto operand = [&](unsigned index) -> const MachineOperand & { return inst.getOperand(index); };
  auto combine = [&](Opcode opcode, Value mask) {
    return builder.instWithTypes(opcode, getExec().getType(), {getExec(), mask});
  };
  StringRef name = getName(inst);
  if (name == "SI_IF") {
    writeExec([&] {
      Value condition = read(operand(1));
      write(operand(0), builder.value(O::s_andn2_b64, {getExec(), condition}));
      return combine(O::s_and_b64, condition);
    });
    branch(O::s_cbranch_execz, getExec(), *operand(2).getMBB());
  } else if (name == "SI_ELSE") {
    writeExec([&] {
      Value done = variables.read(temporaries.at(&inst));
      write(operand(0), builder.value(O::s_and_b64, {getExec(), done}));
      return combine(O::s_andn2_b64, done);
    });
    branch(O::s_cbranch_execz, getExec(), *operand(2).getMBB());
  } else if (name == "SI_IF_BREAK") {
    Value leaving = builder.value(O::s_and_b64, {getExec(), read(operand(1))});
    write(operand(0), builder.value(O::s_or_b64, {leaving, read(operand(2))}));
  } else if (name == "SI_LOOP") {
    writeExec([&] { return combine(O::s_andn2_b64, read(operand(0))); });
    branch(O::s_cbranch_execnz, getExec(), *operand(1).getMBB());
  } else {
    return name == "SI_END_CF";
  }
  return true;
}

void FunctionImporter::importAddress(const MachineInstr &inst) {
  const MachineOperand &low = inst.getOperand(1);
  const MachineOperand &high = inst.getOperand(2);
  auto getRelocation = [&](const MachineOperand &half) {
    auto symbol = half.isGlobal() ? readSymbol(half).getDefiningOp<mach::SymbolOp>() : nullptr;
    std::string relocation = symbol ? symbol.getRelocation().str() : "";
    if (symbol)
      symbol.erase();
    return relocation;
  };
  std::string halves = getRelocation(low) + " " + getRelocation(high);
  bool isEntry = halves == "gotpcrel32@lo gotpcrel32@hi";
  if ((!isEntry && halves != "rel32@lo rel32@hi") || low.getGlobal() != high.getGlobal() ||
      low.getOffset() != high.getOffset())
    return refuse("its operands must be the rel32 or gotprel32 halves of one address");
  mach::FormRef variant = isEntry ? mach::FormRef(O::s_address_of, Variant::got) : O::s_address_of;
  write(inst.getOperand(0), builder.value(variant, readSymbol(low, /*keepsFlags=*/false)));
}

/// The results are the physical registers that the return names.
void FunctionImporter::importReturn(const MachineInstr &inst) {
  SmallVector<Value> values;
  SmallVector<Type> types;
  for (const MachineOperand &operand : inst.operands()) {
    if (!operand.isReg() || !operand.getReg().isPhysical() || getExecType(operand)) {
      if (operand.isReg() && operand.getReg().isVirtual())
        refuse("it can return only physical registers");
      continue;
    }
    values.push_back(read(operand));
    types.push_back(getPlace(getSpan(operand)));
  }
  if (getKernel(func))
    return refuse("a kernel ends with S_ENDPGM");
  func.setFunctionType(builder.getFunctionType(func.getArgumentTypes(), types));
  variables.leave();
  mach::ReturnOp::create(builder, builder.getLoc(), values);
}

bool FunctionImporter::importPseudo(const MachineInstr &inst) {
  StringRef name = getName(inst);
  if (llvm::is_contained(kSchedulingBarriers, name)) {
    builder.inst(O::scheduling_barrier, {});
  } else if (name == "ATOMIC_FENCE") {
    auto ordering = static_cast<llvm::AtomicOrdering>(inst.getOperand(0).getImm());
    if (!llvm::isValidAtomicOrdering(inst.getOperand(0).getImm()))
      refuse("its ordering is not valid");
    else
      addFence(getScope(inst.getOperand(1).getImm()), llvm::isAcquireOrStronger(ordering),
               llvm::isReleaseOrStronger(ordering));
  } else if (name == "SI_PC_ADD_REL_OFFSET") {
    importAddress(inst);
  } else if (name == "SI_RETURN" || name == "SI_RETURN_TO_EPILOG") {
    importReturn(inst);
  } else if (!llvm::is_contained(kHints, name) && !importCopy(inst) && !importMaskPseudo(inst)) {
    return false;
  }

  // EXEC and SCC are named to keep these opcodes in place, and a tuple to say that it is live.
  for (const MachineOperand &extra : inst.implicit_operands())
    if (extra.isReg() && extra.isDef() && !getExecType(extra) && getPhysicalName(extra) != "SCC" &&
        (inst.getNumExplicitDefs() == 0 ||
         !registerInfo.regsOverlap(extra.getReg(), inst.getOperand(0).getReg())))
      write(extra, variables.getUndef(Bank::sgpr, 1));
  return true;
}
