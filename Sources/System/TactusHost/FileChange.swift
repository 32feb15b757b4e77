import Glibc
import TactusCore

/// A pending edit of a text file, which can be displayed before it is applied.
package struct FileChange {
    package let file: Path
    private let original: [UInt8]
    private var edited: TextLines

    package init(_ file: Path, edit: (inout TextLines) throws -> Void) throws {
        self.file = file
        original = try Files.read(file, limit: 1 << 20)
        edited = TextLines(original)
        do { try edit(&edited) } catch { throw TactusError("\(file): \(error)") }
    }

    package var isNeeded: Bool { edited.lines != TextLines(original).lines }

    /// The removed lines with the prefix `- `, followed by the added lines with the prefix `+ `.
    package var differences: [String] {
        let difference = edited.lines.difference(from: TextLines(original).lines)
        return (difference.removals + difference.insertions).map {
            switch $0 {
            case .remove(_, let line, _): "- " + line.printable
            case .insert(_, let line, _): "+ " + line.printable
            }
        }
    }

    /// Copies the original to an unused `FILE.backup-N`, writes the edit, and returns the path of the copy.
    package func apply() throws -> Path {
        var number = 1
        var backup: Path { file.appending(suffix: ".backup-\(number)") }
        while Files.exists(backup) { number += 1 }
        try write(original, to: backup)
        try applyWithoutBackup()
        return backup
    }

    package func applyWithoutBackup() throws { try write(edited.bytes, to: file) }

    /// Replaces `target` atomically, with the owner and mode of `file`, since the settings may contain a password.
    private func write(_ bytes: [UInt8], to target: Path) throws {
        var status = stat()
        try systemCall("find \(file)") { file.withCString { stat($0, &status) } }
        let temporaryFile = target.appending(suffix: ".draft")
        try Files.replace(temporaryFile, with: bytes, mode: 0o600)
        // Errors are ignored, because FAT supports neither owners nor modes.
        _ = temporaryFile.withCString { (chown($0, status.st_uid, status.st_gid), chmod($0, status.st_mode & 0o777)) }
        try Files.move(temporaryFile, to: target)
        sync()
    }
}
