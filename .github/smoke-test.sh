#!/bin/sh
# Installs the packages that were just built, and has each find a server's fault. On Windows it needs Git's shell.
set -eu

root=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
dist=$root/conformance-cli/target/dist
temporary=$(mktemp -d)
trap 'cd / && rm -rf "$temporary"' EXIT
mkdir "$temporary/my server"
cd "$temporary/my server"

cp "$root/acceptance/projects/node/server.js" .
tar -xzf "$dist"/*.tar.gz
echo '{}' >package.json
npm install --offline --ignore-scripts --cache "$temporary/cache" "$dist"/*.tgz

# The fault is meant, so it must not become an annotation of the job.
unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY
# With this, the JVM stops if it cannot use its archive of classes.
export MCP_CONFORMANCE_JAVA_OPTS=-Xshare:on

case $(uname) in
    MINGW* | MSYS*) name=mcp-conformance.cmd ;;
    *) name=mcp-conformance ;;
esac
for kit in mcp-conformance-*/bin/"$name" node_modules/.bin/"$name"; do
    "./$kit" demo --transport http --only id.zero
    status=0
    "./$kit" run --only id.string-of-digits -- node server.js >output.txt || status=$?
    cat output.txt
    [ "$status" = 1 ]
    grep -q 'FAIL id.string-of-digits' output.txt
done
