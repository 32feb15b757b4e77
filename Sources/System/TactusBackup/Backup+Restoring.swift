import TactusConfig
import TactusCore

extension Backup {
    /// Writes this backup's files to the staging directory of `transaction`. The live files do not change.
    /// - Parameter sources: The settings sources of the device that is being restored.
    package func stage(in transaction: RestoreTransaction, for sources: SettingsSources) throws {
        let overrides = files.last { $0.name == Self.settingsName }.map { Array($0.contents) }
        let settingsArchive = SettingsArchive(overrides: overrides, configuredValues: settings)
        try transaction.begin()
        do {
            for file in files
            where file.name != Self.settingsName && file.name.parent != Self.attachmentDirectory
                && !Self.isDeviceFile(file.name)
            {
                try transaction.stage(Array(file.contents), as: file.name)
            }
            let relocatedFiles = try stageAttachments(
                settingsArchive.referencedFiles, in: transaction, stateDirectory: sources.stateDirectory)
            if let bytes = try settingsArchive.makeOverrides(for: sources, relocatedFiles: relocatedFiles) {
                // Settings may hold a password.
                try transaction.stage(bytes, as: Self.settingsName, mode: 0o660)
            }
        } catch {
            throw transaction.abort(after: error)
        }
    }

    /// Copies `deviceFiles` to the staging directory of `transaction`. Call it once they can no longer change.
    /// - Parameter currentContents: Contents that override those on disk, by absolute path. A `nil` value omits the
    ///   file.
    package static func stageDeviceFiles(in transaction: RestoreTransaction, currentContents: [Path: [UInt8]?]) throws {
        do {
            for name in deviceFiles {
                let file = transaction.stateDirectory / name
                // An unreadable file is not in use, so it is dropped.
                let savedBytes: [UInt8]? = try? Files.read(file)
                if let bytes = currentContents[file, default: savedBytes] { try transaction.stage(bytes, as: name) }
            }
        } catch {
            throw transaction.abort(after: error)
        }
    }

    /// Stages the `referencedFiles` that are missing or different on this device. Returns the new paths by old path.
    private func stageAttachments(
        _ referencedFiles: Set<Path>, in transaction: RestoreTransaction, stateDirectory: Path
    ) throws -> [Path: Path] {
        var relocatedFiles: [Path: Path] = [:]
        for file in referencedFiles {
            let name = Self.attachmentName(for: file)
            guard let attachment = files.first(where: { $0.name == name }) else { continue }
            let bytes = Array(attachment.contents)
            let isReplaced = file.relative(to: stateDirectory)?.components.first.map(RestoreTransaction.isReplaced)
            guard isReplaced == true || (try? Files.read(file, limit: bytes.count)) != bytes else { continue }
            // A file that is already in `attachmentDirectory` keeps its name, so that hash prefixes do not accumulate.
            let newName = file.parent.name == Self.attachmentDirectory ? Self.attachmentDirectory / file.name : name
            let isUnique = Self.isValidEntryName(newName) && !relocatedFiles.values.contains(stateDirectory / newName)
            try transaction.stage(bytes, as: isUnique ? newName : name)
            relocatedFiles[file] = stateDirectory / (isUnique ? newName : name)
        }
        return relocatedFiles
    }
}
