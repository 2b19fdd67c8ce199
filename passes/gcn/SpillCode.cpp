#include "passes/gcn/SpillCode.h"

#include "dialects/gcn/Calls.h"
#include "passes/gcn/Units.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

void gcn::offsetDescriptor(mach::InstBuilder &builder, mach::RegType waveOffset, bool undoes) {
  Value scc = builder.physReg(Bank::scc, 1, 0);
  Value low = builder.physReg(Bank::sgpr, 1, 0);
  Value high = builder.physReg(Bank::sgpr, 1, 1);
  builder.instWithTypes(undoes ? O::s_sub_u32 : O::s_add_u32, {low.getType(), scc.getType()},
                        {low, builder.physReg(waveOffset)});
  builder.instWithTypes(undoes ? O::s_subb_u32 : O::s_addc_u32, high.getType(),
                        {high, builder.imm(0), scc});
}

Value SpillCode::getTemporary(unsigned position, unsigned units) {
  return builder.physReg(Bank::sgpr, units, registers.firstTemporary + position);
}

void SpillCode::writeLane(unsigned lane, unsigned sgpr) {
  Value holder = builder.physReg(Bank::vgpr, 1, registers.laneVgprs[lane / kWaveSize]);
  builder.instWithTypes(
      O::v_writelane_b32, holder.getType(),
      {builder.physReg(Bank::sgpr, 1, sgpr), builder.imm(lane % kWaveSize), holder});
}

void SpillCode::readLane(unsigned sgpr, unsigned lane) {
  Value holder = builder.physReg(Bank::vgpr, 1, registers.laneVgprs[lane / kWaveSize]);
  builder.instWithTypes(O::v_readlane_b32, builder.physReg(Bank::sgpr, 1, sgpr).getType(),
                        {holder, builder.imm(lane % kWaveSize)});
}

void SpillCode::readAgpr(unsigned vgpr, unsigned agpr) {
  builder.instWithTypes(O::v_accvgpr_read_b32, builder.physReg(Bank::vgpr, 1, vgpr).getType(),
                        builder.physReg(Bank::agpr, 1, agpr));
}

void SpillCode::writeAgpr(unsigned agpr, unsigned vgpr) {
  builder.instWithTypes(O::v_accvgpr_write_b32, builder.physReg(Bank::agpr, 1, agpr).getType(),
                        builder.physReg(Bank::vgpr, 1, vgpr));
}

void SpillCode::moveAgpr(unsigned to, unsigned from) {
  readAgpr(registers.spareVgpr, from);
  writeAgpr(to, registers.spareVgpr);
}

void SpillCode::swapAgprs(unsigned a, unsigned b) {
  unsigned spare = registers.spareVgpr;
  readAgpr(spare, a);
  if (target.has(Feature::unified_register_file)) {
    builder.instWithTypes(O::v_accvgpr_mov_b32, builder.physReg(Bank::agpr, 1, a).getType(),
                          builder.physReg(Bank::agpr, 1, b));
    writeAgpr(b, spare);
    return;
  }
  // A second VGPR waits in `a` meanwhile.
  unsigned other = spare == 0 ? 1 : 0;
  writeAgpr(a, other);
  readAgpr(other, b);
  writeAgpr(b, spare);
  readAgpr(spare, a);
  writeAgpr(a, other);
  builder.instWithTypes({O::v_mov_b32, Variant::e32},
                        builder.physReg(Bank::vgpr, 1, other).getType(),
                        builder.physReg(Bank::vgpr, 1, spare));
}

void SpillCode::borrowTemporaries() {
  if (!plan.borrowsSgprs || std::exchange(hasBorrowed, true))
    return;
  for (unsigned position : llvm::seq(plan.scalarTemporaries))
    writeLane(plan.borrowLane + position, registers.firstTemporary + position);
  if (plan.descriptor)
    for (unsigned word : llvm::seq(kDescriptorUnits))
      readLane(registers.firstTemporary + *plan.descriptor + word, plan.descriptorLane + word);
}

void SpillCode::finish() {
  heldOffset.reset();
  if (std::exchange(hasBorrowed, false))
    for (unsigned position : llvm::seq(plan.scalarTemporaries))
      readLane(registers.firstTemporary + position, plan.borrowLane + position);
}

/// An SGPR that points `bytes` into the frame, or null for address 0.
Value SpillCode::getScalarOffset(unsigned bytes) {
  Value base = registers.frameBase ? builder.physReg(Bank::sgpr, 1, *registers.frameBase) : nullptr;
  if (bytes == 0)
    return base;
  Value sum = getTemporary(*plan.offset, 1);
  if (std::exchange(heldOffset, bytes) == bytes)
    return sum;
  Value amount = builder.imm(int64_t(bytes) * getStackScale(target));
  if (!base) {
    builder.instWithTypes(O::s_mov_b32, sum.getType(), amount);
  } else if (!isSccLiveAt(target, &*builder.getInsertionPoint())) {
    builder.instWithTypes(O::s_add_u32, sum.getType(), {base, amount});
  } else {
    // SCC waits in the lowest bit of the sum.
    Value scc = builder.physReg(Bank::scc, 1, 0);
    builder.instWithTypes(O::s_addc_u32, sum.getType(), {base, amount, scc});
    builder.instWithTypes(O::s_bitcmp1_b32, scc.getType(), {sum, builder.imm(0)});
    builder.instWithTypes(O::s_bitset0_b32, sum.getType(), {builder.imm(0), sum});
  }
  return sum;
}

