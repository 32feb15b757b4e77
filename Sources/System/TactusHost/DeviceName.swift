import TactusCore
import TactusText

extension Character {
    package var isASCIILetterOrDigit: Bool { isASCII && (isLetter || isNumber) }
}

/// The device's display name, and the host name derived from it.
package struct DeviceName: Equatable, Sendable {
    package static let maxLength = 40
    static let hostFile: Path = "/etc/hostname"
    /// The file in which systemd stores the pretty host name.
    static let infoFile: Path = "/etc/machine-info"
    static let infoKey = "PRETTY_HOSTNAME="

    /// The display name, such as "Küche".
    package let text: String
    /// The host name, such as `kuche`, or `tactus` if `text` has no Latin letter or digit.
    package let hostName: String

    package init(_ input: String) throws(TactusError) {
        text = input.trimmed
        guard (1...Self.maxLength).contains(text.count), text.utf8.count < 256, text == text.printable else {
            throw .usage("a name needs 1 to \(Self.maxLength) characters, on one line")
        }
        let words = text.folded.filter { $0 != "'" }.split { !$0.isASCIILetterOrDigit }
        let host = words.joined(separator: "-").prefix(63).split(separator: "-").joined(separator: "-")
        hostName = host.isEmpty || host == "localhost" ? "tactus" : host
    }

    private init(text: String, hostName: String) {
        self.text = text
        self.hostName = hostName
    }

    package static var current: DeviceName { current(on: .local) }

    package static func current(on machine: Machine) -> DeviceName {
        let host = Files.text(machine.resolve(hostFile))?.lines.first { !$0.hasPrefix("#") }?.printable ?? "localhost"
        let line = Files.text(machine.resolve(infoFile))?.lines.last { $0.hasPrefix(infoKey) }
        let name = line.flatMap { try? DeviceName(unquote($0.dropFirst(infoKey.count))) }
        // The pretty name is stale if another tool has changed the host name.
        return name.flatMap { $0.hostName == host ? $0 : nil } ?? DeviceName(text: host, hostName: host)
    }

    /// The line for `infoFile`, which is quoted as for a shell.
    var infoLine: String {
        let escaped = text.unicodeScalars.map { "\"\\`$".unicodeScalars.contains($0) ? "\\\($0)" : "\($0)" }
        return "\(Self.infoKey)\"\(escaped.joined())\""
    }

    private static func unquote(_ value: Substring) -> String {
        var rest = value.unicodeScalars
        var text = String.UnicodeScalarView()
        while let scalar = rest.popFirst() {
            if scalar != "\"" { text.append(scalar == "\\" ? rest.popFirst() ?? scalar : scalar) }
        }
        return String(text)
    }
}
