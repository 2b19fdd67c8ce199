"""A precompiled header (clang only), built with the flags that cc_library uses."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

def _precompiled_header(ctx):
    toolchain = ctx.attr._cc_toolchain[cc_common.CcToolchainInfo]
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain, requested_features = ctx.features)
    context = cc_common.merge_cc_infos(cc_infos = [d[CcInfo] for d in ctx.attr.deps]).compilation_context
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
        system_include_directories = context.system_includes,
        include_directories = context.includes,
        quote_include_directories = context.quote_includes,
        use_pic = True,
    )
    action = dict(feature_configuration = features, action_name = "c++-compile")
    ctx.actions.run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = cc_common.get_memory_inefficient_command_line(variables = variables, **action) + [
            "-fpch-instantiate-templates",
            "-Xclang",
            "-fno-pch-timestamp",
            "-xc++-header",
            ctx.file.src.path,
            "-o",
            ctx.outputs.out.path,
        ],
        # Keeps the sandbox's own path, which differs for every action, out of the result.
        env = {"PWD": "/proc/self/cwd"},
        inputs = depset([ctx.file.src] + ctx.files.hdrs, transitive = [context.headers, toolchain.all_files]),
        outputs = [ctx.outputs.out],
        mnemonic = "PrecompileHeader",
    )
    own = CcInfo(compilation_context = cc_common.create_compilation_context(
        headers = depset([ctx.file.src, ctx.outputs.out] + ctx.files.hdrs),
    ))
    return [cc_common.merge_cc_infos(cc_infos = [own, CcInfo(compilation_context = context)])]

precompiled_header = rule(
    _precompiled_header,
    attrs = {
        "src": attr.label(allow_single_file = [".h"]),
        "hdrs": attr.label_list(allow_files = [".h"]),
        "out": attr.output(),
        "deps": attr.label_list(providers = [CcInfo]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
)
