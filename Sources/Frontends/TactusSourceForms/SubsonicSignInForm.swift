import TactusCore
import TactusLocalization
import TactusServerLibrary
import TactusServerProtocol
import TactusViewModels

/// The form that takes the address and the login of a Subsonic server, and adds it or replaces its password.
@MainActor final class SubsonicSignInForm: Form {
    let state = FormState()

    private let library: ServerLibrary
    /// The server whose password is replaced, or nil for a new one.
    private let server: MusicServer?
    private var name = ""
    private var address: String
    private var user: String
    private var password = ""

    init(server: MusicServer?, library: ServerLibrary) {
        self.server = server
        self.library = library
        address = server?.url ?? ""
        user = server?.user ?? ""
    }

    var content: FormContent {
        let hint = tr("Such as %s", "nas:4533")
        let addressText = FormText(address, kind: .url, summary: address, hint: hint)
        let addressRow = FormRow.text("address", tr("Address"), addressText) { [self] in
            _ = try MusicServer.parseURL($0)
            address = $0
        }
        let userRow = FormRow.text("user", tr("User name"), FormText(user, kind: .url)) { [self] in user = $0.trimmed }
        let passwordText = FormText(kind: .password, summary: password.isEmpty ? tr("None") : tr("Set"))
        let passwordRow = FormRow.text("password", tr("Password"), passwordText) { [self] in password = $0 }
        let nameText = FormText(name, kind: .name, summary: name.isEmpty ? tr("Automatic") : name)
        let nameRow = FormRow.text("name", tr("Name"), nameText) { [self] in name = $0.trimmed }
        let connect = FormRow.action("save", tr("Connect")) { [self] in try await signIn(allowsPlainPassword: false) }
        return FormContent(
            server?.name ?? tr("Add a Subsonic server"),
            rows: server == nil
                ? [addressRow.help(address.isEmpty ? hint : nil), userRow, passwordRow, nameRow] : [passwordRow],
            primaryAction: connect)
    }

    private func signIn(allowsPlainPassword: Bool) async throws {
        do {
            let added = try await library.addSubsonicServer(
                named: name.nonEmpty, at: address, user: user, password: password,
                allowsPlainPassword: allowsPlainPassword)
            if server == nil { showNotice(tr("Added “%s”", added.name)) }
            close()
        } catch let error as TactusError where error.code == .plainPasswordRequired {
            let send = FormRow.action("confirm", tr("Send it")) { [self] in try await signIn(allowsPlainPassword: true)
            }
            present(FormDialog(tr("Send the password unencrypted?"), message: error.screenText, buttons: [send]))
        }
    }
}
