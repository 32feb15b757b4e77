import TactusLocalization
import TactusMedia
import TactusUIComponents

extension Exhibit {
    /// Returns the index of the edition in `language`, or else in English, or else 0.
    func findDefaultEdition(for language: Language) -> Int {
        [language.code, "en"].lazy.compactMap { code in editions.firstIndex { $0.language?.code == code } }.first ?? 0
    }
}

extension Exhibit.Item {
    /// Returns the item's own picture, or else the recording's cover.
    /// - Parameter whole: Whether the picture is scaled to fit, rather than cropped to a square.
    func getCoverSubject(whole: Bool) -> CoverSubject {
        picture.map { CoverSubject(picture: $0, whole: whole, name: track.displayTitle) } ?? CoverSubject(track)
    }
}

extension SpokenLanguage {
    /// The same language of the user interface, or nil if that is not translated into it.
    var interfaceLanguage: Language? { code.flatMap { Language(rawValue: $0) } }
}
