import Synchronization
import TactusCore

/// The translations of one language, indexed by key.
package struct Translations: Sendable {

    private var forms: [String: [String]] = [:]
    private var pluralRule: PluralRule?

    init() {}

    package init(_ file: POFile) {
        pluralRule = file.pluralRule
        for entry in file.entries where entry.isTranslated { forms[entry.sourceText] = entry.translations }
    }

    package func translation(of text: String) -> String? { forms[text]?.first }

    package func translation(of singular: String, count: Int) -> String? {
        guard let forms = forms[singular], let index = pluralRule?.form(for: count) else { return nil }
        return forms.indices.contains(index) ? forms[index] : nil
    }

}

extension Language {
    /// The directory of the `.po` files: the installed package's, or else that of the source checkout.
    package static let directory: Path = {
        let installed = CurrentProcess.executable.parent.parent / "share/tactus/languages"
        let checkout = (0..<4).reduce(Path(#filePath)) { path, _ in path.parent }
        return Files.exists(installed) ? installed : checkout / "Languages"
    }()

    private static let loaded = Mutex<[Language: Translations]>([:])

    package var catalogueFile: Path { Self.directory / Path(code + ".po") }

    /// The translations, which are loaded on first use. Nil for English.
    var translations: Translations? {
        guard self != .en else { return nil }
        return Self.loaded.withLock { loaded in
            if let known = loaded[self] { return known }
            do { loaded[self] = Translations(try POFile(at: catalogueFile)) } catch {
                Log.warning("the screens stay in English, since \(catalogueFile) cannot be used: \(error)")
                loaded[self] = Translations()
            }
            return loaded[self]
        }
    }
}
