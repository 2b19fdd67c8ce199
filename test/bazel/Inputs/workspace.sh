#!/bin/sh
# usage: workspace.sh FOLDER
# Lays out the rules, examples/bazel with the package `cases`, and the tools on PATH as an
# installation. FOLDER/in-example runs Bazel there, with no cache.
set -eu
inputs=$(dirname "$0")
root=$inputs/../../..
example=$1/examples/bazel

rm -rf "$1"
mkdir -p "$1/examples" "$1/prefix/bin"
touch "$1/WORKSPACE"
cp -RL "$root/bazel" "$1"
cp -RL "$root/examples/bazel" "$1/examples"
cp -RL "$inputs/cases" "$example"
mv "$example/cases/BUILD.cases.bazel" "$example/cases/BUILD.bazel"
for tool in lathe-llc lathe-opt lathe-sim; do
  ln -s "$(command -v $tool)" "$1/prefix/bin"
done

cat >"$1/in-example" <<END
#!/bin/sh
cd '$example'
PATH=/usr/bin:/bin LATHE_PREFIX='$1/prefix' exec bazel --nohome_rc --max_idle_secs=60 \\
  --output_user_root='$1/output' "\$@" 2>&1
END
chmod +x "$1/in-example"
