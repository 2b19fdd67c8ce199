"""Platforms and C toolchains for Arm Linux, for a workspace that has none of its own."""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@rules_cc//cc:defs.bzl", "cc_toolchain")

# Bazel wants a path for each, though GCC has no llvm-cov.
_TOOLS = ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]

def cross_gcc(name, triple, copts = []):
    """Declares the platform NAME, and NAME_toolchain over Debian's package gcc-TRIPLE.

    Args:
      name: A CPU of @platforms.
      triple: Debian's name for the target.
      copts: Flags for every compilation.
    """
    constraints = ["@platforms//cpu:" + name, "@platforms//os:linux"]
    native.platform(name = name, constraint_values = constraints)
    cc_toolchain_config(
        name = name + "_config",
        abi_libc_version = "glibc",
        abi_version = "gcc",
        compile_flags = ["-Wall"] + copts,
        compiler = "gcc",
        cpu = name,
        cxx_builtin_include_directories = ["/usr/lib/gcc-cross/" + triple, "/usr/%s/include" % triple, "/usr/include"],
        dbg_compile_flags = ["-g"],
        host_system_name = "local",
        link_libs = ["-lm"],
        opt_compile_flags = ["-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"],
        opt_link_flags = ["-Wl,--gc-sections"],
        target_libc = "glibc",
        target_system_name = triple,
        tool_paths = {tool: "/usr/bin/%s-%s" % (triple, tool) for tool in _TOOLS},
        toolchain_identifier = triple,
    )
    no_files = name + "_files"
    native.filegroup(name = no_files)
    cc_toolchain(
        name = name + "_cc",
        toolchain_config = name + "_config",
        **{kind + "_files": no_files for kind in ["all", "compiler", "dwp", "linker", "objcopy", "strip"]}
    )
    native.toolchain(
        name = name + "_toolchain",
        exec_compatible_with = ["@platforms//os:linux"],
        target_compatible_with = constraints,
        toolchain = name + "_cc",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    )
