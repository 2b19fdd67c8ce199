# usage: variants.sh FILE COMMAND...
# The command must print the same for the file, however an editor has saved it.
set -eu
file=$1
shift
"$@" < "$file" > expected
sed 's/$/\r/' "$file" | "$@" | cmp - expected
(printf '\357\273\277' && cat "$file") | "$@" | cmp - expected
printf %s "$(cat "$file")" | "$@" | cmp - expected

mkdir -p 'a папка'
path="a папка/\"文: #件'.${file##*.}"
(printf '\357\273\277' && printf %s "$(sed 's/$/\r/' "$file")") > "$path"
"$@" "$path" | cmp - expected
