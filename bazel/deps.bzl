"""External repositories. A dependent workspace calls lathe_dependencies() too."""

load("//bazel/rules:tools.bzl", "lathe_tools")
load(":llvm.bzl", "system_llvm")

def _debian_rules_cc(ctx):
    for entry in ["defs.bzl", "private/rules_impl/native.bzl"]:
        ctx.symlink("/usr/share/bazel/rules/cc/cc/" + entry, "cc/" + entry)
    ctx.file("cc/BUILD", "")

    # Debian's rules_cc is newer than Debian's Bazel, which cannot load these two unused rules.
    for unused in ["cc_flags_supplier", "compiler_flag"]:
        ctx.file("cc/private/rules_impl/%s.bzl" % unused, "def %s(**_):\n    pass\n" % unused)
    ctx.file("cc/private/rules_impl/BUILD", "")

debian_rules_cc = repository_rule(_debian_rules_cc)

def _inert_rules(ctx):
    ctx.file(ctx.attr.package + "/BUILD", "")
    ctx.file(ctx.attr.package + "/defs.bzl", "".join(["def %s(**_):\n    pass\n" % r for r in ctx.attr.rules]))

# Bazel loads the Java or Python rules while it looks for toolchains, though no target uses them.
inert_rules = repository_rule(_inert_rules, attrs = {"package": attr.string(), "rules": attr.string_list()})

def _no_coverage_tools(ctx):
    ctx.file("BUILD", "".join([
        'filegroup(name = "%s", visibility = ["//visibility:public"])\n' % name
        for name in ["coverage_report_generator", "lcov_merger"]
    ]))

# Every test depends on these, even outside `bazel coverage`.
no_coverage_tools = repository_rule(_no_coverage_tools)

def _maybe(repository, name, **kwargs):
    if not native.existing_rule(name):
        repository(name = name, **kwargs)

def lathe_dependencies():
    _maybe(system_llvm, "llvm")
    _maybe(lathe_tools, "lathe_tools")

def offline_rules():
    """Stands in for what Bazel 4 to 7 would download. Repositories declared earlier are kept."""
    _maybe(debian_rules_cc, "rules_cc")
    _maybe(native.local_repository, "bazel_skylib", path = "/usr/share/bazel/tools/skylib")
    _maybe(inert_rules, "rules_java", package = "java", rules = ["java_binary", "java_import", "java_runtime", "java_toolchain"])
    _maybe(inert_rules, "rules_python", package = "python", rules = ["py_binary", "py_test"])
    _maybe(no_coverage_tools, "remote_coverage_tools")
