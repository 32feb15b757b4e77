import TactusCore
import TactusText

/// The language of an exhibit's subdirectory. It need not be a language of the user interface.
package struct SpokenLanguage: Equatable, Codable, Sendable {
    private static let known: [(code: String, englishName: String, nativeName: String)] = [
        ("ar", "Arabic", "العربية"), ("bg", "Bulgarian", "Български"), ("ca", "Catalan", "Català"),
        ("cs", "Czech", "Čeština"), ("cy", "Welsh", "Cymraeg"), ("da", "Danish", "Dansk"), ("de", "German", "Deutsch"),
        ("el", "Greek", "Ελληνικά"), ("en", "English", "English"), ("es", "Spanish", "Español"),
        ("et", "Estonian", "Eesti"), ("eu", "Basque", "Euskara"), ("fa", "Persian", "فارسی"),
        ("fi", "Finnish", "Suomi"), ("fr", "French", "Français"), ("ga", "Irish", "Gaeilge"), ("he", "Hebrew", "עברית"),
        ("hi", "Hindi", "हिन्दी"), ("hr", "Croatian", "Hrvatski"), ("hu", "Hungarian", "Magyar"),
        ("id", "Indonesian", "Bahasa Indonesia"), ("is", "Icelandic", "Íslenska"), ("it", "Italian", "Italiano"),
        ("ja", "Japanese", "日本語"), ("ko", "Korean", "한국어"), ("lt", "Lithuanian", "Lietuvių"),
        ("lv", "Latvian", "Latviešu"), ("nl", "Dutch", "Nederlands"), ("no", "Norwegian", "Norsk"),
        ("pl", "Polish", "Polski"), ("pt", "Portuguese", "Português"), ("ro", "Romanian", "Română"),
        ("ru", "Russian", "Русский"), ("sk", "Slovak", "Slovenčina"), ("sl", "Slovenian", "Slovenščina"),
        ("sv", "Swedish", "Svenska"), ("th", "Thai", "ไทย"), ("tr", "Turkish", "Türkçe"),
        ("uk", "Ukrainian", "Українська"), ("vi", "Vietnamese", "Tiếng Việt"), ("zh", "Chinese", "中文"),
    ]

    /// The ISO 639-1 code, or nil for an unknown language.
    package let code: String?
    /// The name of the language in that language.
    package let name: String

    /// Whether the language is written from right to left.
    package var isRightToLeft: Bool { ["ar", "fa", "he"].contains(code) }

    /// Parses a code such as `de` or `pt-BR`, or an English or native name. Any other `directoryName` becomes the name.
    package init(directoryName: String) {
        let foldedName = directoryName.trimmed.folded
        let parts = foldedName.split { $0 == "-" || $0 == "_" }
        let match = Self.known.first {
            parts.count <= 2 && parts.first == $0.code[...]
                || [$0.englishName.folded, $0.nativeName.folded].contains(foldedName)
        }
        code = match?.code
        name = match.map { $0.nativeName + (parts.count == 2 ? " (\(parts[1].uppercased()))" : "") } ?? directoryName
    }
}
