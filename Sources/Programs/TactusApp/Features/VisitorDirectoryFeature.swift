import TactusConfig
import TactusControl
import TactusCore
import TactusDiagnostics
import TactusLocalProvider
import TactusMedia

/// The feature that validates `ui.visitor_folder`, again after each library change since drives are hot-plugged.
final class VisitorDirectoryFeature: Feature {
    /// The values that the check depends on. It runs again only if they change.
    private struct Inputs: Equatable {
        let directory: Path?
        let isExhibit: Bool
        let libraryRevision: Int
        let offlineTrackCount: Int
        let rootCount: Int
    }

    private let store: SettingsStore
    private let local: LocalProvider
    private let library: any LibraryBrowsing
    private let check = TaskSlot()
    private var checkedInputs: Inputs?
    private var error: DeviceError? { didSet { if error != oldValue { statusChanges.emit() } } }

    init(store: SettingsStore, local: LocalProvider, library: any LibraryBrowsing) {
        self.store = store
        self.local = local
        self.library = library
        super.init()
        local.statusChanges.observe(self) { $0.apply($0.store.settings) }
    }

    override var warnings: [Warning] { Warning.list([error], for: .everyone) }

    override func update(_ status: inout StatusReply) { status.unattended.folderProblem = error?.message.description }

    override func apply(_ settings: Settings) {
        let setting = settings.uiVisitor ? settings.uiVisitorDirectory : nil
        let inputs = Inputs(
            directory: setting.map { Path($0).normalized }.flatMap { $0.isAbsolute ? $0 : nil },
            isExhibit: settings.uiVisitor && settings.uiVisitorLayout == .exhibit,
            libraryRevision: local.status.revision, offlineTrackCount: local.status.offlineTracks,
            rootCount: local.status.roots.count)
        guard inputs != checkedInputs else { return }
        checkedInputs = inputs
        guard let directory = inputs.directory else {
            check.cancel()
            error = inputs.isExhibit ? .exhibit("ui.visitor_folder names no folder") : nil
            return
        }
        check.start { [self] in
            error = try await inputs.isExhibit ? checkExhibit(in: directory) : checkDirectory(directory)
        }
    }

    private func checkExhibit(in directory: Path) async throws -> DeviceError? {
        let fileError: FileError?
        do {
            let exhibit = try await library.exhibit(in: directory)
            fileError =
                exhibit.errors.first
                ?? (exhibit.editions.isEmpty ? FileError(directory, "no recordings are in it") : nil)
        } catch let error where !(error is CancellationError) {
            fileError = FileError(directory, TactusError(error).message)
        }
        return fileError.map { .exhibit("\($0.path): \($0.reason)") }
    }

    private func checkDirectory(_ directory: Path) async throws -> DeviceError? {
        try await local.perform { access -> DeviceError? in
            guard directory.isOnServer ? access.roots.locate(directory) != nil : Files.exists(directory) else {
                return .visitorDirectoryMissing(directory)
            }
            // At start-up, this runs before the library has any roots.
            let isOutside =
                Files.isDirectory(directory) && !access.roots.isEmpty && access.roots.locate(directory) == nil
            return isOutside ? .visitorDirectoryOutsideLibrary(directory) : nil
        }
    }
}
