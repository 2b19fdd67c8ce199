#include "passes/gcn_prepare/BufferIntrinsics.h"

using namespace mlir;
using namespace lathe;
using LLVM::AtomicBinOp;
using Kind = gcn::BufferIntrinsic::Kind;

static constexpr std::pair<AtomicBinOp, StringLiteral> kAtomicNames[] = {
    {AtomicBinOp::xchg, "swap"},     {AtomicBinOp::add, "add"},       {AtomicBinOp::sub, "sub"},
    {AtomicBinOp::_and, "and"},      {AtomicBinOp::_or, "or"},        {AtomicBinOp::_xor, "xor"},
    {AtomicBinOp::max, "smax"},      {AtomicBinOp::min, "smin"},      {AtomicBinOp::umax, "umax"},
    {AtomicBinOp::umin, "umin"},     {AtomicBinOp::uinc_wrap, "inc"}, {AtomicBinOp::fadd, "fadd"},
    {AtomicBinOp::udec_wrap, "dec"}, {AtomicBinOp::fmax, "fmax"},     {AtomicBinOp::fmin, "fmin"},
};

StringRef gcn::getBufferAtomicName(AtomicBinOp operation) {
  for (auto [candidate, name] : kAtomicNames)
    if (candidate == operation)
      return name;
  return {};
}

/// Sets what the rest of a name says, after `raw.`, `struct.` and `ptr.`.
static bool parseName(StringRef name, gcn::BufferIntrinsic &result) {
  if (name.starts_with("atomic.buffer.load")) {
    result.kind = Kind::AtomicLoad;
  } else if (name.consume_front("buffer.atomic.")) {
    name = name.split('.').first;
    result.kind = name == "cmpswap" ? Kind::Exchange : Kind::Update;
    for (auto [operation, candidate] : kAtomicNames)
      if (candidate == name)
        result.operation = operation;
  } else if (name.starts_with("buffer.load.lds")) {
    result.kind = Kind::LoadToLds;
  } else {
    result.converts = name.consume_front("t") || name.contains(".format");
    result.kind = name.starts_with("buffer.store") ? Kind::Store : Kind::Load;
    return name.starts_with("buffer.");
  }
  return true;
}

std::optional<gcn::BufferIntrinsic> gcn::BufferIntrinsic::match(Operation *op) {
  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  StringRef name = call ? call.getIntrin() : "";
  if (!name.consume_front("llvm.amdgcn."))
    return std::nullopt;
  BufferIntrinsic result;
  bool isScalar = name.starts_with("s.buffer.load");
  bool isIndexed = name.consume_front("struct.");
  if (isScalar) {
    result.kind = Kind::ScalarLoad;
  } else {
    if (!isIndexed && !name.consume_front("raw."))
      return std::nullopt;
    name.consume_front("ptr.");
    if (!parseName(name, result))
      return std::nullopt;
  }

  bool toLds = result.kind == Kind::LoadToLds;
  const std::pair<OpOperand **, bool> roles[] = {
      {&result.data, llvm::is_contained({Kind::Store, Kind::Update, Kind::Exchange}, result.kind)},
      {&result.expected, result.kind == Kind::Exchange},
      {&result.descriptor, true},
      {&result.lds, toLds},
      {&result.size, toLds},
      {&result.index, isIndexed},
      {&result.offset, true},
      {&result.scalarOffset, !isScalar},
      {&result.constantOffset, toLds},
      {&result.format, name.starts_with("tbuffer")},
      {&result.policy, true}};
  if (llvm::count(llvm::make_second_range(roles), true) != op->getNumOperands())
    return std::nullopt;
  unsigned next = 0;
  for (auto [role, isPresent] : roles)
    if (isPresent)
      *role = &op->getOpOperand(next++);
  return result;
}
