#ifndef LATHE_CONVERSIONS_IMPORT_GLOBALS_H
#define LATHE_CONVERSIONS_IMPORT_GLOBALS_H

namespace llvm {
class Module;
} // namespace llvm

namespace lathe {

/// Keeps explicit thread-local models, and turns large initialisers that are plain data into bytes.
/// Unless `keepsNames`, it also gives each symbol the name that it has in the object.
void prepareGlobals(llvm::Module &module, bool keepsNames);

} // namespace lathe

#endif
