#ifndef LATHE_TOOLS_LATHE_LLC_FLAGS_H
#define LATHE_TOOLS_LATHE_LLC_FLAGS_H

#include "passes/pipelines/Output.h"
#include "passes/pipelines/Pipeline.h"
#include "passes/pipelines/Target.h"
#include "llvm/TargetParser/Triple.h"

namespace lathe {

/// lathe-llc's command line, with the defaults filled in.
struct Flags {
  std::string input;
  std::string output;
  OutputKind outputKind = OutputKind::Assembly;
  /// The `-march`, which changes the triple's architecture.
  llvm::Triple::ArchType architecture = llvm::Triple::UnknownArch;
  TargetOptions target;
  PipelineOptions pipeline;
  std::vector<std::string> reports;
  /// The categories of the remarks to print, as a regular expression. Empty for none.
  std::string remarksFilter;
  std::string startAfter;
  std::string stopAfter;
  /// 0 leaves the choice to the size of the input.
  unsigned threads = 0;
  bool printPasses = false;
  bool timePasses = false;
  bool verifyEach = false;

  /// The triple to compile for, given the one that the input names. Either may be empty.
  std::string getTriple(llvm::StringRef ofInput) const;
};

/// Exits with a message if the command line is wrong.
Flags parseFlags(int argc, char **argv);

} // namespace lathe

#endif
