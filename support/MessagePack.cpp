#include "support/MessagePack.h"

using namespace llvm;

static bool hasOnlyScalarKeys(StringRef blob) {
  struct Container {
    uint64_t itemsLeft;
    bool isMap;
  };
  SmallVector<Container> open = {{1, false}};
  msgpack::Reader reader(blob);
  while (!open.empty()) {
    if (open.back().itemsLeft == 0) {
      open.pop_back();
      continue;
    }
    bool isKey = open.back().itemsLeft-- % 2 == 0 && open.back().isMap;
    msgpack::Object item;
    if (!expectedToOptional(reader.read(item)).value_or(false))
      return false;
    bool isMap = item.Kind == msgpack::Type::Map;
    if (!isMap && item.Kind != msgpack::Type::Array)
      continue;
    if (isKey)
      return false;
    open.push_back({item.Length * (isMap ? 2 : 1), isMap});
  }
  return true;
}

bool lathe::readMessagePack(StringRef blob, msgpack::Document &document) {
  return hasOnlyScalarKeys(blob) && document.readFromBlob(blob, /*Multi=*/false);
}
