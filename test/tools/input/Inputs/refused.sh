# usage: refused.sh COMMAND...
# Runs it with `-o out`, and prints its messages. It must give one error and exit status 1, and
# leave `out` as it was.
echo old > out
"$@" -o out > messages 2>&1
status=$?
cat messages
test $status = 1 && test "$(grep -ac 'error: ' messages)" = 1 && test "$(cat out)" = old
