import TactusCore

/// The directory that holds one downloaded or uploaded bundle, and the rule for free space. Every call blocks.
struct BundleStore: Sendable {
    /// The space that stays free for the player's own files, in bytes.
    private static let reservedSize: Int64 = 16 << 20

    let directory: Path
    let versions: StateVersions
    let getFreeSpace: @Sendable (Path) -> Int64?

    var uploadFile: Path { directory / "upload.raucb" }
    /// It has a directory of its own, which is the only one that the download worker may write in.
    var downloadFile: Path { directory / "download/download.raucb" }

    /// Deletes the stored bundles, other than `keptFile`.
    func removeBundles(keeping keptFile: Path? = nil) {
        for file in [uploadFile, downloadFile] where file != keptFile { try? Files.remove(file) }
    }

    /// Returns the size of the largest bundle that can be stored, after creating the directories.
    func prepare() throws -> Int64 {
        try Files.createDirectory(downloadFile.parent)
        return min(BundleManifest.maxBundleSize, (getFreeSpace(directory) ?? .max) - measureOverhead())
    }

    /// Returns the error for a bundle of `size` bytes that does not fit.
    func makeSizeError(size: Int64) -> UpdateError {
        guard size <= BundleManifest.maxBundleSize else { return .tooLarge }
        return .diskFull(requiredBytes: size + measureOverhead(), freeBytes: getFreeSpace(directory) ?? 0)
    }

    /// Throws unless the next release will be able to take its snapshot of the state.
    func requireSpaceForSnapshot() throws {
        let requiredBytes = measureOverhead()
        if let freeBytes = getFreeSpace(versions.stateDirectory), freeBytes < requiredBytes {
            throw UpdateError.diskFull(requiredBytes: requiredBytes, freeBytes: freeBytes)
        }
    }

    private func measureOverhead() -> Int64 { versions.measureSnapshotSize() + Self.reservedSize }
}
