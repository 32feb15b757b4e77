import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMounts
import TactusViewModels

/// The form that adds music from a phone, a USB drive, a network share, a radio station or the demo album.
extension SettingsMenu {
    package func makeAddMusicForm() -> any Form {
        let importer = dependencies.system.music
        return BasicForm(observing: [importer.changes, dependencies.registry.changes]) { form in
            let upload = FormRow.link("music.upload", tr("Upload from a phone")) {
                PairingForm(
                    role: .owner, instructions: translatable("Then choose Add music on the phone."), dependencies)
            }
            let noDrive = FormRow.action("music.stick", tr("USB drive"), value: tr("Plug one in")) {
                form.showDetails(tr("Plug in a USB drive"), text: tr("Play from it, or copy its music to this device."))
            }
            let driveRows = importer.usbDrives.enumerated().flatMap { makeDriveRows(index: $0, drive: $1) }
            let shares = FormRow.link("music.shares", tr("Network shares")) { SharesForm(dependencies.system.shares) }
            let address = FormText(kind: .url, hint: tr("The address of its stream, as the station gives it."))
            let station = FormRow.text("music.station", tr("Add a station"), address) { address in
                let station = try await StationEditor(library: dependencies.session.library).addStation(at: address)
                form.showNotice(tr("Added “%s”", station.displayTitle))
            }
            let demo = FormRow.action("music.demo", tr("Play the demo album")) { importer.playDemo() }
            let rows =
                [upload.help(tr("Or from a computer’s browser")).icon(.phone)]
                + (driveRows.isEmpty ? [noDrive.icon(.drive)] : driveRows)
                + [shares.help(tr("On a NAS or a computer")).icon(.server), station.icon(.radio)]
            return FormContent(
                tr("Add music"), rows: rows + dependencies.registry.makeRows(for: .addMusic) + [demo.icon(.music)])
        }
    }

    /// Returns the form that the podcast feature links from Add music, or nil if it has registered none.
    package func makePodcastsForm() -> (any Form)? {
        dependencies.registry.makeRows(for: .addMusic).first { $0.id == "podcasts" }?.makeDestination?()
    }

    private func makeDriveRows(index: Int, drive: Drive) -> [FormRow] {
        let importer = dependencies.system.music
        let id = "music.stick.\(index)"
        guard let progress = importer.copyProgress, progress.drive == drive else {
            let copy = FormRow.action(id, drive.name) { importer.copyMusic(from: drive) }
                .confirming(drive.name, message: tr("It also plays with no copy"), button: tr("Copy"))
            return [copy.help(tr("Copy its music to this device")).icon(.drive).enabled(importer.copyProgress == nil)]
        }
        let text =
            progress.fraction.map { tr("Copying… %s", "\(Int(rounding: $0 * 100))%") } ?? tr("Looking for music…")
        return [
            .progress(id, drive.name, fraction: progress.fraction, text: text).icon(.drive),
            .action("music.stop", tr("Stop copying")) { importer.cancelCopy() }.help(tr("What is copied stays")),
        ]
    }
}
