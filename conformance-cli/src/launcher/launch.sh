# shellcheck shell=sh disable=SC2154
# Replaces the shell with the kit, so that signals, stdin and the exit status need no passing on.
# The script that sources this sets these, and has the user's arguments in "$@":
#   mcpc_launcher    this folder
#   mcpc_java        the java command
#   mcpc_classpath   the class path
#   mcpc_archive     the archive of classes, or nothing for the runtime's own
#   mcpc_main        the argument that names the main class
# The names have a prefix because setting a variable that the user exported would change it for the server.

mcpc_audit=
if [ "${1:-}" = audit ]; then
    mcpc_audit=$mcpc_launcher/audit.args
fi

set -- -cp "$mcpc_classpath" "$mcpc_main" "$@"

# In an ASCII locale Java loses the non-ASCII characters of arguments and variables. The server gets the user's locale back.
if [ "$(PATH=$PATH:/usr/bin:/bin locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then
    set -- "-Dmcp-conformance.users-locale=${LC_ALL:-}" "$@"
    export LC_ALL=C.UTF-8
fi

# shellcheck disable=SC2086 # The user's variable holds several options.
exec "$mcpc_java" "@$mcpc_launcher/jvm.args" ${mcpc_audit:+"@$mcpc_audit"} \
    ${mcpc_archive:+"-XX:SharedArchiveFile=$mcpc_archive"} ${MCP_CONFORMANCE_JAVA_OPTS:-} "$@"
