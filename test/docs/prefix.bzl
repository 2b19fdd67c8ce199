"""Lays out built files as an installation does."""

def _prefix(ctx):
    links = []
    for target, place in ctx.attr.files.items():
        link = ctx.actions.declare_file(ctx.label.name + "/" + place)
        ctx.actions.symlink(output = link, target_file = target.files.to_list()[0])
        links.append(link)
    return [DefaultInfo(files = depset(links))]

prefix = rule(
    _prefix,
    doc = "A folder with the target's name. `files` maps each target to its path in there.",
    attrs = {"files": attr.label_keyed_string_dict(allow_files = True)},
)
