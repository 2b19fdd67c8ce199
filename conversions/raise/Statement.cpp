#include "conversions/raise/Statement.h"
#include "conversions/raise/Raiser.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::raise;

/// A directive may define what later statements use, and a name may be one that they have defined.
static bool isSelfContained(StringRef text, const Listing &listing) {
  auto isDirective = [](StringRef line) { return line.ltrim().starts_with("."); };
  return llvm::none_of(llvm::split(text, '\n'), isDirective) &&
         llvm::all_of(listing.lines, [&](const Line &line) {
           // The parser adds these two itself.
           if (!line.isInstruction())
             return line.text == ".text" || line.getHead() == ".amdgcn_target";
           return llvm::none_of(line.inst, std::mem_fn(&llvm::MCOperand::isExpr)) &&
                  !listing.mc.instructions->get(line.inst.getOpcode()).isCall();
         });
}

LogicalResult lathe::raiseStatement(StringRef text, mach::InstBuilder &builder) {
  std::unique_ptr<Syntax> syntax = Syntax::create(builder.getTarget());
  if (!syntax)
    return failure();
  std::string terminated = text.str();
  Listing listing(getJob(terminated, builder.getTarget()));
  if (!listing.subtarget || !isSelfContained(text, listing))
    return failure();

  Raiser raiser(listing, *syntax, builder);
  bool isWhole = true;
  for (ArrayRef<Line> rest = listing.lines; isWhole && !rest.empty();) {
    size_t count = rest.front().isInstruction() ? raiser.raise(rest) : 1;
    isWhole = count != 0;
    rest = rest.drop_front(count);
  }
  OpBuilder::InsertionGuard place(builder);
  if (isWhole)
    raiser.confirm([&](ArrayRef<Line>) { isWhole = false; });
  if (!isWhole)
    raiser.discard();
  return success(isWhole);
}
