#!/bin/sh
last=$(od -An -tf4 -j1020 "$1" | tr -d ' ')
echo "The last float is $last"
[ "$last" = 765 ]
