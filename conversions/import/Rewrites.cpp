#include "conversions/import/Rewrites.h"
#include "conversions/import/ArmAssembly.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace lathe;

static StringRef getText(Value *operand) {
  Metadata *metadata = cast<MetadataAsValue>(operand)->getMetadata();
  if (auto *node = dyn_cast<MDNode>(metadata); node && node->getNumOperands() == 1)
    metadata = node->getOperand(0);
  auto *text = dyn_cast_if_present<MDString>(metadata);
  return text ? text->getString() : "";
}

/// Rounds to nearest, and takes the neighbour where that went the wrong way.
static Value *roundDirected(IRBuilder<> &builder, Value *wide, Type *type, StringRef name) {
  std::optional<RoundingMode> mode = convertStrToRoundingMode(name);
  if (!mode || *mode == RoundingMode::NearestTiesToAway || *mode == RoundingMode::Dynamic)
    return nullptr;
  Value *nearest = builder.CreateFPTrunc(wide, type);
  if (*mode == RoundingMode::NearestTiesToEven)
    return nearest;
  Value *back = builder.CreateFPExt(nearest, wide->getType());
  Value *backSize = builder.CreateUnaryIntrinsic(Intrinsic::fabs, back);
  Value *wentOut =
      builder.CreateFCmpOGT(backSize, builder.CreateUnaryIntrinsic(Intrinsic::fabs, wide));
  Value *isWrong = *mode == RoundingMode::TowardZero       ? wentOut
                   : *mode == RoundingMode::TowardPositive ? builder.CreateFCmpOLT(back, wide)
                                                           : builder.CreateFCmpOGT(back, wide);
  Type *bits = type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  Value *step =
      builder.CreateSelect(wentOut, Constant::getAllOnesValue(bits), ConstantInt::get(bits, 1));
  Value *other = builder.CreateAdd(builder.CreateBitCast(nearest, bits), step);
  return builder.CreateSelect(isWrong, builder.CreateBitCast(other, type), nearest);
}

static Instruction *markStrict(Instruction *instruction) {
  instruction->setMetadata("lathe.strict", MDNode::get(instruction->getContext(), {}));
  return instruction;
}

/// A quiet comparison, and for a signalling one a product that is invalid if it is unordered.
static Value *compareStrictly(IRBuilder<> &builder, ConstrainedFPCmpIntrinsic &call) {
  Value *a = call.getOperand(0);
  auto compare = [&](CmpInst::Predicate predicate) {
    return markStrict(builder.Insert(new FCmpInst(predicate, a, call.getOperand(1))));
  };
  if (call.isSignaling() && call.getExceptionBehavior() == fp::ebStrict) {
    Type *type = a->getType()->getWithNewType(builder.getFloatTy());
    Constant *zero = ConstantFP::getZero(type);
    Value *factor =
        builder.CreateSelect(compare(CmpInst::FCMP_UNO), ConstantFP::getInfinity(type), zero);
    markStrict(builder.Insert(BinaryOperator::CreateFMul(factor, zero)));
  }
  return compare(call.getPredicate());
}

