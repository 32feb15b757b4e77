import TactusBackup
import TactusCore
import TactusLocalization
import TactusViewModels

/// The form that saves a backup to a USB drive, or restores one from it.
@MainActor final class BackupForm: Form {
    let state = FormState()
    private let backup: any BackupControlling
    private var files: [Path] = []
    private var loading: Subscription?

    init(_ backup: any BackupControlling) { self.backup = backup }

    func activate() -> [Subscription] {
        reloadFiles()
        var drives = backup.usbDrives
        let subscription = backup.changes.observe { [weak self, backup] in
            if backup.usbDrives != drives { self?.reloadFiles() }
            drives = backup.usbDrives
        }
        return [subscription]
    }

    var content: FormContent {
        let save = makeExportRow("backup.save", tr("Save a backup"), kind: .backup, backup: backup) { [self] in
            reloadFiles()
        }
        let fileRows = files.enumerated().map { index, file in
            FormRow.action("item.\(index)", file.stem.description.printable) { [backup] in
                try await backup.restore(from: file)
            }
            .icon(.restore)
            .confirming(
                tr("Replace all settings?"), message: tr("Playlists, favourites and bookmarks too"),
                button: tr("Replace them"))
        }
        let hint = FormRow.info("backup.restore", tr("Plug in a drive with a backup"))
        return FormContent(
            tr("Backup"),
            sections: [
                FormSection(rows: [save]), FormSection(tr("Restore"), rows: fileRows.isEmpty ? [hint] : fileRows),
            ])
    }

    private func reloadFiles() {
        loading = load { [self] in files = await backup.listUSBFiles(withExtension: Backup.fileExtension) }
    }
}
