import TactusCore
import TactusLocalization
import TactusServerLibrary
import TactusViewModels

/// The settings page of one music server, which shows its state, and refreshes or removes it.
@MainActor final class ServerDetailsForm: Form {
    let state = FormState()

    private let server: MusicServer
    private let library: ServerLibrary
    private let sync: ServerSync

    init(_ server: MusicServer, library: ServerLibrary) {
        self.server = server
        self.library = library
        sync = library.getSync(of: server)
    }

    func activate() -> [Subscription] { [refresh(on: library.changes)] }

    var content: FormContent {
        let status = FormRow.info("server.status", server.url.redacted).help(sync.statusText)
        let update = FormRow.action("server.refresh", tr("Check for new music")) { [self] in library.refresh(server) }
        let signIn = FormRow.link("server.sign_in", tr("Sign in")) { [self] in
            SubsonicSignInForm(server: server, library: library)
        }
        let remove = FormRow.action("server.remove", tr("Remove")) { [self] in
            try await library.remove(server)
            close()
        }
        .destructive()
        .confirming(tr("Remove “%s”?", server.name), message: tr("Its files stay as they are"), button: tr("Remove"))
        let needsSignIn = server.user != nil && sync.error?.code == .permissionDenied
        return FormContent(
            server.name, rows: [status] + (needsSignIn ? [signIn] : []) + [update.enabled(!sync.isRunning), remove])
    }
}
