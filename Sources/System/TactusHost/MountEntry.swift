import TactusCore

/// An entry of the kernel's mount table.
package struct MountEntry: Equatable {
    package static let tableFile: Path = "/proc/self/mounts"

    package let path: Path
    package let type: String

    package static func readAll(on machine: Machine) -> [MountEntry] {
        ((try? Files.read(machine.resolve(tableFile))) ?? []).split(separator: UInt8(ascii: "\n")).compactMap { line in
            let fields = line.split(separator: UInt8(ascii: " "), omittingEmptySubsequences: false)
            guard fields.count > 2 else { return nil }
            return MountEntry(path: unescape(fields[1]), type: String(decoding: fields[2], as: UTF8.self))
        }
    }

    /// Decodes the octal escapes (`\040`) that the kernel writes for a space, a tab, a newline and a backslash.
    private static func unescape(_ field: ArraySlice<UInt8>) -> Path {
        var bytes: [UInt8] = []
        var rest = field
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "\\"), let code = UInt8(String(decoding: rest.prefix(3), as: UTF8.self), radix: 8) {
                bytes.append(code)
                rest = rest.dropFirst(3)
            } else {
                bytes.append(byte)
            }
        }
        return Path(bytes: bytes)
    }
}
