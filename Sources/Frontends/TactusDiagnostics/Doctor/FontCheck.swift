import TactusCore

/// The doctor's check that fontconfig has Inter, and a font for each of the main scripts.
enum FontCheck {
    private static let scripts = [("ru", "Cyrillic"), ("ja", "Japanese"), ("ar", "Arabic"), ("he", "Hebrew")]
    private static let install = "Run 'sudo apt install fonts-inter fonts-noto-core fonts-noto-cjk'."

    static func run() -> Check {
        guard let listing = try? ChildProcess.run("fc-list", ["--format", "%{family}|%{lang}\\n"]), listing.succeeded
        else {
            return .warn(
                "fonts", "fc-list did not run, so the fonts are unknown", fix: "Run 'sudo apt install fontconfig'.")
        }
        return evaluate(listing.text)
    }

    /// Checks `listing`, the output of `fc-list`: one `FAMILIES|LANGUAGES` line for each font.
    static func evaluate(_ listing: String) -> Check {
        let words = Set(listing.utf8.split { "|,\n".utf8.contains($0) }.map { String(decoding: $0, as: UTF8.self) })
        guard !words.isEmpty else {
            return .fail("fonts", "no font is installed, so text shows as boxes", fix: install)
        }
        let missing = (words.contains("Inter") ? [] : ["Inter"]) + scripts.filter { !words.contains($0.0) }.map(\.1)
        guard missing.isEmpty else {
            return .warn("fonts", "missing: " + missing.joined(separator: ", "), fix: install)
        }
        return .ok("fonts", "Inter, with " + scripts.map(\.1).joined(separator: ", "))
    }
}