void SpillCode::accessOnce(bool isStore, unsigned bank, unsigned reg, unsigned units,
                           unsigned offset) {
  static constexpr Opcode kLoads[] = {O::scratch_load_dword, O::scratch_load_dwordx2,
                                      O::scratch_load_dwordx3, O::scratch_load_dwordx4};
  static constexpr Opcode kStores[] = {O::scratch_store_dword, O::scratch_store_dwordx2,
                                       O::scratch_store_dwordx3, O::scratch_store_dwordx4};
  borrowTemporaries();
  unsigned base = llvm::alignDown(offset, kMaxScratchOffset + 1);
  Value scalarOffset = getScalarOffset(base);

  Value data = builder.physReg(bank, units, reg);
  SmallVector<Value, 3> operands;
  SmallVector<Type, 1> results;
  if (isStore)
    operands.push_back(data);
  else
    results.push_back(data.getType());
  mach::FormRef variant;
  if (plan.usesBuffer) {
    variant = isStore ? O::buffer_store_dword : O::buffer_load_dword;
    operands.push_back(plan.descriptor ? getTemporary(*plan.descriptor, kDescriptorUnits)
                                       : builder.physReg(Bank::sgpr, kDescriptorUnits, 0));
    operands.push_back(scalarOffset ? scalarOffset : builder.imm(0));
  } else {
    variant = {(isStore ? kStores : kLoads)[units - 1],
               scalarOffset ? Variant::saddr : Variant::off};
    if (scalarOffset)
      operands.push_back(scalarOffset);
  }
  builder.instWithTypes(variant, results, operands, {{Field::offset, offset - base}});
}

void SpillCode::accessScratch(bool isStore, unsigned bank, unsigned reg, unsigned units,
                              unsigned offset) {
  constexpr unsigned kMaxAccessUnits = 4;
  for (unsigned end = reg + units; reg != end; reg += units, offset += 4 * units) {
    // The words of different lanes are interleaved, and a buffer access does not step over them.
    units = plan.usesBuffer ? 1 : std::min(end - reg, kMaxAccessUnits);
    if (reg % target.getTupleAlignment(bank, units) != 0)
      units = 1;
    if (bank == Bank::vgpr || !plan.needsSpareVgpr) {
      accessOnce(isStore, bank, reg, units, offset);
      continue;
    }
    if (isStore)
      readAgpr(registers.spareVgpr, reg);
    accessOnce(isStore, Bank::vgpr, registers.spareVgpr, 1, offset);
    if (!isStore)
      writeAgpr(reg, registers.spareVgpr);
  }
}

/// The slots lie in one word of scratch memory. EXEC is set to just their lanes for the access.
void SpillCode::transferScalarsInScratch(Transfer transfer) {
  unsigned index = transfer.slot - plan.slotsInLanes;
  unsigned lane = index % kTransitLanes;
  if (transfer.isSpill)
    for (unsigned unit : llvm::seq(transfer.units))
      writeLane(lane + unit, transfer.reg + unit);

  borrowTemporaries();
  Value exec = builder.physReg(Bank::sgpr, kMaskUnits, kExec);
  Value saved = getTemporary(*plan.savedExec, kMaskUnits);
  builder.instWithTypes(O::s_mov_b64, saved.getType(), exec);
  builder.instWithTypes(O::s_mov_b64, exec.getType(),
                        builder.imm(((int64_t(1) << transfer.units) - 1) << lane));
  accessScratch(transfer.isSpill, Bank::vgpr, registers.laneVgprs.front(), 1,
                plan.scratchStart[Bank::sgpr] + 4 * (index / kTransitLanes));
  builder.instWithTypes(O::s_mov_b64, exec.getType(), saved);
  finish();

  if (!transfer.isSpill)
    for (unsigned unit : llvm::seq(transfer.units))
      readLane(transfer.reg + unit, lane + unit);
}

static void advance(Transfer &transfer, unsigned units) {
  transfer.reg += units;
  transfer.slot += units;
  transfer.units -= units;
}

void SpillCode::transferScalars(Transfer transfer) {
  // The registers may be among the borrowed ones.
  finish();
  for (; transfer.units != 0 && transfer.slot < plan.slotsInLanes; advance(transfer, 1)) {
    if (transfer.isSpill)
      writeLane(plan.firstSlotLane + transfer.slot, transfer.reg);
    else
      readLane(transfer.reg, plan.firstSlotLane + transfer.slot);
  }
  while (transfer.units != 0) {
    Transfer piece = transfer;
    piece.units = std::min(transfer.units,
                           kTransitLanes - (transfer.slot - plan.slotsInLanes) % kTransitLanes);
    transferScalarsInScratch(piece);
    advance(transfer, piece.units);
  }
}

void SpillCode::transferVectors(Transfer transfer) {
  unsigned inAgprs = transfer.bank == Bank::vgpr ? plan.slotsInAgprs : 0;
  for (; transfer.units != 0 && transfer.slot < inAgprs; advance(transfer, 1)) {
    if (transfer.isSpill)
      writeAgpr(registers.agprs[transfer.slot], transfer.reg);
    else
      readAgpr(transfer.reg, registers.agprs[transfer.slot]);
  }
  accessScratch(transfer.isSpill, transfer.bank, transfer.reg, transfer.units,
                plan.scratchStart[transfer.bank] + 4 * (transfer.slot - inAgprs));
}

void SpillCode::emit(Transfer transfer) {
  if (transfer.bank == Bank::sgpr)
    transferScalars(transfer);
  else
    transferVectors(transfer);
}
