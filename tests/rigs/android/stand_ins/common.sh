# What the stand-ins for Android's commands share.
LOG=/data/misc/logcat
ART=/vendor/art/bin/dalvikvm
FRAMEWORK=/vendor/framework.jar
mkdir -p /data/misc

refuse() { echo "$*" >&2; exit 1; }
# A line is kept as its time, priority, tag and text.
log() { echo "$(date +%s) $*" >>$LOG; }
build_tool() {
  /lib64/ld-linux-x86-64.so.2 --library-path "$BUILD_TOOL_LIBRARIES" /vendor/tools/usr/bin/"$@"
}
# The value of attribute $3 of element $2 in the manifest of the installed package $1.
manifest() {
  sed -n "/E: $2 /,\$ s/.*android:$3([^)]*)=\"\{0,1\}\([^\" ]*\).*/\1/p" "/data/app/$1/manifest" |
    head -n 1
}
