import TactusConfig
import TactusCore
import TactusHost

/// The contents of `tactus.txt`: the user's `key = value` lines, and a note above each that reports its result.
struct BootFile {
    enum Key: String, CaseIterable {
        case panel, dac, language
        case wifiCountry = "wifi_country"
        case wifiName = "wifi_name"
        case wifiPassword = "wifi_password"
        case wifiHidden = "wifi_hidden"
    }

    private struct Line {
        var text: String
        /// The comment to write above the line.
        var note: String?
        var key: Key?
        var value = ""
    }

    private static let notePrefix = "#> "
    /// The ASCII text that TextEdit replaces with each typographic character. A WPA passphrase is ASCII.
    private static let asciiEquivalents: [Character: String] = [
        "“": "\"", "”": "\"", "„": "\"", "‘": "'", "’": "'", "‚": "'", "—": "--", "…": "...", "\u{a0}": " ",
    ]

    private var lines: [Line] = []
    private let source: TextLines
    /// Whether a line is neither a comment nor a known setting. It could be a password with a misspelt key.
    private(set) var hasInvalidLines = false

    init(_ bytes: [UInt8]) throws(TactusError) {
        source = TextLines(bytes)
        guard source.lines.first?.hasPrefix("{\\rtf") != true else {
            throw TactusError(
                "it is rich text (RTF). In TextEdit, choose Format, Make Plain Text, and save it as tactus.txt")
        }
        guard !source.lines.contains(where: { $0.utf8.contains(0) }) else {
            throw TactusError("it is not plain text. Save it as text, in UTF-8")
        }
        var note: String?
        for text in source.lines {
            if text.hasPrefix(Self.notePrefix) {
                note = String(text.dropFirst(Self.notePrefix.count))
            } else {
                lines.append(parse(text, note: note.take()))
            }
        }
    }

    var isChanged: Bool { outputLines != source.lines }

    var bytes: [UInt8] {
        var edited = source
        edited.lines = outputLines
        return edited.bytes
    }

    /// The last non-empty value of `key`.
    subscript(key: Key) -> String? { lines.last { $0.key == key && !$0.value.isEmpty }?.value }

    /// Removes the values of `key`, so that they are applied only once, and sets its note.
    mutating func clear(_ key: Key, note: String?) {
        setNote(note, for: key)
        for index in lines.indices where lines[index].key == key {
            lines[index].text = "\(key.rawValue) ="
            lines[index].value = ""
        }
    }

    /// Puts `note` above the effective line of `key`, and removes the notes of its other lines.
    mutating func setNote(_ note: String?, for key: Key) {
        let lastIndex = lines.lastIndex { $0.key == key && !$0.value.isEmpty }
        for index in lines.indices where lines[index].key == key { lines[index].note = index == lastIndex ? note : nil }
    }

    private var outputLines: [String] {
        lines.flatMap { (line: Line) -> [String] in
            line.note.map { [Self.notePrefix + $0.printable, line.text] } ?? [line.text]
        }
    }

    private mutating func parse(_ text: String, note: String?) -> Line {
        let line = INIFile.parseLine(text)
        if case .blank = line { return Line(text: text) }
        guard case .assignment(let name, let rawValue) = line,
            let key = Key(rawValue: name.replacing("wi_fi", with: "wifi"))
        else {
            hasInvalidLines = true
            let keys = Key.allCases.map(\.rawValue).joined(separator: ", ")
            return Line(text: text, note: "Problem: the next line must be KEY = VALUE, with one of: \(keys).")
        }
        // `#` starts a comment, except in a network's name or password.
        var value = INIFile.parseLiteral(
            key == .wifiName || key == .wifiPassword ? rawValue : rawValue.prefix { $0 != "#" })
        if key == .wifiPassword { value = value.map { Self.asciiEquivalents[$0] ?? String($0) }.joined() }
        return Line(text: text, note: note, key: key, value: value)
    }
}
