#include "conversions/emit/Object.h"
#include "conversions/emit/Assembler.h"
#include "conversions/emit/InstCache.h"
#include "conversions/emit/QuotedNames.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCObjectStreamer.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;
using namespace lathe;

template <typename T>
static std::unique_ptr<T> own(T *pointer) {
  return std::unique_ptr<T>(pointer);
}

LogicalResult lathe::runAssembler(const AssemblerJob &job, raw_pwrite_stream &object) {
  const Triple &triple = job.triple;
  InstCache cache(triple.isAMDGCN() ? "vsa" : triple.isAArch64() ? "xwvqdshb" : "rsdq");
  QuotedNames names;
  AssemblerContext mc(job);
  auto backend = own(mc.target.createMCAsmBackend(*mc.subtarget, *mc.registers, mc.options));
  auto writer = backend->createObjectWriter(object);
  auto streamer = own(mc.target.createMCObjectStreamer(
      triple, mc.context, std::move(backend), std::move(writer),
      cache.wrap(own(mc.target.createMCCodeEmitter(*mc.instructions, mc.context))), *mc.subtarget));
  if (!mc.parse(*streamer, [&](MCAsmParser &parser) {
        if (job.isMarked)
          cache.Initialize(parser);
        if (job.hasQuotedNames)
          names.Initialize(parser);
      }))
    return failure();
  return job.inspect ? job.inspect(static_cast<MCObjectStreamer &>(*streamer).getAssembler())
                     : success();
}

LogicalResult lathe::assembleObject(SmallVectorImpl<char> &bytes, const Triple &triple,
                                    StringRef cpu, StringRef features, mlir::Location location,
                                    bool isOwnText) {
  auto report = [&](const SMDiagnostic &message, MCContext &) {
    mlir::InFlightDiagnostic diagnostic = message.getKind() == SourceMgr::DK_Error
                                              ? mlir::emitError(location)
                                              : mlir::emitWarning(location);
    diagnostic << "assembler: " << message.getMessage();
    if (message.getLineNo() > 0)
      diagnostic << ", in '" << message.getLineContents().trim() << "'";
  };
  SmallString<0> text;
  text.swap(bytes);
  bool isPlain = QuotedNames::mark(text), isCached = isPlain && isOwnText;
  if (isCached)
    InstCache::markRuns(text);
  raw_svector_ostream stream(bytes);
  return runAssembler(
      {{text.c_str(), text.size()}, triple, cpu, features, report, nullptr, isCached, !isPlain},
      stream);
}

StringSet<> lathe::getEnabledFeatures(const Triple &triple, StringRef cpu, StringRef features) {
  StringSet<> names;
  if (const Target *target = findAssembler(triple))
    for (const SubtargetFeatureKV &feature :
         own(target->createMCSubtargetInfo(triple, cpu, features))->getEnabledProcessorFeatures())
      names.insert(feature.Key);
  return names;
}

StringRef lathe::findUnknownFeature(const Triple &triple, StringRef features) {
  if (features.empty())
    return {};
  const Target *target = findAssembler(triple);
  if (!target)
    return features;
  auto subtarget = own(target->createMCSubtargetInfo(triple, /*CPU=*/"", /*Features=*/""));
  for (StringRef feature : split(features, ','))
    if (!feature.empty() && none_of(subtarget->getAllProcessorFeatures(), [&](const auto &known) {
          return feature.drop_front() == known.Key;
        }))
      return feature;
  return {};
}
