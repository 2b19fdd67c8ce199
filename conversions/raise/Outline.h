#ifndef LATHE_CONVERSIONS_RAISE_OUTLINE_H
#define LATHE_CONVERSIONS_RAISE_OUTLINE_H

#include "conversions/raise/Listing.h"
#include "dialects/mach/Mach.h"

namespace lathe::raise {

/// A listing, sorted into functions and the rest.
struct Outline {
  struct Function {
    std::string name, section;
    mach::Binding binding = mach::Binding::Local;
    mach::Exposure exposure = mach::Exposure::Default;
    uint64_t alignment = 0;
    /// Instructions, labels, data and alignments.
    std::vector<Line> lines = {};
    Line label = {};
  };

  /// Leaves out what the printer writes anew, and debug and unwind information.
  explicit Outline(llvm::ArrayRef<Line> lines);

  std::vector<Function> functions;
  /// Sections of data, and directives about symbols that are no functions here.
  std::vector<Line> rest;
};

} // namespace lathe::raise

#endif
