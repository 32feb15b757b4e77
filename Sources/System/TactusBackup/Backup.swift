import FoundationEssentials
import TactusConfig
import TactusCore
import TactusMounts

/// A snapshot of the user's settings and data, archived as one JSON file. It excludes the catalogue and the music.
/// Every call blocks.
package struct Backup: Sendable {
    struct File: Codable, Sendable {
        /// The path relative to the state directory.
        let name: Path
        let contents: Data
    }

    /// The maximum size of an archive in bytes. An archive is held in memory, on a board that may have only 512 MB.
    package static let sizeLimit = 48 << 20
    package static let fileExtension = "tactus"
    static let maxFileCount = 30_000
    static let settingsName: Path = "settings.conf"
    static let fileNames: [Path] = [
        settingsName, "calibration.json", "player.json", "books.json", queueName, "stations.m3u8", "equalisers.json",
        SavedShares.fileName,
    ]
    /// The directory for restored copies of the files that settings refer to.
    static let attachmentDirectory: Path = "attachments"
    static let directoryNames: [Path] = ["playlists", "user", attachmentDirectory]
    /// The files that are specific to this device. They are never archived and a restore keeps them, so that it cannot
    /// readmit a revoked client, set the clock back, reset listening time and PIN attempts, or report a play twice.
    static let deviceFiles: [Path] = [
        "user/phones.json", "user/clock.json", "user/listening-time.json", "user/wrong-pins.json",
        "user/server-reports.json",
    ]
    /// The state of a ringing alarm, which is not archived so that a restore cannot resume it.
    private static let alarmStateName: Path = "user/alarm-state.json"
    private static let queueName: Path = "queue"
    private static let maxAttachmentSize = 8 << 20

    var files: [File] = []
    /// The values from the configuration file and the command line, by setting name. A new installation has neither.
    var settings: [String: String] = [:]
    /// The reason for each file that had to be left out.
    package private(set) var omissions: [Message] = []
    /// The budget for raw file contents: half of `sizeLimit`, which leaves room for Base64 and JSON overhead.
    private var remainingByteCount = Self.sizeLimit / 2

    /// Creates an empty backup. Restoring it is a factory reset.
    package init() {}

    /// - Parameters:
    ///   - currentContents: Contents that replace those on the disk, by absolute path. Nil removes a file.
    ///   - unsavedSettings: The changes to the overrides that have not been written yet.
    package init(
        of sources: SettingsSources, currentContents: [Path: [UInt8]?] = [:], unsavedSettings: [String: String?] = [:],
        shares: Shares = Shares()
    ) throws {
        let stateDirectory = sources.stateDirectory
        let savedOverrides = try readFile(stateDirectory / Self.settingsName)
        let settingsArchive = try SettingsArchive(
            sources: sources, savedOverrides: savedOverrides, unsavedChanges: unsavedSettings)
        settings = settingsArchive.configuredValues
        try add(settingsArchive.overrides, as: Self.settingsName)

        var names = Set(Self.fileNames + currentContents.keys.compactMap { $0.relative(to: stateDirectory) })
        for directory in Self.directoryNames
        where directory != Self.attachmentDirectory && Files.exists(stateDirectory / directory) {
            do { names.formUnion(try Files.list(stateDirectory / directory).map { directory / $0 }) } catch {
                omissions.append(TactusError(error).message)
            }
        }
        names.subtract([Self.settingsName, SavedShares.fileName, Self.queueName, Self.alarmStateName])
        for name in names.sorted()
        where Self.isValidEntryName(name) && name.fileExtension != "new" && !Self.isDeviceFile(name) {
            try addFile(name, in: stateDirectory, currentContents: currentContents)
        }
        let saved = SavedShares(in: stateDirectory).adding(shares)
        if !saved.entries.isEmpty { try add(Array(try JSONEncoder().encode(saved)), as: SavedShares.fileName) }

        // Attachments and the queue are optional, and are omitted if they exceed the size limit.
        for file in settingsArchive.referencedFiles.sorted() {
            do {
                let bytes = try Files.read(file, limit: Self.maxAttachmentSize)
                guard SettingsArchive.isArchivable(bytes, from: file) else {
                    throw TactusError("\(file) is neither an equaliser file nor a picture")
                }
                try add(bytes, as: Self.attachmentName(for: file))
            } catch { omissions.append(TactusError(error).message) }
        }
        do { try addFile(Self.queueName, in: stateDirectory, currentContents: currentContents) } catch {
            omissions.append(TactusError(error).message)
        }
    }

    /// Returns the archive entry name for `file`, which a setting refers to: `attachments/PATH-HASH-NAME`.
    static func attachmentName(for file: Path) -> Path {
        let prefix = String(UInt32(truncatingIfNeeded: file.bytes.stableHash), radix: 16)
        let name = file.name.description.filter { $0.isASCII && ($0.isLetter || $0.isNumber || "._-".contains($0)) }
        return attachmentDirectory / Path("\(prefix)-\(name.suffix(60))")
    }

    /// Whether `name` is one of `deviceFiles`, or a copy of one.
    static func isDeviceFile(_ name: Path) -> Bool { deviceFiles.contains { name.bytes.starts(with: $0.bytes) } }

    static func isValidEntryName(_ name: Path) -> Bool {
        guard name.bytes.count < 300 else { return false }
        let parts = name.components
        guard parts.count == 2 else { return fileNames.contains(name) }
        return directoryNames.contains(parts[0]) && parts[0] / parts[1] == name && ![".", ".."].contains(parts[1])
            && !name.bytes.contains(0)
    }

    /// Returns the contents of `file`, or `nil` if it is not a regular file. A read error is added to `omissions`.
    private mutating func readFile(_ file: Path) throws -> [UInt8]? {
        guard let info = try? Files.info(file), info.kind == .file else { return nil }
        guard info.size <= remainingByteCount else { throw Self.makeSizeError(for: file.name) }
        do { return try Files.read(file, limit: remainingByteCount) } catch {
            if !error.isMissing { omissions.append(error.message) }
            return nil
        }
    }

    private mutating func addFile(_ name: Path, in directory: Path, currentContents: [Path: [UInt8]?]) throws {
        if let bytes = currentContents[directory / name] { return try add(bytes, as: name) }
        let bytes = try readFile(directory / name)
        try add(bytes, as: name)
    }

    private mutating func add(_ bytes: [UInt8]?, as name: Path) throws {
        guard let bytes else { return }
        guard bytes.count <= remainingByteCount else { throw Self.makeSizeError(for: name) }
        guard files.count < Self.maxFileCount else {
            throw TactusError("\(name) would take the backup over the limit of \(Self.maxFileCount) files")
        }
        files.append(File(name: name, contents: Data(bytes)))
        remainingByteCount -= bytes.count
    }

    private static func makeSizeError(for name: Path) -> TactusError {
        TactusError("\(name) would take the backup over the limit of \(sizeLimit >> 21) MB")
    }
}
