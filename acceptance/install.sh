#!/bin/sh
# Installs the Node.js and Python servers that `mvn verify -Preal-servers` runs the kit on.
set -eu

fixtures=$(CDPATH='' cd -- "$(dirname -- "$0")/../fixtures" && pwd)

require() {
    command -v "$1" >/dev/null 2>&1 || {
        echo "install.sh: $1 is not on the PATH; $2" >&2
        exit 1
    }
}

# Each stamp is written last and records what was asked for, so a broken or outdated install is made again.
install_node_servers() {
    stamp=$fixtures/node/node_modules/.installed
    wanted=$(cat "$fixtures/node/package.json" "$fixtures/node/package-lock.json" | cksum)
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    require npm "it comes with Node.js."
    (cd "$fixtures/node" && npm ci --ignore-scripts --no-audit --no-fund)
    echo "$wanted" >"$stamp"
}

install_python_sdk() {
    prefix=$fixtures/python/target/env
    stamp=$prefix/.installed
    set -- python=3.12.15 mcp=1.28.1
    # The prefix is in the stamp because an environment does not survive a move.
    wanted="$prefix $*"
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    require micromamba "it installs the Python SDK from conda-forge."
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
    echo "$wanted" >"$stamp"
}

require node "the TypeScript servers need Node.js 20 or later."
install_node_servers
install_python_sdk
