#include "dialects/gcn/Names.h"
#include "dialects/gcn/Gcn.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace lathe;

std::optional<gcn::NamedRegister> gcn::parseRegisterName(StringRef name) {
  if (name == "scc" || name == "m0")
    return NamedRegister{name == "scc" ? Bank::scc : Bank::m0, 0, 1};
  for (auto [stem, first] : {std::pair("vcc", kVcc), std::pair("exec", kExec)}) {
    if (!name.consume_front(stem))
      continue;
    if (name == "_lo" || name == "_hi")
      return NamedRegister{Bank::sgpr, first + (name == "_hi" ? 1 : 0), 1};
    return name.empty() ? std::optional(NamedRegister{Bank::sgpr, first, 2}) : std::nullopt;
  }

  unsigned bank = Bank::sgpr;
  if (name.consume_front("v"))
    bank = Bank::vgpr;
  else if (name.consume_front("a"))
    bank = Bank::agpr;
  else if (!name.consume_front("s"))
    return std::nullopt;
  if (name.starts_with("[") && name.ends_with("]"))
    name = name.drop_front().drop_back();
  auto [low, high] = name.split(':');
  unsigned first = 0;
  unsigned last = 0;
  if (low.getAsInteger(10, first) || (high.empty() ? name : high).getAsInteger(10, last) ||
      last < first || last >= (bank == Bank::sgpr ? kNumSgprs : kNumVgprs))
    return std::nullopt;
  return NamedRegister{bank, first, last - first + 1};
}

std::optional<gcn::Scope> gcn::parseScope(StringRef name) {
  if (name == "one-as")
    return Scope::System;
  name.consume_back("-one-as");
  return llvm::StringSwitch<std::optional<Scope>>(name)
      .Case("", Scope::System)
      .Cases({"agent", "cluster"}, Scope::Agent)
      .Case("workgroup", Scope::Workgroup)
      .Cases({"wavefront", "singlethread"}, Scope::Wavefront)
      .Default(std::nullopt);
}

bool gcn::isGraphicsInstruction(StringRef mnemonic) {
  return mnemonic.starts_with("image_") || mnemonic.starts_with("v_interp_") ||
         mnemonic.split('_').first == "exp" || mnemonic == "s_endpgm_ordered_ps_done";
}
