# shellcheck shell=bash
# Python and Node with the packages pinned in .ci/tools, under target/. To run one ignored test by
# hand, source this file from the repository's root first.
outside=$PWD/target/outside
mkdir -p "$outside"

# Installs packages of conda-forge in a folder of this name, once, and puts their programs on the path.
conda_install() {
    local folder=$outside/$1
    shift
    if [[ ! -f $folder/packages || $(<"$folder/packages") != "$*" ]]; then
        rm -rf "$folder"
        micromamba create -q -y -p "$folder" -c conda-forge "$@"
        echo "$*" >"$folder/packages"
    fi
    export PATH=$folder/bin:$PATH
}

if ! node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(+(major * 100 + minor < 2219))' 2>/dev/null; then
    # The MCP inspector and OpenAI's package need 22.19 or later.
    conda_install node nodejs=22
fi

if ! cmp -s .ci/tools/requirements.txt "$outside/requirements.txt"; then
    python3 -m venv "$outside/python"
    "$outside/python/bin/pip" install -q --disable-pip-version-check -r .ci/tools/requirements.txt
    cp .ci/tools/requirements.txt "$outside/"
fi

if ! cmp -s .ci/tools/package.json "$outside/package.json.installed"; then
    cp .ci/tools/package.json "$outside/"
    npm install --prefix "$outside" --no-audit --no-fund --no-package-lock --loglevel=error
    cp .ci/tools/package.json "$outside/package.json.installed"
fi

export PATH=$outside/python/bin:$outside/node_modules/.bin:$PATH
export NODE_PATH=$outside/node_modules
