import FoundationEssentials
import TactusCore

/// The encoding and decoding of a backup archive: one JSON object with a checksum and Base64 file contents.
extension Backup {
    private struct Archive: Decodable {
        let tactusBackup: Int
        let checksum: String
        let files: [File]
        let settings: [String: String]
    }

    private struct Header: Decodable {
        let tactusBackup: Int
    }

    private static let version = 1
    /// The limit on JSON delimiters, checked before parsing to bound memory use. Each file takes six.
    private static let maxDelimiterCount = 6 * maxFileCount + 10_000

    package init(archive bytes: [UInt8]) throws(TactusError) {
        self.init()
        let limit = Self.maxDelimiterCount
        let decoded = JSONStructure.decode(Archive.self, from: bytes, maxDelimiterCount: limit)
        let storedVersion =
            decoded?.tactusBackup
            ?? JSONStructure.decode(Header.self, from: bytes, maxDelimiterCount: limit)?.tactusBackup
        guard let storedVersion else {
            let looksLikeBackup =
                bytes.first == UInt8(ascii: "{") && bytes.prefix(64).firstRange(of: "\"checksum\"".utf8) != nil
            throw TactusError(
                looksLikeBackup
                    ? translatable("that backup is damaged or cut short")
                    : translatable("that is not a backup of Tactus"))
        }
        guard storedVersion == Self.version else {
            throw TactusError(translatable("that backup is from a newer Tactus"))
        }
        guard let decoded else { throw TactusError(translatable("that backup is damaged")) }
        files = decoded.files
        settings = decoded.settings
        guard checksum == decoded.checksum else { throw TactusError(translatable("that backup is damaged")) }
        if let invalidFile = files.first(where: { !Self.isValidEntryName($0.name) }) {
            throw TactusError(
                "that backup holds '\(invalidFile.name.description.prefix(80))', which is no file of Tactus")
        }
    }

    /// Returns the archive's bytes. Files are encoded one at a time, to avoid several copies of all the contents.
    package func archive() throws -> [UInt8] {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        let encodedSettings = try encoder.encode(settings)
        var bytes = Array(#"{"checksum":"\#(checksum)","files":["#.utf8)
        bytes.reserveCapacity(
            files.reduce(encodedSettings.count + 128) { $0 + $1.contents.count / 3 * 4 + $1.name.bytes.count * 3 + 32 })
        for (index, file) in files.enumerated() {
            bytes += (index == 0 ? #"{"contents":""# : #",{"contents":""#).utf8
            bytes += file.contents.base64EncodedData()
            bytes += #"","name":"#.utf8
            bytes += try encoder.encode(file.name)
            bytes += "}".utf8
        }
        bytes += #"],"settings":"#.utf8
        bytes += encodedSettings
        bytes += #","tactusBackup":\#(Self.version)}"#.utf8
        return bytes
    }

    /// An FNV-1a hash of the files and settings. It detects corruption, but not tampering.
    private var checksum: String {
        let fileSums = files.map { file -> String in
            let hash = file.contents.withUnsafeBytes { (buffer: UnsafeRawBufferPointer) in buffer.stableHash }
            return "\(file.name.bytes.stableHash) \(hash)"
        }
        return String(
            (fileSums + settings.map { "\($0)=\($1)" }.sorted()).joined(separator: "\n").utf8.stableHash, radix: 16)
    }
}
