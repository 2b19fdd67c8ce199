#include "conversions/mir_to_gcn/Outline.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace lathe::gcn;

static std::string getText(yaml::Node *node) {
  SmallString<32> storage;
  auto *scalar = dyn_cast_or_null<yaml::ScalarNode>(node);
  return scalar ? scalar->getValue(storage).str() : "";
}

static void flatten(yaml::Node *node, const std::string &path, StringMap<std::string> &fields) {
  auto *mapping = dyn_cast_or_null<yaml::MappingNode>(node);
  if (!mapping) {
    fields[path] = getText(node);
    return;
  }
  for (yaml::KeyValueNode &entry : *mapping) {
    std::string key = getText(entry.getKey());
    flatten(entry.getValue(), path.empty() ? key : (Twine(path) + "." + key).str(), fields);
  }
}

/// Each instruction has a line of its own. `text` is the file from the line after `body: |`.
static void findInstructions(StringRef body, StringRef text, unsigned line, Outline &outline) {
  for (StringRef content : split(body, '\n')) {
    StringRef whole;
    std::tie(whole, text) = text.split('\n');
    content = content.trim();
    constexpr StringLiteral kOthers[] = {";", "/*", "}", "bb.", "successors:", "liveins:"};
    if (!content.empty() && none_of(kOthers, [&](StringRef s) { return content.starts_with(s); }))
      outline.instructions.push_back({line, unsigned(whole.size() - whole.ltrim().size() + 1)});
    ++line;
  }
}

StringMap<Outline> lathe::gcn::readOutlines(MemoryBufferRef input) {
  StringMap<Outline> outlines;
  SourceMgr sources;
  yaml::Stream stream(input, sources);
  for (yaml::Document &document : stream) {
    auto *function = dyn_cast_or_null<yaml::MappingNode>(document.getRoot());
    if (!function)
      continue;
    std::string name;
    Outline outline;
    for (yaml::KeyValueNode &entry : *function) {
      std::string key = getText(entry.getKey());
      SMLoc start = entry.getKey()->getSourceRange().Start;
      auto [line, column] = sources.getLineAndColumn(start);
      if (key == "name") {
        name = getText(entry.getValue());
        outline.name = {line, column};
      } else if (key == "machineFunctionInfo") {
        flatten(entry.getValue(), "", outline.info);
      } else if (auto *body = dyn_cast<yaml::BlockScalarNode>(entry.getValue());
                 body && key == "body") {
        StringRef rest(start.getPointer(), input.getBufferEnd() - start.getPointer());
        findInstructions(body->getValue(), rest.split('\n').second, line + 1, outline);
      }
    }
    outlines[name] = std::move(outline);
  }
  return outlines;
}
