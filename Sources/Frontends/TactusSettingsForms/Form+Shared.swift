import TactusBackup
import TactusCore
import TactusLocalization
import TactusViewModels

/// Timers and dialogs that several settings forms use.
extension Form {
    /// Calls `work` and refreshes, now and then at each `interval`, until the returned subscription ends.
    func poll(
        every interval: Duration, on scheduler: any Scheduler, _ work: @escaping @MainActor () async -> Void
    ) -> Subscription {
        load { [self] in
            while true {
                await work()
                refresh()
                try await scheduler.sleep(for: interval)
            }
        }
    }

    /// Presents `text` in a dialog that has no other purpose.
    func showDetails(_ title: String, text: String) {
        present(FormDialog(title, message: text, buttons: [], cancelTitle: tr("Close")))
    }

    /// Asks whether to remove the item named `name`.
    func confirmRemoval(of name: String, message: String? = nil, remove: @escaping FormRow.ActionHandler) {
        present(
            FormDialog(name, message: message, buttons: [.action("remove", tr("Remove"), run: remove).destructive()]))
    }

    /// Creates a row that asks for a USB drive, even if there is only one, and exports `kind` to it.
    func makeExportRow(
        _ id: String, _ title: String, kind: ExportKind, backup: any BackupControlling,
        didSave: @escaping @MainActor () async -> Void = {}
    ) -> FormRow {
        let row = FormRow.action(id, title) { [self] in
            guard !backup.usbDrives.isEmpty else { throw TactusError.noUSBDrive }
            let buttons = backup.usbDrives.enumerated().map { index, drive in
                FormRow.action("drive.\(index)", drive.name) { [self] in
                    showNotice(tr("Saving…"), detail: tr("Leave the drive in."))
                    let fileName = try await backup.export(kind, to: drive)
                    showNotice(tr("Saved"), detail: fileName)
                    await didSave()
                }
            }
            present(FormDialog(tr("Save to which drive?"), buttons: buttons))
        }
        return row.help(tr("To a USB drive")).icon(.drive)
    }
}

extension TactusError {
    static let noUSBDrive = TactusError(
        translatable("No USB drive was found"), code: .notFound,
        screenAdvice: translatable("Plug one in, and try again."))
}