/// The ordinary operation, with a mark. A constrained intrinsic's rounding mode only says what the
/// environment is known to hold, so nothing is lost with it.
static Value *dropConstraints(IRBuilder<> &builder, ConstrainedFPIntrinsic &call) {
  if (auto *comparison = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
    return compareStrictly(builder, *comparison);
  StringRef name = Intrinsic::getBaseName(call.getIntrinsicID()).rsplit('.').second;
  SmallVector<Value *> operands(call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
  for (unsigned opcode = Instruction::BinaryOpsBegin; opcode < Instruction::CastOpsEnd; ++opcode) {
    // There is an instruction `trunc` too, for integers.
    if (name != Instruction::getOpcodeName(opcode) || opcode == Instruction::Trunc)
      continue;
    if (Instruction::isCast(opcode))
      return markStrict(builder.Insert(
          CastInst::Create(Instruction::CastOps(opcode), operands[0], call.getType())));
    return markStrict(builder.Insert(
        BinaryOperator::Create(Instruction::BinaryOps(opcode), operands[0], operands[1])));
  }
  return markStrict(builder.CreateIntrinsic(
      call.getType(), Intrinsic::lookupIntrinsicID(("llvm." + name).str()), operands));
}

/// Null if the call stays.
static Value *rewriteIntrinsic(IRBuilder<> &builder, IntrinsicInst &call, const Triple &triple) {
  if (auto *constrained = dyn_cast<ConstrainedFPIntrinsic>(&call))
    return dropConstraints(builder, *constrained);
  if (auto *comparison = dyn_cast<VPCmpIntrinsic>(&call))
    return builder.CreateCmp(comparison->getPredicate(), call.getOperand(0), call.getOperand(1));
  Type *type = call.getType();
  switch (call.getIntrinsicID()) {
  case Intrinsic::convert_to_fp16:
    return builder.CreateBitCast(builder.CreateFPTrunc(call.getOperand(0), builder.getHalfTy()),
                                 type);
  case Intrinsic::convert_from_fp16:
    return builder.CreateFPExt(builder.CreateBitCast(call.getOperand(0), builder.getHalfTy()),
                               type);
  case Intrinsic::fptrunc_round:
    return roundDirected(builder, call.getOperand(0), type, getText(call.getOperand(1)));
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
  case Intrinsic::ubsantrap: {
    StringRef name = call.getFnAttr("trap-func-name").getValueAsString();
    if (name.empty())
      return nullptr;
    SmallVector<Value *, 1> arguments(call.args());
    return builder.CreateCall(call.getModule()->getOrInsertFunction(name, call.getFunctionType()),
                              arguments);
  }
  case Intrinsic::load_relative: {
    Value *table = call.getOperand(0);
    Value *entry = builder.CreatePtrAdd(table, call.getOperand(1));
    return builder.CreatePtrAdd(table,
                                builder.CreateAlignedLoad(builder.getInt32Ty(), entry, Align(4)));
  }
  case Intrinsic::write_register:
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register: {
    StringRef name = getText(call.getOperand(0));
    if (!triple.isAMDGCN())
      return accessRegister(builder, call, name, triple.isAArch64());
    if (type->isVoidTy() || !is_contained({"exec", "exec_lo", "exec_hi"}, name))
      return nullptr;
    Value *lanes = builder.CreateIntrinsic(builder.getInt64Ty(), Intrinsic::amdgcn_ballot,
                                           {builder.getTrue()});
    return builder.CreateZExtOrTrunc(name == "exec_hi" ? builder.CreateLShr(lanes, 32) : lanes,
                                     type);
  }
  default:
    return nullptr;
  }
}

static std::string describeCall(IntrinsicInst &call) {
  StringRef name = call.getCalledFunction()->getName();
  if (name.contains("_register"))
    return ("names '" + getText(call.getOperand(0)) +
            "', no reserved register or system register of this width")
        .str();
  return ("calls '" + name + "' with these operands").str();
}

/// Lanes that part meet again as early as they can, which is all that the tokens of structured
/// source ask for.
static void eraseConvergenceTokens(ArrayRef<Instruction *> tokens) {
  for (Instruction *token : tokens)
    for (User *user : make_early_inc_range(token->users())) {
      auto *call = cast<CallBase>(user);
      if (isa<ConvergenceControlInst>(call))
        continue;
      CallBase *plain =
          CallBase::removeOperandBundle(call, LLVMContext::OB_convergencectrl, call->getIterator());
      plain->copyMetadata(*call);
      call->replaceAllUsesWith(plain);
      call->eraseFromParent();
    }
  for (Instruction *token : tokens)
    token->dropAllReferences();
  for (Instruction *token : tokens)
    token->eraseFromParent();
}

std::optional<Refusal> lathe::rewriteForImport(Module &module, const Triple &triple) {
  for (Function &function : module) {
    SmallVector<Instruction *> tokens;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (auto *jump = dyn_cast<CallBrInst>(&instruction)) {
        if (!jump->isInlineAsm() || triple.isAMDGCN())
          return Refusal{jump, "uses asm goto on this target"};
        adaptOperands(rewriteAsmGoto(*jump));
        continue;
      }
      if (auto *plain = dyn_cast<CallInst>(&instruction); plain && !isa<IntrinsicInst>(plain)) {
        const Function *callee = plain->getCalledFunction();
        if (Attribute error = callee ? callee->getFnAttribute("dontcall-error") : Attribute();
            error.isValid())
          return Refusal{
              plain,
              ("must not call '" + callee->getName() + "': " + error.getValueAsString()).str(),
              /*isLimit=*/false};
        if (plain->isInlineAsm() && !triple.isAMDGCN())
          adaptOperands(*plain);
        continue;
      }
      auto *call = dyn_cast<IntrinsicInst>(&instruction);
      if (!call && !isa<PtrToAddrInst>(instruction))
        continue;
      if (isa<ConvergenceControlInst>(instruction)) {
        tokens.push_back(call);
        continue;
      }
      if (isa<NoAliasScopeDeclInst, PseudoProbeInst>(instruction) ||
          (call && call->getIntrinsicID() == Intrinsic::fake_use)) {
        instruction.eraseFromParent();
        continue;
      }
      IRBuilder<> builder(&instruction);
      if (Value *value =
              call ? rewriteIntrinsic(builder, *call, triple)
                   : builder.CreatePtrToInt(instruction.getOperand(0), instruction.getType())) {
        instruction.replaceAllUsesWith(value);
        instruction.eraseFromParent();
      } else if (any_of(call->args(), IsaPred<MetadataAsValue>)) {
        return Refusal{call, describeCall(*call)};
      }
    }
    eraseConvergenceTokens(tokens);
  }
  for (Function &function : make_early_inc_range(module))
    if (function.isIntrinsic() && function.use_empty())
      function.eraseFromParent();
  return std::nullopt;
}
