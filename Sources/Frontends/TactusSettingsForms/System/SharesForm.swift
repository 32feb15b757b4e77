import TactusCore
import TactusLocalization
import TactusMounts
import TactusViewModels

/// The form that lists and removes SMB and NFS shares, and opens a `ShareEditorForm`.
@MainActor final class SharesForm: Form {
    let state = FormState()
    private let shares: any ShareControlling
    private var list = ShareList()
    private var loading: Subscription?

    init(_ shares: any ShareControlling) { self.shares = shares }

    func activate() -> [Subscription] {
        reloadList()
        return [shares.changes.observe { [weak self] in self?.reloadList() }]
    }

    var content: FormContent {
        let shareRows = list.shares.enumerated().map { index, share in
            let error = findError(of: share)
            let status =
                error.map { TactusError($0.screenMessage).screenText }
                ?? (isMounted(share) ? tr("Connected") : tr("Offline"))
            return FormRow.action("item.\(index)", share.address.description) { [self] in showActions(for: share) }
                .help(status).icon(error == nil ? .server : .warning)
        }
        let restoredRows = list.addressesAwaitingLogin.enumerated().map { index, address in
            let row = FormRow.action("waiting.\(index)", address) { [self] in
                let remove = makeRemoveButton { [shares] in try await shares.removeRestoredShare(address: address) }
                present(
                    FormDialog(address, buttons: [makeEditorLink("connect", tr("Connect"), address: address), remove]))
            }
            return row.help(tr("From the backup")).icon(.lock)
        }
        let add = makeEditorLink("shares.add", tr("Add a share"), address: "").help(tr("SMB or NFS")).icon(.add)
        return FormContent(tr("Network shares"), rows: shareRows + restoredRows + [add])
    }

    private func reloadList() { loading = load { [self] in list = await shares.listShares() } }

    private func isMounted(_ share: Share) -> Bool { shares.drives.contains { $0.path == share.path } }

    /// Returns the last error of `share`. It may predate the mount, so a mounted share reports only `.unreadable`.
    private func findError(of share: Share) -> ShareError? {
        let error = list.errors[share.name]
        return error?.kind == .unreadable || !isMounted(share) ? error : nil
    }

    private func showActions(for share: Share) {
        let address = share.address.description
        let error = findError(of: share)
        var buttons = [makeRemoveButton { [shares] in try await shares.removeShare(named: share.name) }]
        if error?.isAuthenticationFailure == true {
            buttons.insert(makeEditorLink("login", tr("Sign in"), address: address), at: 0)
        }
        present(FormDialog(address, message: error?.screenText ?? tr("Its files stay as they are"), buttons: buttons))
    }

    private func makeEditorLink(_ id: String, _ title: String, address: String) -> FormRow {
        .link(id, title) { [shares] in ShareEditorForm(address: address, shares: shares) }
    }

    private func makeRemoveButton(_ remove: @escaping FormRow.ActionHandler) -> FormRow {
        let button = FormRow.action("remove", tr("Remove")) { [self] in
            defer { reloadList() }
            try await remove()
        }
        return button.destructive()
    }
}

/// The form that takes a share's address and login, and connects to it.
@MainActor private final class ShareEditorForm: Form {
    let state = FormState()
    private let shares: any ShareControlling
    private var address: String
    private var user = ""
    private var password = ""

    init(address: String, shares: any ShareControlling) {
        self.address = address
        self.shares = shares
    }

    private var needsLogin: Bool { (try? ShareAddress(parsing: address))?.kind != .nfs }

    var content: FormContent {
        let hint = tr("Such as //nas/music, or nas:/music for NFS.")
        let addressText = FormText(address.isEmpty ? "//" : address, kind: .url, summary: address, hint: hint)
        let addressRow = FormRow.text("address", tr("Address"), addressText) { [self] in
            try Self.checkAddress($0)
            address = $0
        }
        let guestHint = tr("Leave it empty to connect as a guest.")
        let loginRows: [FormRow] = [
            .text(
                "user", tr("User name"),
                FormText(user, kind: .url, summary: user.isEmpty ? tr("Guest") : user, hint: guestHint)
            ) { [self] in user = $0 },
            .text(
                "password", tr("Password"),
                FormText(kind: .password, summary: password.isEmpty ? tr("None") : tr("Set"))
            ) { [self] in password = $0 }
            .enabled(!user.isEmpty),
        ]
        return FormContent(
            tr("Add a share"), rows: [addressRow.help(address.isEmpty ? hint : nil)] + (needsLogin ? loginRows : []),
            primaryAction: .action("save", tr("Connect")) { [self] in try await connect() })
    }

    private static func checkAddress(_ address: String) throws {
        guard (try? ShareAddress(parsing: address)) == nil else { return }
        throw TactusError.usage(translatable("An address names a server and a folder"))
    }

    private func connect() async throws {
        try Self.checkAddress(address)
        let hasLogin = needsLogin && !user.isEmpty
        let offlineReason = try await shares.addShare(
            address: address, user: hasLogin ? user : nil, password: hasLogin ? password : nil)
        if let offlineReason { showNotice(tr("It is offline"), detail: offlineReason.screenText) }
        close()
    }
}
