import Synchronization
import TactusCore

/// A UI language. Each except English has a gettext catalogue, `Languages/CODE.po`.
package enum Language: String, CaseIterable, Sendable {
    case en, de, fr, es, ja, ar

    package static var all: [Language] { allCases }

    package var code: String { rawValue }

    /// The language's name in that language.
    package var nativeName: String {
        switch self {
        case .en: "English"
        case .de: "Deutsch"
        case .fr: "Français"
        case .es: "Español"
        case .ja: "日本語"
        case .ar: "العربية"
        }
    }

    package var isRightToLeft: Bool { self == .ar }

    /// The value for `Window.language`. It is nil for English, so that the locale selects the forms of Han characters.
    package var glyphForms: String? { self == .en ? nil : code }

    /// Parses a locale name such as `de_AT.UTF-8`. Returns nil if there is no translation for it.
    package init?(locale: String) { self.init(rawValue: locale.prefix(while: \.isLetter).lowercased()) }

    /// The language of the system's locale, or else English.
    package static var system: Language {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].compactMap(CurrentProcess.environment).first
        return locale.flatMap { Language(locale: $0.description) } ?? .en
    }
}

extension Language {
    private final class Storage: Sendable {
        let language = Mutex(Language.en)
    }

    @TaskLocal private static var storage = Storage()

    /// The language that `tr` translates into, on every thread. The root controller sets it.
    package static var current: Language {
        get { storage.language.withLock { $0 } }
        set { storage.language.withLock { $0 = newValue } }
    }

    /// Makes this the current language for `body` alone. No other thread sees it, or any change that `body` makes.
    package func withCurrent<Result>(in body: () throws -> Result) rethrows -> Result {
        try Self.$storage.withValue(Storage()) {
            Self.current = self
            return try body()
        }
    }

    /// The asynchronous form of `withCurrent(in:)`. Tasks that `body` starts inherit the language.
    @MainActor
    package func withCurrent<Result: Sendable>(in body: @MainActor () async throws -> Result) async rethrows -> Result {
        try await Self.$storage.withValue(Storage()) {
            Self.current = self
            return try await body()
        }
    }
}
