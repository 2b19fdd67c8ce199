#include "conversions/llvm_to_gcn/CallGraph.h"

#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "support/Walk.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
namespace Space = llvm::AMDGPUAS;

Input gcn::getInputOf(unsigned intrinsic) {
  static constexpr std::pair<Intrinsic::ID, Input> kInputs[] = {
      {Intrinsic::amdgcn_dispatch_ptr, Input::dispatch_ptr},
      {Intrinsic::amdgcn_queue_ptr, Input::queue_ptr},
      {Intrinsic::amdgcn_kernarg_segment_ptr, Input::kernarg_ptr},
      {Intrinsic::amdgcn_implicitarg_ptr, Input::kernarg_ptr},
      {Intrinsic::amdgcn_dispatch_id, Input::dispatch_id},
      {Intrinsic::amdgcn_workgroup_id_x, Input::workgroup_id_x},
      {Intrinsic::amdgcn_workgroup_id_y, Input::workgroup_id_y},
      {Intrinsic::amdgcn_workgroup_id_z, Input::workgroup_id_z},
      {Intrinsic::amdgcn_workitem_id_x, Input::workitem_id_x},
      {Intrinsic::amdgcn_workitem_id_y, Input::workitem_id_y},
      {Intrinsic::amdgcn_workitem_id_z, Input::workitem_id_z}};
  for (auto [id, input] : kInputs)
    if (id == intrinsic)
      return input;
  return Input::none;
}

static bool isPrivatePointer(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointer.getAddressSpace() == Space::PRIVATE_ADDRESS;
}

void CallGraph::summarize(LLVM::LLVMFuncOp function, const SymbolTable &symbols) {
  FunctionSummary &summary = summaries[function];
  walkOps(function.getBody(), [&](Operation *op) {
    if (isa<LLVM::AllocaOp>(op) || (isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::AddrSpaceCastOp>(op) &&
                                    isPrivatePointer(op->getOperands().back().getType()))) {
      summary.hasPrivateMemory = true;
      summary.hasPrivateCast |= isa<LLVM::AddrSpaceCastOp>(op);
    } else if (auto call = dyn_cast<LLVM::CallOp>(op)) {
      summary.callees.insert(findCallee(call, symbols));
    } else if (auto name = dyn_cast<LLVM::AddressOfOp>(op); name && !op->use_empty()) {
      auto global = symbols.lookup<LLVM::GlobalOp>(name.getGlobalNameAttr().getAttr());
      if (global && global.getAddrSpace() == Space::LOCAL_ADDRESS)
        summary.ldsGlobals.insert(global);
    } else if (auto marker = dyn_cast<LLVM::InlineAsmOp>(op)) {
      if (marker.getAsmString() == "/* lathe: min_occupancy function */" &&
          op->getNumOperands() == 1)
        if (std::optional<APInt> waves = prepare::matchInteger(op->getOperand(0)))
          summary.promisedWaves = std::max(summary.promisedWaves, waves->getLimitedValue());
    } else if (Intrinsic::ID id = prepare::getIntrinsicId(op)) {
      summary.movesStack |= id == Intrinsic::stacksave || id == Intrinsic::stackrestore;
      if (op->use_empty())
        return;
      summary.ownInputs |= getInputOf(id);
      if (id == Intrinsic::amdgcn_implicitarg_ptr)
        summary.hiddenPointers.push_back(op->getResult(0));
    }
  });
}

/// Whether the linker may put another body in the function's place.
static bool isReplaceable(LLVM::LLVMFuncOp function) {
  return function.isExternal() || function.getLinkage() == LLVM::Linkage::Weak ||
         function.getLinkage() == LLVM::Linkage::Linkonce;
}

Input CallGraph::getInputsOf(LLVM::LLVMFuncOp callee) const {
  Input inputs = Input::none;
  if (!callee || isReplaceable(callee)) {
    for (const PassedInput &passed : getPassedInputs())
      inputs |= passed.input;
    inputs = bitEnumClear(inputs, getDeclinedInputs(callee));
  }
  if (!callee || callee.isExternal())
    return inputs;
  // What a body reads counts for more than its attributes, unless arguments need the registers.
  inputs |= (*this)[callee].ownInputs | (*this)[callee].passedInputs;
  bool hasScalarArguments = llvm::any_of(llvm::seq(callee.getNumArguments()), [&](unsigned index) {
    return callee.getArgAttr(index, LLVM::LLVMDialect::getInRegAttrName());
  });
  return hasScalarArguments
             ? bitEnumClear(inputs, bitEnumClear(getDeclinedInputs(callee), kWorkItemIds))
             : inputs;
}

void CallGraph::propagateInputs() {
  DenseMap<Operation *, SmallVector<Operation *>> callers;
  llvm::SetVector<Operation *> changed;
  for (auto &[function, summary] : summaries)
    for (Operation *callee : summary.callees) {
      callers[callee].push_back(function);
      changed.insert(callee);
    }
  while (!changed.empty()) {
    Operation *callee = changed.pop_back_val();
    Input inputs = getInputsOf(cast_if_present<LLVM::LLVMFuncOp>(callee));
    for (Operation *caller : callers[callee])
      if (Input &passed = summaries[caller].passedInputs; !bitEnumContainsAll(passed, inputs)) {
        passed |= inputs;
        changed.insert(caller);
      }
  }
}

void CallGraph::findKernels() {
  for (auto &[op, summary] : summaries) {
    auto kernel = cast<LLVM::LLVMFuncOp>(op);
    if (!isKernel(kernel))
      continue;
    llvm::SetVector<Operation *> reached(llvm::from_range, summary.callees);
    for (size_t index = 0; index < reached.size(); ++index) {
      if (auto *found = summaries.find(reached[index]); found != summaries.end()) {
        found->second.kernels.push_back(kernel);
        summary.promisedWaves = std::max(summary.promisedWaves, found->second.promisedWaves);
        reached.insert_range(found->second.callees);
      } else if (!std::exchange(summary.reachesOutside, true)) {
        // Code that is not here may call back.
        for (Operation *other : summaries.keys())
          if (!isKernel(cast<LLVM::LLVMFuncOp>(other)))
            reached.insert(other);
      }
    }
  }
}

CallGraph::CallGraph(ModuleOp module, const SymbolTable &symbols) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal())
      summarize(function, symbols);
  propagateInputs();
  findKernels();
}
