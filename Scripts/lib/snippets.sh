# shellcheck shell=bash
# The Swift code that the manual shows.

# shellcheck source=common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Prints a Swift file with a function for each `swift` block in docs/, except the package manifest.
print_snippets() {
    printf 'import %s\n' TactusImages TactusKiosk
    awk '
        /^```swift$/ { is_inside = 1; body = ""; next }
        is_inside && /^```$/ {
            is_inside = 0
            if (body !~ /swift-tools-version/) printf "\n@MainActor func runSnippet%d() throws {\n%s}\n", ++snippet_count, body
        }
        is_inside && !/^import / { body = body "    " $0 "\n" }' "$checkout"/docs/*.md
}

# Prints the package manifest that docs/toolkit.md shows.
print_manifest() {
    sed -n '/^\/\/ swift-tools-version/,/^```$/p' "$checkout/docs/toolkit.md" | sed '$d'
}

# Copies the sources of each example into OUTPUT_DIRECTORY. The snippets join Dimmer, whose view one of them uses.
export_programs() {
    mkdir -p "$1"
    cp -r "$checkout"/Examples/*/Sources/* "$1"
    print_snippets >"$1/Dimmer/Snippets.swift"
}
