#include "tools/lathe-sim/semantics/OpcodeTable.h"

using namespace llvm;

namespace lathe::sim {

OpcodeTable::OpcodeTable(const Chip &chip) {
  addScalarOpcodes(*this);
  addControlOpcodes(*this);
  addIntegerOpcodes(*this);
  addFloatOpcodes(*this);
  addCompareOpcodes(*this);
  addCrossLaneOpcodes(*this);
  addMatrixOpcodes(*this, chip);
  addConversionOpcodes(*this, chip);
  addFlatOpcodes(*this);
  addBufferOpcodes(*this);
  addLdsOpcodes(*this);
  addScalarMemoryOpcodes(*this);
}

const Opcode *OpcodeTable::find(StringRef mnemonic) const {
  auto found = opcodes.find(mnemonic);
  return found == opcodes.end() ? nullptr : &found->second;
}

Opcode &OpcodeTable::add(const Twine &mnemonic, Unit unit, ArrayRef<Type> results,
                         ArrayRef<Type> sources, Opcode::Execute execute, Flags flags) {
  assert(!find(mnemonic.str()) && "two rows for one mnemonic");
  Opcode &opcode = opcodes[mnemonic.str()];
  opcode.unit = unit;
  opcode.flags = flags;
  opcode.execute = execute;
  opcode.results.assign(results);
  opcode.sources.assign(sources);
  return opcode;
}

Opcode &OpcodeTable::addArithmetic(const Twine &mnemonic, ArrayRef<Type> sources, Flags flags) {
  if (mnemonic.str().front() == 's')
    return add(mnemonic, Unit::Scalar, {}, sources, executeScalar, flags);
  return add(mnemonic, Unit::Vector, {}, sources, executeVector, flags);
}

Opcode &OpcodeTable::addMemory(const Twine &mnemonic, Unit unit, StringRef layout, Access access,
                               Opcode::Execute execute, Flags flags) {
  Opcode &opcode = add(mnemonic, unit, {}, {}, execute, flags);
  opcode.layout = layout;
  opcode.access = access;
  return opcode;
}

} // namespace lathe::sim
