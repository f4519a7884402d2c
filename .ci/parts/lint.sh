# shellcheck shell=bash
# The Python is all tests, and is linted. The JavaScript is linted, and what ships is type-checked.
source .ci/setup/tools.sh
git ls-files -z '*.py' | xargs -0 ruff check --no-cache
git ls-files -z '*.js' '*.cjs' | xargs -0 biome lint --error-on-warnings
git ls-files -z '*.js' | xargs -0 tsc --noEmit --strict --allowJs --checkJs --target es2022 --module es2022 --moduleDetection force --lib es2022,dom
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources

conda_install linters cargo-deny=0.19.0 actionlint
step actionlint
step cargo deny --locked --all-features check licenses sources
