#!/bin/sh
# Installs what `mvn verify -Preal-servers` needs: Node.js and Python servers, Gradle, actionlint and Chromium.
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

# Takes a folder under fixtures, and then micromamba's arguments.
install_from_conda_forge() {
    prefix=$fixtures/$1/target/env
    shift
    stamp=$prefix/.installed
    # The prefix is in the stamp because an environment does not survive a move.
    wanted="$prefix $*"
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    require micromamba "it installs $* from conda-forge."
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
    echo "$wanted" >"$stamp"
}

install_chromium() {
    if command -v chromium >/dev/null 2>&1 && command -v chromedriver >/dev/null 2>&1; then
        return 0
    fi
    if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null 2>&1; then
        echo "install.sh: put chromium and chromedriver on the PATH; they test the HTML report." >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        chromium chromium-driver fonts-dejavu-core
}

require node "the TypeScript servers need Node.js 20 or later."
install_node_servers
install_from_conda_forge python python=3.12.15 mcp=1.28.1
# Without its dependencies, Gradle runs on the JDK that Maven uses.
install_from_conda_forge tools --no-deps gradle=9.3.1 actionlint=1.7.12
install_chromium
