import TactusCore
import TactusUserData

extension Doctor {
    package var isKioskAnswering: Bool { status != nil }

    /// Returns one check for each user file that is damaged or unsaved.
    ///
    /// - Parameters:
    ///   - diskFaults: The faults that this process found in the state directory.
    ///   - kioskFaults: The faults that a running kiosk reports.
    ///   - renamedFiles: The unreadable files that were renamed earlier.
    package func checkStoredFiles(diskFaults: [StorageFault], kioskFaults: [StorageFault], renamedFiles: [Path])
        -> [Check]
    {
        let account = account
        let otherFaults = diskFaults.filter { fault in
            // A file that only the kiosk's user may read is not damaged.
            (Account.current.can(.read, fault.file) || !account.can(.read, fault.file))
                && !kioskFaults.contains { $0.file == fault.file && $0.kind == fault.kind }
        }
        let otherFiles = renamedFiles.filter { file in !kioskFaults.contains { $0.renamedFile == file } }
        let checks = (kioskFaults + otherFaults).map(Self.makeCheck) + otherFiles.map(Self.makeCheck(renamedFile:))
        return checks.isEmpty ? [.ok("stored files", "none is damaged or unsaved")] : checks
    }

    private static func makeCheck(for fault: StorageFault) -> Check {
        if fault.kind == .unreadable, let file = fault.renamedFile { return makeCheck(renamedFile: file) }
        var check: Check =
            switch fault.kind {
            case .unreadable:
                .fail(
                    "damaged file", "\(fault.message)",
                    fix: "Repair or delete it and restart Tactus, or restore a backup.")
            case .rebuilt:
                .warn("damaged file", "\(fault.message)", fix: "Nothing is lost. If it recurs, replace the card.")
            case .unsaved:
                .fail(
                    "unsaved file", "\(fault.message)",
                    fix: "Free some space or make it writable before you switch off. 'tactus backup' includes it.")
            }
        check.file = fault.file
        return check
    }

    private static func makeCheck(renamedFile file: Path) -> Check {
        Check(
            name: "damaged file", status: .warn,
            detail: "\(file) could not be read, and a new file has taken its place",
            fix: "Restore a backup, or delete it once you no longer need it.", file: file)
    }
}
