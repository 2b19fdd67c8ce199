#include "passes/gcn/SpillCode.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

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

void SpillCode::accessScratch(bool isStore, unsigned bank, unsigned reg, unsigned units,
                              unsigned offset) {
  static constexpr Opcode kLoads[] = {O::scratch_load_dword, O::scratch_load_dwordx2,
                                      O::scratch_load_dwordx3, O::scratch_load_dwordx4};
  static constexpr Opcode kStores[] = {O::scratch_store_dword, O::scratch_store_dwordx2,
                                       O::scratch_store_dwordx3, O::scratch_store_dwordx4};
  borrowTemporaries();
  unsigned base = llvm::alignDown(offset, kMaxScratchOffset + 1);
  Value scalarOffset = base != 0 ? getTemporary(*plan.offset, 1) : nullptr;
  // A buffer's scalar offset counts the bytes of all lanes.
  if (scalarOffset && std::exchange(heldOffset, base) != base)
    builder.instWithTypes(O::s_mov_b32, scalarOffset.getType(),
                          builder.imm(int64_t(base) * (plan.descriptor ? kWaveSize : 1)));

  Value data = builder.physReg(bank, units, reg);
  SmallVector<Value, 3> operands;
  SmallVector<Type, 1> results;
  if (isStore)
    operands.push_back(data);
  else
    results.push_back(data.getType());
  mach::FormRef variant;
  if (plan.descriptor) {
    variant = isStore ? O::buffer_store_dword : O::buffer_load_dword;
    operands.push_back(getTemporary(*plan.descriptor, kDescriptorUnits));
    operands.push_back(scalarOffset ? scalarOffset : builder.imm(0));
  } else {
    variant = {(isStore ? kStores : kLoads)[units - 1],
               scalarOffset ? Variant::saddr : Variant::off};
    if (scalarOffset)
      operands.push_back(scalarOffset);
  }
  builder.instWithTypes(variant, results, operands, {{Field::offset, offset - base}});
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
  constexpr unsigned kMaxAccessUnits = 4;
  unsigned inAgprs = transfer.bank == Bank::vgpr ? plan.slotsInAgprs : 0;
  for (; transfer.units != 0 && transfer.slot < inAgprs; advance(transfer, 1)) {
    if (transfer.isSpill)
      writeAgpr(registers.agprs[transfer.slot], transfer.reg);
    else
      readAgpr(transfer.reg, registers.agprs[transfer.slot]);
  }
  while (transfer.units != 0) {
    // The words of different lanes are interleaved, and a buffer access does not step over them.
    unsigned units = plan.descriptor ? 1 : std::min(transfer.units, kMaxAccessUnits);
    if (transfer.reg % target.getTupleAlignment(transfer.bank, units) != 0)
      units = 1;
    unsigned offset = plan.scratchStart[transfer.bank] + 4 * (transfer.slot - inAgprs);
    if (transfer.bank == Bank::vgpr || !plan.needsSpareVgpr) {
      accessScratch(transfer.isSpill, transfer.bank, transfer.reg, units, offset);
    } else {
      if (transfer.isSpill)
        readAgpr(registers.spareVgpr, transfer.reg);
      accessScratch(transfer.isSpill, Bank::vgpr, registers.spareVgpr, 1, offset);
      if (!transfer.isSpill)
        writeAgpr(transfer.reg, registers.spareVgpr);
    }
    advance(transfer, units);
  }
}

void SpillCode::emit(Transfer transfer) {
  if (transfer.bank == Bank::sgpr)
    transferScalars(transfer);
  else
    transferVectors(transfer);
}
