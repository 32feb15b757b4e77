import TactusCore

/// The names that select an XKB layout. An empty one stands for the default, which for the layout is `us`.
package struct KeymapNames: Equatable, Sendable {
    /// The file in which Debian, `raspi-config` and Raspberry Pi Imager store the system's layout.
    package static let systemFile: Path = "/etc/default/keyboard"

    let model: String
    let layout: String
    let variant: String
    let options: String

    /// Parses `text`, which has shell assignments such as `XKBLAYOUT="de"`. The last one of a variable counts.
    package init(parsing text: String) {
        let lines = text.split(whereSeparator: \.isNewline).map { String($0).trimmed }
        func getValue(_ variable: String) -> String {
            let assignment = lines.last { $0.hasPrefix(variable + "=") } ?? ""
            return assignment.dropFirst(variable.count + 1).prefix { !$0.isWhitespace }.filter { !"\"'".contains($0) }
        }
        model = getValue("XKBMODEL")
        layout = getValue("XKBLAYOUT")
        variant = getValue("XKBVARIANT")
        options = getValue("XKBOPTIONS")
    }
}
