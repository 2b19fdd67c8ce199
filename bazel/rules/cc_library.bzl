"""lathe_cc_library."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":compile.bzl", "COMPILE_ATTRS", "IR_EXTENSIONS", "compile_kernel")

_TRIPLES = {
    str(Label("@platforms//cpu:aarch64")): "aarch64-linux-gnu",
    str(Label("@platforms//cpu:armv7")): "armv7a-linux-gnueabihf",
}

# One object serves programs and shared libraries, and the linker can drop what is not called.
_OPTIONS = {"data-sections": "true", "function-sections": "true", "relocation-model": "pic"}

def _objects(ctx):
    is_64_bit = ctx.attr.triple.startswith(("aarch64", "arm64"))
    target = struct(
        triple = ctx.attr.triple,
        cpu = ctx.attr.cpu,
        features = ["+neon"],
        clang_flags = ["-fPIC"] + ([] if is_64_bit or ctx.attr.cpu else ["-mfpu=neon"]),
        options = _OPTIONS,
    )
    objects = []
    for index, src in enumerate(ctx.files.srcs):
        # The index tells apart files of one name from different folders.
        objects.append(ctx.actions.declare_file("_objs/%s/%d/%s.o" % (ctx.label.name, index, src.basename)))
        compile_kernel(ctx, src, objects[-1], target)
    return [DefaultInfo(files = depset(objects))]

_lathe_objects = rule(
    _objects,
    attrs = dict(
        COMPILE_ATTRS,
        srcs = attr.label_list(allow_files = IR_EXTENSIONS + [".c"], allow_empty = False),
        cpu = attr.string(),
        triple = attr.string(),
    ),
)

def lathe_cc_library(name, srcs, hdrs = [], deps = [], triple = None, target_compatible_with = [], **kwargs):
    """A cc_library for Arm whose sources Lathe compiles.

    Args:
      name: The target's name.
      srcs: MLIR, LLVM IR or C.
      hdrs: Headers, for srcs and for the library's users.
      deps: C libraries that srcs include or call.
      triple: By default Linux on the target platform's CPU, which must then be aarch64 or armv7.
      target_compatible_with: As in any rule.
      **kwargs: The attributes that docs/bazel.md lists, and cc_library's that concern linking.
    """
    if not triple:
        triple = select(dict(_TRIPLES, **{"//conditions:default": ""}))
        needs = {cpu: [] for cpu in _TRIPLES}
        needs["//conditions:default"] = [Label("//bazel/rules:needs_aarch64_or_armv7")]
        target_compatible_with = target_compatible_with + select(needs)
    shared = dict(hdrs = hdrs, deps = deps, target_compatible_with = target_compatible_with)
    shared.update({key: kwargs.pop(key) for key in ["tags", "testonly"] if key in kwargs})
    settings = {key: kwargs.pop(key) for key in COMPILE_ATTRS.keys() + ["cpu"] if key in kwargs}
    objects = name + "_objects"
    _lathe_objects(name = objects, srcs = srcs, triple = triple, visibility = ["//visibility:private"], **dict(shared, **settings))
    cc_library(name = name, srcs = [objects], **dict(shared, **kwargs))
