import TactusCore
import TactusLocalization
import TactusMedia
import TactusPreviews
import TestSupport

/// A checker for on-screen text that is truncated, lacks glyphs, or is not translated.
///
/// It recognises user data by the string literals in the previews' sources, where all fictional titles and names are.
package struct ScreenTextChecker {
    /// Units, formats and the names of keys, products and hosts, which are the same in every language.
    private static let untranslated =
        "Tactus FLAC ALAC SBC dB Hz kHz MB GB ABC abc auto ssh Touch Display raspberrypi major"
    /// The id prefixes of views that show typed text, or the names of places and languages.
    private static let verbatimViews = ["pairing.code", "field", "zone.", "wifi.country", "language."]

    private let userDataTexts: [String]
    private let wordsOfJapaneseScreens: Set<Substring>

    package init() throws {
        let directory = Fixtures.checkout / "Sources/Frontends/TactusPreviews"
        let sources = try Files.list(directory).map { try Files.read(directory / $0, limit: 1 << 20) }
        let literals = sources.flatMap { source in
            source.split(separator: UInt8(ascii: "\n")).flatMap { line in
                line.split(separator: UInt8(ascii: "\""), omittingEmptySubsequences: false).enumerated()
                    .filter { $0.offset % 2 == 1 }.map { String(decoding: $0.element, as: UTF8.self) }
            }
        }
        let japanese = try POFile(at: Language.ja.catalogueFile)
        let translations = Translations(japanese)
        // View ids and preview names have no capitals, spaces or slashes, and are excluded.
        userDataTexts = literals.filter { $0.contains { $0.isUppercase || " /@".contains($0) } && $0.count > 2 }
            .filter { translations.translation(of: $0) == nil }
        let allowed = userDataTexts + japanese.entries.flatMap(\.translations) + Language.all.map(\.nativeName)
        wordsOfJapaneseScreens = Set((allowed + [Self.untranslated]).flatMap(Self.latinWords))
    }

    @MainActor
    package func findDefects(on fixture: ScreenFixture) -> [String] {
        fixture.window.describeTexts().flatMap { text in
            // Japanese text has no Latin letters, so any Latin word was not marked for translation.
            let isEnglish =
                Language.current == .ja && !Self.verbatimViews.contains(where: text.id.hasPrefix)
                && !Self.latinWords(in: text.text).allSatisfy(wordsOfJapaneseScreens.contains)
            let isCutOff = text.isCutOff && !isUserData(text.text)
            return [(isCutOff, "is cut off"), (text.lacksGlyphs, "lacks glyphs"), (isEnglish, "is not translated")]
                .filter(\.0).map { "“\(text.text)” in \(text.id) \($0.1)" }
        }
    }

    private func isUserData(_ text: String) -> Bool {
        // "Various artists" replaces an artist's name, and may be truncated like one.
        text == LibraryItem.variousArtistsMessage.localized
            || userDataTexts.contains { text.contains($0) || $0.contains(text.trimmingPrefix("…")) }
    }

    private static func latinWords(in text: String) -> [Substring] {
        text.split { !($0.isASCII && $0.isLetter) }.filter { $0.count > 1 }
    }
}
