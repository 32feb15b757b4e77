import TactusCore

/// `update.json` in the state directory: what the updater must remember across restarts.
///
/// An older release reads this file after a rollback, so a later release may only add optional fields.
struct UpdateRecord: Codable, Equatable, Sendable {
    /// The last release that was installed or activated in the other slot.
    struct Trial: Codable, Equatable {
        var release: SystemRelease
        var notes: String
        /// Whether a display was connected. If not, the release is committed without a frame.
        var hadDisplay: Bool
        /// The state files that were already unreadable, which therefore do not fail the trial.
        var unreadableFiles: [Path]

        var manifest: BundleManifest { BundleManifest(release: release, notes: notes) }
    }

    /// A bundle that was downloaded from `update.url`.
    struct Download: Codable, Equatable {
        /// The digest of the URL and of the response's `ETag`, `Last-Modified` and size.
        var validator: String?
        /// The bundle's release, or nil if the bundle was refused.
        var release: SystemRelease?
    }

    /// A state file that a rollback moved out of the way.
    struct DisplacedFile: Codable, Equatable {
        var name: Path
        /// The fingerprint of the file that took its place, or nil if none did.
        var replacementFingerprint: String?
    }

    /// A setting that a rollback changed, since the older release could not parse it.
    struct DisplacedSetting: Codable, Equatable {
        var name: String
        var newerValue: String
        var replacement: String?
    }

    /// What a rollback displaced, to be put back when `release` or a later one runs.
    struct Displacement: Codable, Equatable {
        var release: SystemRelease
        var files: [DisplacedFile] = []
        var settings: [DisplacedSetting] = []
    }

    var version = 1
    /// The release that last opened the state.
    var lastRelease: SystemRelease?
    /// The release that last ran in each slot.
    var releaseInSlotA: SystemRelease?
    var releaseInSlotB: SystemRelease?
    var trial: Trial?
    /// The files that `lastRelease` removed while it loaded the state of its predecessor. Nil until it has loaded it.
    var migratedFiles: [Path]? = []
    var displacement: Displacement?
    var download: Download?
    /// The number of trial boots of `download` that the automatic updater has arranged.
    var automaticAttemptCount = 0
    /// The last release that the owner rolled back from. It is not installed automatically.
    var rejectedRelease: SystemRelease?

    /// Reads the record. A missing or damaged file gives an empty one. It blocks.
    static func read(in stateDirectory: Path) -> UpdateRecord {
        (try? Files.read(getFile(in: stateDirectory))).flatMap { read(jsonText: $0) } ?? UpdateRecord()
    }

    /// Applies `edit` to the stored record, and writes it if it has changed. It blocks.
    static func update(in stateDirectory: Path, _ edit: (inout UpdateRecord) -> Void) throws {
        let original = read(in: stateDirectory)
        var record = original
        edit(&record)
        guard record != original else { return }
        try Files.replace(getFile(in: stateDirectory), with: Array(record.jsonText.utf8), mode: 0o660)
    }

    static func getFile(in stateDirectory: Path) -> Path { stateDirectory / "update.json" }

    subscript(slot slot: String) -> SystemRelease? {
        get { slot == "A" ? releaseInSlotA : releaseInSlotB }
        set { if slot == "A" { releaseInSlotA = newValue } else { releaseInSlotB = newValue } }
    }
}
