import TactusCore
import TactusLocalization
import TactusServerLibrary
import TactusServerProtocol
import TactusViewModels

/// The settings page that lists the music servers, searches for DLNA servers, and adds a server.
@MainActor package final class ServersForm: Form {
    package let state = FormState()

    private let library: ServerLibrary
    /// The outcome of the search for DLNA servers, or nil while it runs.
    private var discovery: Result<[DLNADevice], TactusError>?
    private var search: Subscription?

    private init(library: ServerLibrary) { self.library = library }

    /// Returns the row that opens the page.
    package static func makeLink(library: ServerLibrary) -> FormRow {
        let count = library.servers.count
        let link = FormRow.link("servers", tr("Music servers"), value: count == 0 ? nil : String(count)) {
            ServersForm(library: library)
        }
        return link.help("OpenSubsonic, DLNA").icon(.server)
    }

    package func activate() -> [Subscription] {
        if discovery == nil { startSearch() }
        return [refresh(on: library.changes), Subscription { [weak self] in self?.search = nil }]
    }

    package var content: FormContent {
        let serverRows = library.servers.enumerated().map { index, server in
            let sync = library.getSync(of: server)
            return FormRow.link("servers.\(index)", server.name) { [library] in
                ServerDetailsForm(server, library: library)
            }
            .help(sync.statusText).icon(sync.error == nil ? .server : .warning)
        }
        let add = FormRow.link("servers.add", tr("Add a Subsonic server")) { [library] in
            SubsonicSignInForm(server: nil, library: library)
        }
        return FormContent(
            tr("Music servers"),
            sections: [
                FormSection(rows: serverRows + [add.help(tr("Such as %s", "Navidrome")).icon(.add)]),
                FormSection(tr("DLNA servers"), rows: discoveryRows),
            ])
    }

    private var discoveryRows: [FormRow] {
        guard let discovery else { return [.progress("servers.searching", tr("Searching…"), fraction: nil)] }
        let devices = (try? discovery.get()) ?? []
        let deviceRows = devices.enumerated().filter { library.findServer(of: $1) == nil }.map { index, device in
            FormRow.action("servers.found.\(index)", device.name) { [self] in
                let server = try await library.add(device)
                showNotice(tr("Added “%s”", server.name))
            }
            .icon(.add)
        }
        let note = discovery.error?.screenText ?? (devices.isEmpty ? tr("No DLNA server answered") : nil)
        return deviceRows + [.action("servers.search", tr("Search again")) { [self] in startSearch() }.help(note)]
    }

    private func startSearch() {
        discovery = nil
        refresh()
        search = load { [self] in
            do { discovery = .success(try await library.discoverDLNAServers()) } catch {
                try Task.checkCancellation()
                discovery = .failure(TactusError(error))
            }
        }
    }
}

extension ServerSync {
    /// The state of the sync, in the current language.
    var statusText: String {
        if let trackCount, trackCount > 0 { return tr("Reading its music… %s", String(trackCount)) }
        return isRunning ? tr("Connecting…") : error?.screenText ?? tr("Connected")
    }
}
