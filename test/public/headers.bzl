"""The headers of libraries, as files that a test can read."""

load("@rules_cc//cc:defs.bzl", "CcInfo")

def _source_headers(ctx):
    headers = depset(transitive = [dep[CcInfo].compilation_context.headers for dep in ctx.attr.deps])
    own = [file for file in headers.to_list() if file.is_source and not file.owner.workspace_root]
    return [DefaultInfo(files = depset(own))]

source_headers = rule(_source_headers, attrs = {"deps": attr.label_list(providers = [CcInfo])})
