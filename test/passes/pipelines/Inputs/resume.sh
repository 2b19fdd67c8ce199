# usage: resume.sh INPUT PREFIX LATHE-LLC-COMMAND...
# Stops after each pass in turn, and compares the assembly after resuming with that of one run.
set -eu
input=$1 prefix=$2
shift 2
"$@" "$input" --verify-each -o "$prefix.whole.s"
for pass in $("$@" "$input" --print-passes); do
  "$@" "$input" -stop-after="$pass" -o "$prefix.mlir"
  "$@" "$prefix.mlir" -start-after="$pass" -o "$prefix.resumed.s"
  diff "$prefix.whole.s" "$prefix.resumed.s" >&2 || { echo "differs after $pass" >&2; exit 1; }
  echo "same after $pass"
done
