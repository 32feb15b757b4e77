import Glibc
import TactusCore
import TactusMedia
import TactusText

/// The non-empty lines of a playlist, a CUE sheet or lyrics, in any encoding and with any line ending. Each line is
/// decoded and trimmed when the iterator reaches it.
package struct TextFile: Sequence {
    package struct Line {
        /// The trimmed text, or nil if the line contains a zero byte.
        package let text: String?
        /// The line number, counted from 1.
        package let number: Int
        /// The line's range in `bytes`, including its line ending.
        let range: Range<Int>
    }

    /// The file's contents. UTF-16 and UTF-32 are converted to UTF-8.
    package let bytes: [UInt8]
    private let textDecoder: TextDecoder
    /// The offset in `bytes` at which trailing padding starts.
    private let end: Int

    /// Reads `file`. Throws if it is larger than `limit` bytes.
    package init(_ file: Path, limit: Int, textDecoder: TextDecoder = .standard) throws(TactusError) {
        do {
            guard try Files.info(file).size <= limit else { throw SystemError(EFBIG, "read") }
            self.init(try Files.read(file, limit: limit), textDecoder: textDecoder)
        } catch let error as SystemError where error.errorNumber != EFBIG {
            throw TactusError(error.reason, code: error.code)
        } catch {
            throw TactusError("larger than the limit of \(limit >> 20) MB", code: .limitExceeded)
        }
    }

    /// Reads a `file` of lyrics, captions or exhibit text. Throws if it is not plain text.
    package init(sidecar file: Path, textDecoder: TextDecoder = .standard) throws(TactusError) {
        try self.init(file, limit: LibraryLimits.lyricsBytes, textDecoder: textDecoder)
        try requireText()
        let firstLine = makeIterator().next()?.text?.prefix(20).lowercased() ?? ""
        guard !["<!doctype html", "<html", "<?xml"].contains(where: { firstLine.hasPrefix($0) }) else {
            throw TactusError("it is HTML or XML. Save it as plain text", code: .invalidData)
        }
    }

    package init(_ contents: [UInt8], textDecoder: TextDecoder = .standard) {
        bytes = TextDecoder.convertWideToUTF8(contents)
        self.textDecoder = textDecoder
        // Old editors end a file with Ctrl-Z, and some rippers pad it with zeros.
        end = bytes.lastIndex { $0 != 0 && $0 != 0x1A }.map { $0 + 1 } ?? bytes.count
    }

    package func makeIterator() -> AnyIterator<Line> {
        var start = 0
        var number = 1
        func skipLineEnding() {
            guard start < end else { return }
            // A program that writes CR LF to a text-mode file on Windows produces CR CR LF.
            let rest = bytes[start..<end]
            start += rest.starts(with: "\r\n".utf8) ? 2 : rest.starts(with: "\r\r\n".utf8) ? 3 : 1
            number += 1
        }
        return AnyIterator {
            while start < end, bytes[start] == 0x0A || bytes[start] == 0x0D { skipLineEnding() }
            guard start < end else { return nil }
            let content = bytes[start..<end].prefix { $0 != 0x0A && $0 != 0x0D }
            let lineNumber = number
            start = content.endIndex
            skipLineEnding()
            // Each line is decoded separately, since a playlist that several programs appended to can mix encodings.
            let text = content.contains(0) ? nil : textDecoder.decode(content).trimmed
            return Line(text: text, number: lineNumber, range: content.startIndex..<start)
        }
    }

    /// Throws if the file is a formatted document or binary data. Up to three runs of zeros, which lost writes leave,
    /// are accepted in the first 4096 bytes.
    func requireText() throws(TactusError) {
        let start = bytes[..<end].prefix(4096)
        guard !start.trimmingPrefix([0xEF, 0xBB, 0xBF]).starts(with: #"{\rtf"#.utf8) else {
            throw TactusError(
                "it is rich text (RTF). Save it as plain text; in TextEdit, choose Format, Make Plain Text",
                code: .invalidData)
        }
        // PDF, ZIP (.docx, .odt and .pages) and OLE (.doc).
        let documentSignatures: [[UInt8]] = [Array("%PDF-".utf8), [0x50, 0x4B, 3, 4], [0xD0, 0xCF, 0x11, 0xE0]]
        guard !documentSignatures.contains(where: { start.starts(with: $0) }) else {
            throw TactusError("it is a PDF or word processor document. Save it as plain text", code: .invalidData)
        }
        guard zip(start, start.dropFirst()).count(where: { $0 == 0 && $1 != 0 }) < 4 else {
            throw TactusError("not a text file", code: .invalidData)
        }
    }
}

extension String {

    /// The string without enclosing straight or curly double quotes.
    var unquoted: String {
        guard let first, let last, "\"“".contains(first), "\"”".contains(last), count > 1 else { return self }
        return dropFirst().dropLast().trimmed
    }
}
