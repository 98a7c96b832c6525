#!/bin/sh
# The steps of action.yml. They change neither JAVA_HOME nor PATH, for the job or for its server.
set -eu

root=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
folder=$RUNNER_TEMP/mcp-conformance

fail() {
    echo "::error title=mcp-conformance::$1"
    exit 2
}

# Prints the home of a JDK 17 or later: one of the runner's image, or else the job's own.
find_jdk() {
    on_path=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
    for jdk in "${JAVA_HOME_21_X64:-}" "${JAVA_HOME_21_arm64:-}" "${JAVA_HOME_17_X64:-}" "${JAVA_HOME_17_arm64:-}" \
        "${JAVA_HOME:-}" "$on_path"; do
        major=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$jdk/release" 2>/dev/null || true)
        if [ "${major:-0}" -ge 17 ] && [ -x "$jdk/bin/javac" ]; then
            echo "$jdk"
            return
        fi
    done
    return 1
}

require_jdk() {
    jdk=$(find_jdk) || fail "No JDK 17 or later was found. Add a step with actions/setup-java before this one."
}

# The key follows the sources, since a branch or a tag can move.
describe() {
    sources=$(cd "$root" && find pom.xml conformance-*/pom.xml conformance-*/src/main fixtures/reference/pom.xml \
        fixtures/reference/src/main -type f -exec cksum {} + | LC_ALL=C sort | cksum | tr ' ' -)
    printf 'folder=%s\nkey=mcp-conformance-%s\n' "$folder" "$sources" >>"$GITHUB_OUTPUT"
}

build() {
    [ ! -f "$folder/mcp-conformance.jar" ] || return 0
    require_jdk
    JAVA_HOME=$jdk "$root/mcp-conformance" --version
    mkdir -p "$folder"
    cp "$root/conformance-cli/target/mcp-conformance.jar" "$folder/"
}

run() {
    require_jdk
    # The inputs are the workflow author's own shell words. In YAML they may span lines, with or without backslashes.
    eval "set -- $(printf '%s\n' "${MCP_CONFORMANCE_OPTIONS:-}" "${MCP_CONFORMANCE_COMMAND:+-- $MCP_CONFORMANCE_COMMAND}" |
        sed 's/\\$//' | tr '\n' ' ')"
    exec "$jdk/bin/java" -Xmx256m -jar "$folder/mcp-conformance.jar" run "$@"
}

case ${1:-} in
    describe | build | run) "$1" ;;
    *) fail "Usage: step.sh describe|build|run" ;;
esac
