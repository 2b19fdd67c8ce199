# usage: outputs.sh INPUT COMMAND...
# Gives the command each kind of output, and prints the messages. Stops at the first surprise.
set -eu
input=$(realpath "$1")
shift
rm -rf outputs && mkdir outputs && cd outputs
cp "$input" "in.${input##*.}"
set -- "$@" in.*
refused() { "$@" 2>&1 && exit 1 || test $? = 1; }

"$@" -o expected
"$@" -o - | cmp - expected
"$@" -o /dev/null
test -c /dev/null

refused "$@" -o missing/out
mkdir folder
refused "$@" -o folder
refused "$@" -o /dev/full
refused sh -c '"$@" -o - > /dev/full' sh "$@"
ln -s circle circle
refused "$@" -o circle

# The write fails midway. Messages go through a pipe, which has no such limit.
echo old > real
ln -s ../real folder/link
for path in real folder/link new; do
  refused prlimit --fsize=16 "$@" -o $path | grep .
  test "$(cat real)" = old
done
test ! -e new

chmod 640 real
"$@" -o folder/link
test -L folder/link
cmp real expected
test "$(stat -c %a real)" = 640
ln -s later dangling
"$@" -o dangling
cmp later expected

mkfifo pipe
cat pipe > piped &
"$@" -o pipe
wait
test -p pipe
cmp piped expected
(echo first && "$@" -o /dev/stdout) > appended
(echo first && cat expected) | cmp - appended

mkdir '100% а б'
for path in '100% а б/"出:力".s' "$(printf '%0255d' 0)" in.*; do
  "$@" -o "$path"
  cmp "$path" expected
done
test -z "$(find . -name '*.tmp')"
