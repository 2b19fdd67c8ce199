// The addresses of functions, variables and thread-local variables.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

Value ScalarSelector::buildCallee(StringRef name) {
  Reference callee = symbols.getReference(name);
  if (arm.subtarget.longCalls)
    return arm.buildSymbolAddress(builder, callee.name, callee.isLocal);
  return builder.symbol(callee.name);
}

/// A function of the run-time library that returns a word in r0, and may take one there.
Value ScalarSelector::buildWordCall(StringRef name, ValueRange argument) {
  SmallVector<Type, 1> arguments(argument.size(), arm.getGpr(0));
  return mach::CallOp::create(builder, builder.getLoc(), arm.getGpr(), buildCallee(name), argument,
                              builder.getFunctionType(arguments, arm.getGpr(0)))
      .getResult(0);
}

Value ScalarSelector::buildThreadPointer() {
  // In the order of the rows' keywords.
  constexpr StringLiteral kA64[] = {"", "tpidr-el1", "tpidr-el2", "tpidr-el3", "tpidrro-el0"};
  constexpr StringLiteral kA32[] = {"read-tp-tpidruro", "read-tp-tpidrurw", "read-tp-tpidrprw"};
  ArrayRef<StringLiteral> names = isA64() ? ArrayRef(kA64) : ArrayRef(kA32);
  const auto *named = llvm::find_if(
      names, [&](StringRef name) { return findSwitch(arm.getAttr().getFeatures(), name) == true; });
  int64_t holder = named == names.end() ? 0 : named - names.begin();
  if (isA64())
    return builder.value(a64::Opcode::thread_pointer, {}, {{a64::Field::holder, holder}});
  if (named == names.end() && !llvm::Triple(arm.getAttr().getTriple()).isOSLinux())
    return buildWordCall("__aeabi_read_tp", {});
  constexpr int64_t kOpcodes[] = {3, 2, 4};
  return builder.value(a32::Opcode::thread_pointer, {}, {{a32::Field::holder, kOpcodes[holder]}});
}

Value ScalarSelector::buildThreadLocalAddress(const Reference &variable) {
  auto getSymbol = [&](StringRef part = "") { return builder.symbol(variable.name, 0, part); };
  Value offset;
  if (!isA64()) {
    if (variable.tls == TlsModel::Dynamic)
      return buildWordCall("__tls_get_addr", builder.value(a32::Opcode::tls_index, getSymbol()));
    offset = builder.value(variable.tls == TlsModel::LocalExec ? a32::Opcode::tls_offset
                                                               : a32::Opcode::got_tls_offset,
                           getSymbol());
  } else if (variable.tls == TlsModel::LocalExec) {
    Value high = builder.value(a64::Opcode::add, {buildThreadPointer(), getSymbol("tprel_hi12")});
    return builder.value(a64::Opcode::add, {high, getSymbol("tprel_lo12_nc")});
  } else if (variable.tls == TlsModel::InitialExec) {
    offset = builder.value(a64::Opcode::got_tls_offset, getSymbol());
  } else {
    Type results[] = {arm.getGpr(), arm.getGpr(), arm.getGpr(kA64LinkRegister),
                      arm.getType(Bank::nzcv, 1)};
    offset = builder.instWithTypes(a64::Opcode::tls_descriptor, results, getSymbol())->getResult(0);
  }
  return emitValue(Role::add, isA64(), {buildThreadPointer(), offset});
}

LogicalResult ScalarSelector::selectAddressOf(Operation *op, StringRef name) {
  Reference symbol = symbols.getReference(name);
  if (symbol.tls == TlsModel::None)
    return define(op, arm.buildSymbolAddress(builder, symbol.name, symbol.isLocal));
  if (llvm::Triple(arm.getAttr().getTriple()).hasDefaultEmulatedTLS())
    return refuse(op) << "this system emulates thread-local storage, which is not supported";
  return define(op, buildThreadLocalAddress(symbol));
}
