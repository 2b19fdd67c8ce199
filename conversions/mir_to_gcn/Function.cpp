// The blocks, PHIs and branches of a machine function.

#include "conversions/mir_to_gcn/FunctionImporter.h"
#include "conversions/mir_to_gcn/OperandKinds.h"

#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

FunctionImporter::FunctionImporter(const llvm::MachineFunction &source, const Outline &outline,
                                   const Catalog &catalog, mach::FuncOp func,
                                   const mach::TargetInfo &target)
    : source(source), info(*source.getSubtarget().getInstrInfo()),
      registerInfo(*source.getSubtarget().getRegisterInfo()), outline(outline), catalog(catalog),
      target(target), func(func), builder(func, target), variables(builder, &getLaneModel()) {
  for (unsigned bank = 0; bank <= Bank::m0; ++bank)
    files.push_back(variables.add(bank, target.getBanks()[bank].numUnits));
  scratchDescriptor = variables.add(Bank::sgpr, 4);
  isRead.resize(scratchDescriptor.end());
  isWritten.resize(scratchDescriptor.end());
}

void FunctionImporter::fail(const Twine &message) {
  if (!hasFailed())
    emitError(builder.getLoc(), message);
  failed = true;
}

void FunctionImporter::refuse(const Twine &reason) {
  fail("cannot import " + getName(*current) + ": " + reason);
}

void FunctionImporter::moveTo(const MachineInstr &inst) {
  current = &inst;
  if (Outline::Position at = positions.lookup(&inst); at.line != 0)
    builder.setLoc(
        FileLineColLoc::get(cast<FileLineColLoc>(func.getLoc()).getFilename(), at.line, at.column));
}

/// Finds the spans that are written, and which physical registers are used.
void FunctionImporter::survey() {
  const llvm::MachineRegisterInfo &registers = source.getRegInfo();
  for (const MachineBasicBlock &block : source) {
    for (const MachineInstr &inst : block.instrs()) {
      if (positions.size() < outline.instructions.size())
        positions.try_emplace(&inst, outline.instructions[positions.size()]);
      if (std::string problem = findWrongOperand(inst); !problem.empty()) {
        moveTo(inst);
        return refuse(problem);
      }
      bool isIdle = inst.isCopy() && inst.getOperand(0).getReg().isVirtual() &&
                    registers.use_nodbg_empty(inst.getOperand(0).getReg());
      if (inst.isDebugInstr() || inst.isBundle())
        continue;
      for (const MachineOperand &operand : inst.operands()) {
        if (!operand.isReg())
          continue;
        writesExec |= operand.isDef() && getExecType(operand);
        hasFlatScratch |= getPhysicalName(operand).starts_with("SRC_PRIVATE_BASE");
        std::optional<Span> span = findSpan(operand.getReg(), operand.getSubReg());
        bool isPhysical = operand.getReg().isPhysical();
        if (span && (operand.isDef() || isPhysical))
          variables.announce(*span);
        if (span && isPhysical && (operand.isDef() || (!operand.isUndef() && !isIdle)))
          (operand.isDef() ? isWritten : isRead).set(span->first, span->end());
      }
    }
  }
}

/// A PHI is a copy to a temporary at the end of each predecessor. Lanes meet at a join by way of
/// different predecessors in turn, so its result is all lanes of that temporary. In a loop's header
/// it is the active lanes only: those that have left the loop keep their last value.
void FunctionImporter::importPhis(const MachineBasicBlock &block) {
  if (block.phis().empty())
    return;
  for (const MachineInstr &phi : block.phis()) {
    moveTo(phi);
    Span result = getSpan(phi.getOperand(0));
    if (hasFailed())
      return;
    if (blocks.at(&block).isLoopHeader)
      variables.write(result, variables.read(temporaries.at(&phi)));
    else
      variables.alias(temporaries.at(&phi), result);
  }
  variables.split();
}

/// Vectors are copied before the terminators change EXEC, and scalars, which they may define,
/// after.
void FunctionImporter::feedPhis(const MachineBasicBlock &block, bool vectors) {
  for (const MachineInstr &phi : block.phis()) {
    Span temporary = temporaries.lookup(&phi);
    if (temporary.units == 0 || (temporary.bank != Bank::sgpr) != vectors)
      continue;
    for (unsigned index = 1; index < phi.getNumOperands(); index += 2)
      if (phi.getOperand(index + 1).getMBB() == currentBlock)
        variables.write(temporary,
                        convert(read(phi.getOperand(index)), temporary.bank, temporary.units));
  }
}

void FunctionImporter::jump(const MachineBasicBlock &to) {
  if (!currentBlock->isSuccessor(&to))
    return refuse("its target is not among the block's successors");
  feedPhis(to, /*vectors=*/false);
  unsigned from = variables.leave();
  const BlockInfo &next = blocks.at(&to);
  Operation *op = mach::BranchOp::create(builder, builder.getLoc(), ValueRange(), next.block);
  variables.addEdge(next.stretch, {from, op, 0});
}

