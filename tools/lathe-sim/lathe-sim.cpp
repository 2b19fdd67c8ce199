// Runs one kernel of an AMDGPU code object on the host. See docs/simulator.md.

#include "support/CommandLine.h"
#include "support/FatalErrors.h"
#include "support/Files.h"
#include "tools/lathe-sim/Decoder.h"
#include "tools/lathe-sim/EntryState.h"
#include "tools/lathe-sim/Simulator.h"

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace lathe::sim;

namespace {

constexpr int badUsage = 2;

constexpr StringLiteral help =
    R"(usage: lathe-sim FILE.hsaco --kernel NAME --grid X,Y,Z --block X,Y,Z [--arg SPEC]...
       lathe-sim FILE.hsaco --list-unsupported

Runs an AMDGPU kernel on the host, and checks that it keeps the hardware's rules.

  --kernel NAME        the kernel to run
  --grid X,Y,Z         the number of workgroups; Y and Z default to 1
  --block X,Y,Z        the work-items in each workgroup; Y and Z default to 1
  --arg SPEC           the next argument: buf:PATH (read, and written back), i32:N, i64:N,
                       f32:X or f64:X
  --dynamic-lds BYTES  LDS to add to the kernel's own
  --max-steps N        the most instructions for one workgroup (default 20000000)
  --allow-lds-races    for waves that talk through atomic loads and stores in LDS
  --list-unsupported   run nothing, and print the instructions that would be refused
  --trace              print each instruction before it runs
  --stats              print the number of instructions run, by class
  --version            print Lathe's version

Exit status: 0, or 1 if the kernel broke a rule, or 2 if it could not be started.
)";

struct CommandLine {
  std::string path;
  std::string kernel;
  LaunchRequest request;
  RunOptions options;
  /// For --help and --version.
  StringRef answer;
  bool listsUnsupported = false;
};

bool parseDimensions(StringRef text, Dim3 &dimensions) {
  SmallVector<StringRef, 3> parts;
  text.split(parts, ',');
  dimensions = {1, 1, 1};
  for (auto [part, dimension] : zip(parts, dimensions))
    if (part.getAsInteger(10, dimension) || dimension == 0)
      return false;
  return parts.size() <= dimensions.size();
}

/// `llvm::cl` cannot be used: LLVM registers a `--stats` of its own there.
Expected<CommandLine> parseCommandLine(ArrayRef<char *> words) {
  CommandLine line;
  while (!words.empty()) {
    StringRef word = words.consume_front();
    auto [name, value] = word.split('=');
    if (is_contained({"--kernel", "--grid", "--block", "--arg", "--dynamic-lds", "--max-steps"},
                     word)) {
      if (words.empty())
        return createStringError(word + " needs a value");
      value = words.consume_front();
    }

    bool isValid = true;
    if (word == "--help" || word == "-h")
      line.answer = help;
    else if (word == "--version")
      line.answer = lathe::kVersionLine;
    else if (word == "--trace")
      line.options.trace = true;
    else if (word == "--allow-lds-races")
      line.options.allowsLdsRaces = true;
    else if (word == "--list-unsupported")
      line.listsUnsupported = true;
    else if (word == "--stats")
      line.options.stats = true;
    else if (name == "--kernel")
      line.kernel = value;
    else if (name == "--arg")
      line.request.arguments.push_back(value.str());
    else if (name == "--grid" || name == "--block")
      isValid = parseDimensions(value, name == "--grid" ? line.request.grid : line.request.block);
    else if (name == "--dynamic-lds")
      isValid = !value.getAsInteger(10, line.request.dynamicLdsBytes);
    else if (name == "--max-steps")
      isValid = !value.getAsInteger(10, line.options.maxSteps);
    else if (word.starts_with("-") || !line.path.empty())
      return createStringError("unexpected '" + word + "'; see --help");
    else
      line.path = word;
    if (!isValid)
      return createStringError("invalid value '" + value + "' for " + name);
  }
  bool hasLaunch = !line.kernel.empty() && line.request.grid[0] && line.request.block[0];
  if (line.answer.empty() && (line.path.empty() || (!hasLaunch && !line.listsUnsupported)))
    return createStringError("a code object, --kernel, --grid and --block are needed; see --help");
  return line;
}

/// Runs each kernel with one work-item.
Error runAlone(ArrayRef<Kernel> kernels, const CodeObject &loaded, Memory &memory,
               RunOptions options) {
  options.stats = false;
  for (const Kernel &kernel : kernels) {
    CodeObject object = loaded;
    object.kernel = kernel;
    auto launch = prepareLaunch(object, {{1, 1, 1}, {1, 1, 1}, 0, {}}, memory);
    if (!launch)
      return launch.takeError();
    if (Error error = checkDescriptor(object, *launch))
      return error;
    // Each kernel starts with empty caches.
    memory.clearStoreStamps();
    simulate(object, *launch, memory, options);
    memory.clearStoreStamps();
  }
  return Error::success();
}

Error run(ArrayRef<char *> words) {
  auto line = parseCommandLine(words);
  if (!line)
    return line.takeError();
  if (!line->answer.empty()) {
    outs() << line->answer;
    return Error::success();
  }

  lathe::exitOnFatalErrors("lathe-sim", line->path, badUsage);
  auto file = lathe::readFile(line->path);
  if (!file)
    return file.takeError();
  Memory memory;
  auto object = loadCodeObject((*file)->getBuffer(), line->kernel, memory);
  if (!object)
    return createFileError(line->path, object.takeError());
  if (line->listsUnsupported) {
    Decoder(*object->chip, memory).listUnsupported(*object);
    return Error::success();
  }
  auto launch = prepareLaunch(*object, line->request, memory);
  if (!launch)
    return launch.takeError();
  if (Error error = checkDescriptor(*object, *launch))
    return error;

  if (Error error = runAlone(object->constructors, *object, memory, line->options))
    return error;
  simulate(*object, *launch, memory, line->options);
  if (Error error = runAlone(object->destructors, *object, memory, line->options))
    return error;
  return launch->saveBuffers();
}

} // namespace

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  if (Error error = run(ArrayRef(argv, argc).drop_front())) {
    WithColor::error(errs(), "lathe-sim") << toString(std::move(error)) << "\n";
    return badUsage;
  }
  return 0;
}
