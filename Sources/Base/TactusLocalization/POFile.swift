import TactusCore

/// A parsed gettext catalogue or template, in UTF-8.
///
/// The C library's gettext is not used because it takes its language from the locale and the environment. The device
/// has no locales, and a multithreaded program cannot safely change its environment.
package struct POFile {
    package struct Entry: Equatable, Sendable {
        package var context: String?
        package var sourceText = ""
        package var plural: String?
        /// The translation of each plural form.
        package var translations: [String] = []
        /// Whether the entry is marked as unreviewed, and so is not used.
        package var isFuzzy = false

        package var isTranslated: Bool { !isFuzzy && !translations.isEmpty && !translations.contains("") }
    }

    package private(set) var entries: [Entry] = []
    /// The rule in the `Plural-Forms` header, or nil if it is missing or invalid.
    package private(set) var pluralRule: PluralRule?

    package init(at file: Path) throws { try self.init(Files.read(file, limit: 4 << 20)) }

    package init(_ bytes: [UInt8]) throws(TactusError) {
        var (field, isFuzzy): (WritableKeyPath<Entry, String>?, Bool) = (nil, false)
        for (index, line) in bytes.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).enumerated() {
            let start = line.prefix { $0 != UInt8(ascii: "\"") }
            let keyword = String(decoding: start, as: UTF8.self).trimmed.trimmingPrefix("\u{FEFF}")
            if keyword.hasPrefix("#") || keyword.isEmpty && start.count == line.count {
                if keyword.hasPrefix("#,") || keyword.isEmpty { isFuzzy = keyword.contains("fuzzy") }
                continue
            }
            if keyword == "msgctxt" || keyword == "msgid" && field != \Entry.contextText {
                entries.append(Entry(isFuzzy: isFuzzy))
                isFuzzy = false
            }
            let parseError = TactusError("line \(index + 1) is not part of a gettext catalogue")
            guard let last = entries.indices.last, let text = Self.unquoted(line[start.endIndex...]) else {
                throw parseError
            }
            switch keyword {
            case "": break
            case "msgctxt": field = \.contextText
            case "msgid": field = \.sourceText
            case "msgid_plural": field = \.pluralText
            case "msgstr", "msgstr[\(entries[last].translations.count)]":
                field = \.translations[entries[last].translations.count]
                entries[last].translations.append("")
            default: throw parseError
            }
            if let field { entries[last][keyPath: field] += text }
        }
        guard entries.first?.sourceText == "", let header = entries.removeFirst().translations.first else { return }
        pluralRule = header.firstRange(of: "plural=").flatMap {
            PluralRule(String(header[$0.upperBound...].prefix { $0 != ";" && $0 != "\n" }))
        }
    }

    private static func unquoted(_ literal: ArraySlice<UInt8>) -> String? {
        var rest = literal.dropFirst()
        var text = [UInt8]()
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "\"") { return String(validating: text, as: UTF8.self) }
            guard byte == UInt8(ascii: "\\"), let escaped = rest.popFirst() else {
                text.append(byte)
                continue
            }
            text.append(escaped == UInt8(ascii: "n") ? 0x0A : escaped == UInt8(ascii: "t") ? 0x09 : escaped)
        }
        return nil
    }
}

extension POFile.Entry {
    fileprivate var contextText: String {
        get { context ?? "" }
        set { context = newValue }
    }

    fileprivate var pluralText: String {
        get { plural ?? "" }
        set { plural = newValue }
    }
}