/// What follows the branch goes into a new block.
void FunctionImporter::branch(mach::FormRef variant, Value condition, const MachineBasicBlock &to) {
  if (!currentBlock->isSuccessor(&to))
    return refuse("its target is not among the block's successors");
  feedPhis(to, /*vectors=*/false);
  unsigned from = variables.leave();
  auto *rest = new Block;
  rest->insertAfter(builder.getBlock());
  Operation *op = builder.branch(variant, condition, blocks.at(&to).block, rest);
  variables.addEdge(blocks.at(&to).stretch, {from, op, 0});
  unsigned next = variables.addStretch(rest);
  variables.addEdge(next, {from, op, 1});
  variables.enter(next);
}

void FunctionImporter::import(const MachineInstr &inst) {
  moveTo(inst);
  if (inst.isInlineAsm())
    return importInlineAsm(inst);
  if (importPseudo(inst))
    return;
  if (getName(inst) == "S_BRANCH")
    return jump(*inst.getOperand(0).getMBB());
  if (!inst.isBranch(MachineInstr::IgnoreBundle))
    return importInstruction(inst);
  const mach::Row *row = catalog.lookUp(getName(inst)).row;
  if (!row || !row->forms.front().has(mach::Flag::IsBranch) || inst.getNumOperands() < 2)
    return refuse("Lathe has no such branch");
  branch({row, row->forms.data()}, read(inst.getOperand(1)), *inst.getOperand(0).getMBB());
}

void FunctionImporter::importBlock(const MachineBasicBlock &block) {
  currentBlock = &block;
  variables.enter(blocks.at(&block).stretch);
  importPhis(block);

  // As in LLVM, lanes rejoin at the start of the block, or else once their mask is known.
  SmallVector<const MachineInstr *, 2> rejoins;
  for (const MachineInstr &inst : block.instrs())
    if (getName(inst) == "SI_ELSE" || getName(inst) == "SI_END_CF")
      rejoins.push_back(&inst);
  auto rejoinBefore = [&](const MachineInstr &next) {
    llvm::erase_if(rejoins, [&](const MachineInstr *rejoin) {
      llvm::Register mask = rejoin->getOperand(rejoin->getNumExplicitDefs()).getReg();
      auto between = llvm::make_range(next.getIterator(), rejoin->getIterator());
      if (llvm::any_of(between, [&](auto &i) { return i.modifiesRegister(mask, &registerInfo); }))
        return false;
      moveTo(*rejoin);
      rejoinLanes(*rejoin);
      return true;
    });
  };
  bool hasFed = false;
  auto feedSuccessors = [&] {
    if (!std::exchange(hasFed, true))
      for (const MachineBasicBlock *successor : block.successors())
        feedPhis(*successor, /*vectors=*/true);
  };
  auto hasEnded = [&] { return hasFailed() || builder.getBlock()->mightHaveTerminator(); };

  for (const MachineInstr &inst : block.instrs()) {
    if (inst.isPHI() || inst.isDebugInstr() || inst.isBundle())
      continue;
    rejoinBefore(inst);
    if (inst.isTerminator(MachineInstr::IgnoreBundle))
      feedSuccessors();
    import(inst);
    if (hasEnded())
      return;
  }
  feedSuccessors();
  const MachineBasicBlock *next = block.getNextNode();
  if (next && block.isSuccessor(next))
    return jump(*next);
  // Control never gets here.
  variables.leave();
  builder.inst(Opcode::s_endpgm, {});
}

LogicalResult FunctionImporter::run(function_ref<LogicalResult(const Launch &)> declareKernel) {
  if (source.empty())
    return emitError(func.getLoc()) << "'" << source.getName() << "' has no body";
  if (source.getProperties().hasFailedISel())
    return emitError(func.getLoc())
           << "'" << source.getName() << "' is marked 'failedISel', so LLVM has not verified it";
  survey();
  if (hasFailed())
    return failure();
  variables.enter(variables.addStretch(&func.front()));
  if (auto inputs = findInputs(); isKernel(inputs))
    enterKernel(inputs, declareKernel);
  else
    enterFunction();

  llvm::DenseMap<const MachineBasicBlock *, unsigned> ranks;
  for (const MachineBasicBlock *block : llvm::ReversePostOrderTraversal(&source))
    ranks.try_emplace(block, ranks.size());
  auto reachable = llvm::make_filter_range(source, [&](auto &b) { return ranks.contains(&b); });
  for (const MachineBasicBlock &block : reachable) {
    Block *imported = &func.getBody().emplaceBlock();
    bool isHeader = llvm::any_of(block.predecessors(), [&](const MachineBasicBlock *from) {
      return ranks.contains(from) && ranks.at(from) >= ranks.at(&block);
    });
    blocks.try_emplace(&block, BlockInfo{imported, variables.addStretch(imported), isHeader});
    for (const MachineInstr &phi : block.phis())
      if (std::optional<Span> result = findSpan(phi.getOperand(0).getReg()))
        temporaries[&phi] = variables.add(result->bank, result->units);
  }
  const BlockInfo &first = blocks.at(&source.front());
  unsigned entry = variables.leave();
  Operation *start = mach::BranchOp::create(builder, func.getLoc(), ValueRange(), first.block);
  variables.addEdge(first.stretch, {entry, start, 0});

  for (const MachineBasicBlock &block : reachable)
    if (!hasFailed())
      importBlock(block);
  if (hasFailed())
    return failure();
  variables.finish();
  return failure(hasFailed());
}
