#include "passes/prepare/IntrinsicOps.h"

using namespace mlir;

namespace lathe::prepare {

/// The attributes of an op that has `size` arguments, of which the one at `index` has `attribute`.
static ArrayAttr attachTo(Builder &builder, unsigned index, unsigned size, StringRef name,
                          Attribute attribute) {
  SmallVector<Attribute> all(size, builder.getDictionaryAttr({}));
  all[index] = builder.getDictionaryAttr(builder.getNamedAttr(name, attribute));
  return builder.getArrayAttr(all);
}

LogicalResult replaceWithIntrinsic(Operation *op, const Twine &name,
                                   ArrayRef<StringRef> immediateOrder) {
  static constexpr StringRef hints[] = {"access_groups", "alias_scopes", "noalias_scopes",
                                        "nontemporal", "tbaa"};
  OpBuilder builder(op);
  auto call = LLVM::CallIntrinsicOp::create(
      builder, op->getLoc(), op->getResultTypes(), builder.getStringAttr(name), op->getOperands(),
      LLVM::FastmathFlagsAttr::get(op->getContext(), LLVM::FastmathFlags::none));
  call->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  builder.setInsertionPoint(call);

  NamedAttrList inherent;
  op->getName().populateInherentAttrs(op, inherent);
  SmallVector<NamedAttribute> immediates;
  for (NamedAttribute attribute : inherent) {
    StringRef key = attribute.getName();
    Attribute value = attribute.getValue();
    if (key == "fastmathFlags" || key == "arg_attrs" || key == "res_attrs") {
      call->setAttr(key, value);
    } else if (key == "range") {
      call.setResAttrsAttr(attachTo(builder, 0, 1, LLVM::LLVMDialect::getRangeAttrName(), value));
    } else if (key == "alignment") {
      // A masked access has its data before its pointer if it stores.
      call.setArgAttrsAttr(attachTo(builder, op->getNumResults() == 0 ? 1 : 0, op->getNumOperands(),
                                    LLVM::LLVMDialect::getAlignAttrName(),
                                    builder.getI64IntegerAttr(cast<IntegerAttr>(value).getInt())));
    } else if (isa<IntegerAttr>(value)) {
      immediates.push_back(attribute);
    } else if (!llvm::is_contained(hints, key)) {
      return op->emitOpError() << "is not supported, because of its attribute '" << key << "'";
    }
  }

  auto findRank = [&](NamedAttribute immediate) {
    return llvm::find(immediateOrder, immediate.getName().getValue());
  };
  for (NamedAttribute immediate : immediates)
    if (immediates.size() > 1 && findRank(immediate) == immediateOrder.end())
      return op->emitOpError("is not supported");
  llvm::sort(immediates,
             [&](NamedAttribute a, NamedAttribute b) { return findRank(a) < findRank(b); });
  for (NamedAttribute immediate : immediates) {
    APInt value = cast<IntegerAttr>(immediate.getValue()).getValue();
    call.getArgsMutable().append(
        LLVM::ConstantOp::create(builder, op->getLoc(), builder.getIntegerType(value.getBitWidth()),
                                 value)
            .getResult());
  }
  if (ArrayAttr written = call.getArgAttrsAttr()) {
    SmallVector<Attribute> all(written.getValue());
    all.resize(call.getArgs().size(), builder.getDictionaryAttr({}));
    call.setArgAttrsAttr(builder.getArrayAttr(all));
  }
  op->replaceAllUsesWith(call);
  op->erase();
  return success();
}

} // namespace lathe::prepare
