// Runs LLVM IR for all the work-items of one workgroup, in step.
//
// Of the blocks that work-items wait at, the one that is first in the function runs next. If a
// function lists a join after its arms, and an exit after its loop, they meet there again.

#ifndef LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_INTERPRETER_H
#define LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_INTERPRETER_H

#include "test/fuzz/differential/reference/Arithmetic.h"
#include "test/fuzz/differential/reference/Memory.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace lathe::reference {

class Interpreter {
public:
  /// A value for each work-item of the workgroup.
  using Values = std::vector<llvm::Constant *>;

  Interpreter(llvm::Module &module, Memory &memory, Arithmetic arithmetic, unsigned numItems);

  Values call(llvm::Function &function, llvm::ArrayRef<Values> arguments,
              llvm::ArrayRef<unsigned> items);
  llvm::Constant *getPointer(uint64_t address) const;

private:
  struct Frame {
    llvm::DenseMap<llvm::Value *, Values> values;
    llvm::SmallVector<uint64_t> objects;
  };

  llvm::Constant *get(llvm::Value *value, unsigned item);
  llvm::Constant *translate(llvm::Constant *constant);
  llvm::SmallVector<llvm::Constant *, 4> getOperands(llvm::Instruction &inst, unsigned item);
  Access getAccess(llvm::Constant *pointer, llvm::MaybeAlign alignment, unsigned item);

  llvm::BasicBlock *getSuccessor(llvm::Instruction &terminator, unsigned item);
  Values run(llvm::Instruction &inst, llvm::ArrayRef<unsigned> items);
  Values runCall(llvm::CallInst &inst, llvm::ArrayRef<unsigned> items);
  Values runAcrossLanes(llvm::IntrinsicInst &inst, llvm::ArrayRef<unsigned> items);
  llvm::Constant *runOnMemory(llvm::Instruction &inst, unsigned item);
  llvm::Constant *runMemoryIntrinsic(llvm::IntrinsicInst &inst, unsigned item);
  llvm::Constant *computeAddress(llvm::GetElementPtrInst &inst,
                                 llvm::ArrayRef<llvm::Constant *> operands);
  llvm::Constant *evaluate(llvm::Instruction &inst, llvm::ArrayRef<llvm::Constant *> operands);

  llvm::Module &module;
  Memory &memory;
  Arithmetic arithmetic;
  unsigned numItems;
  llvm::DenseMap<llvm::GlobalValue *, uint64_t> addresses;
  llvm::DenseMap<uint64_t, llvm::Function *> functions;
  Frame *frame = nullptr;
  unsigned depth = 0;
  uint64_t steps = 0;
};

} // namespace lathe::reference

#endif
