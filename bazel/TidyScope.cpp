// A plugin for clang-tidy that keeps its checks out of system headers, which LLVM's are.
//
// clang-tidy reports nothing there, but several checks walk them all the same, and so load the
// whole of a precompiled header. That takes longer than everything else together.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

struct ScopeSetter : ASTConsumer {
  void HandleTranslationUnit(ASTContext &context) override {
    std::vector<Decl *> own;
    for (Decl *decl : context.getTranslationUnitDecl()->noload_decls()) {
      SourceLocation location = decl->getLocation();
      if (location.isValid() && !context.getSourceManager().isInSystemHeader(location))
        own.push_back(decl);
    }
    context.setTraversalScope(own);
  }
};

struct ScopeAction : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<ScopeSetter>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static FrontendPluginRegistry::Add<ScopeAction> registration("tidy-scope", "Skips system headers");
