"""An aspect that builds what a target installs, and describes it in NAME.manifest.json."""

load("@rules_cc//cc:defs.bzl", "CcInfo")

_LibrariesInfo = provider(
    "A library of Lathe's and those that it depends on.",
    fields = {"archives": "A depset of files", "records": "A depset of structs, as in graph.py's Library"},
)

def _get_paths(files):
    return [file.path for file in files]

def _get_label(target):
    return "//%s:%s" % (target.label.package, target.label.name)

def _get_libraries(target, ctx):
    deps = [dep for dep in ctx.rule.attr.deps if _LibrariesInfo in dep]
    archives = []
    for linker_input in target[CcInfo].linking_context.linker_inputs.to_list():
        if linker_input.owner == target.label:
            archives += [library.pic_static_library for library in linker_input.libraries]
    record = struct(
        label = _get_label(target),
        archive = archives[0].path if archives else None,
        alwayslink = ctx.rule.attr.alwayslink,
        deps = tuple([_get_label(dep) for dep in deps]),
    )
    return _LibrariesInfo(
        archives = depset(archives, transitive = [dep[_LibrariesInfo].archives for dep in deps]),
        records = depset([record], transitive = [dep[_LibrariesInfo].records for dep in deps]),
    )

def _manifest(target, ctx):
    if target.label.workspace_name:
        return []
    contents = dict(programs = [], tables = [], headers = [], includable = [], libraries = [])
    providers, files = [], []
    if ctx.rule.kind == "cc_library":
        libraries = _get_libraries(target, ctx)
        includable = [
            file
            for file in target[CcInfo].compilation_context.headers.to_list()
            if not file.owner.workspace_name and file.extension != "pch"
        ]
        providers, files = [libraries], includable + libraries.archives.to_list()
        contents["headers"] = [file.short_path for file in ctx.rule.files.hdrs]
        contents["includable"] = [[file.short_path, file.path] for file in includable]
        contents["libraries"] = libraries.records.to_list()
    elif ctx.rule.kind == "cc_binary":
        files = target.files.to_list()
        contents["programs"] = _get_paths(files)
    elif ctx.rule.kind == "filegroup":
        contents["tables"] = [file.path for file in target.files.to_list() if file.extension == "td"]
    out = ctx.actions.declare_file(target.label.name + ".manifest.json")
    ctx.actions.write(out, json.encode(contents))
    return providers + [OutputGroupInfo(manifest = depset([out] + files))]

manifest = aspect(_manifest, attr_aspects = ["deps"])
