#ifndef LATHE_SUPPORT_MESSAGEPACK_H
#define LATHE_SUPPORT_MESSAGEPACK_H

#include "llvm/BinaryFormat/MsgPackDocument.h"

namespace lathe {

/// Reads one value into `document`, whose strings then point into `blob`. Returns false if it is
/// malformed, or has a map with a key that is a map or an array, on which LLVM's reader crashes.
bool readMessagePack(llvm::StringRef blob, llvm::msgpack::Document &document);

} // namespace lathe

#endif
