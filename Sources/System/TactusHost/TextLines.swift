import TactusCore
import TactusText

/// A text file as an editable list of lines. It is written back as UTF-8, with its original line endings.
package struct TextLines {
    package var lines: [String]
    private let lineEnding: String

    package init(_ bytes: [UInt8]) {
        lineEnding = bytes.contains(UInt8(ascii: "\r")) ? "\r\n" : "\n"
        lines = TextDecoder.standard.decodeFile(bytes).lines.map(String.init)
        while lines.last == "" { lines.removeLast() }
    }

    package var bytes: [UInt8] { lines.flatMap { ($0 + lineEnding).utf8 } }
}
