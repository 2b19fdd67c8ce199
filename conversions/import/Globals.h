#ifndef LATHE_CONVERSIONS_IMPORT_GLOBALS_H
#define LATHE_CONVERSIONS_IMPORT_GLOBALS_H

namespace llvm {
class Module;
} // namespace llvm

namespace lathe {

/// Gives each symbol the name that it has in the object, keeps explicit thread-local models, and
/// turns large initialisers that are plain data into bytes.
void prepareGlobals(llvm::Module &module);

} // namespace lathe

#endif
