import TactusAccess
import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The form that shows a pairing code as a QR code and as text. The code is valid only while the form is visible.
@MainActor final class PairingForm: Form {
    /// The time for which a code is displayed. It ends before the settings time out in visitor mode.
    private static let codeTimeout = Duration.seconds(55)

    let state = FormState()
    private let role: PairedClient.Role
    private let instructions: Message?
    private let dependencies: SettingsDependencies
    private var url: String?
    private var code: PairingCode?
    private var expiryTimer: Timer?

    /// - Parameter instructions: What to do on the phone once it is paired.
    init(role: PairedClient.Role, instructions: Message? = nil, _ dependencies: SettingsDependencies) {
        self.role = role
        self.instructions = instructions
        self.dependencies = dependencies
    }

    private var clients: PairedClientStore { dependencies.pairedClients }

    func activate() -> [Subscription] {
        renewCode()
        return [
            clients.changes.observe { [weak self] in self?.closeIfPaired() },
            Subscription { [weak self] in self?.invalidateCode() },
        ]
    }

    var content: FormContent {
        guard let url, let code else { return FormContent(tr("Pair a phone"), placeholder: makePlaceholder()) }
        let rows: [FormRow] = [
            .qrCode("qr", url + "#pair=" + code.link, caption: tr("Scan or type the code")),
            .info("pairing.address", url).help(tr("Scan the code, or open this address")),
            .info("pairing.code", code.short).help(tr("Pairing code")),
        ]
        return FormContent(tr("Pair a phone"), sections: [FormSection(footer: instructions?.localized, rows: rows)])
    }

    private func makePlaceholder() -> FormPlaceholder {
        let settings = dependencies.settings
        if settings.settings.webListen == nil {
            let enable = FormRow.action("message.command", tr("Switch it on")) { [self] in
                try await settings.set(Settings.keys.webListen.row, to: Settings.defaultWebAddress)
                renewCode()
            }
            return .init(
                icon: .phone, title: tr("The web remote is off"), text: tr("Only paired phones can use it."),
                action: enable)
        }
        guard url != nil else {
            let wifi = FormRow.link("message.command", tr("Wi-Fi")) { [dependencies] in
                WiFiForm(translatable("Wi-Fi"), dependencies)
            }
            return .init(icon: .wifi, title: tr("Not on a network"), action: wifi)
        }
        let renew = FormRow.action("message.command", tr("New code")) { [self] in renewCode() }
        return .init(icon: .phone, title: tr("The code has expired"), action: renew)
    }

    private func renewCode() {
        invalidateCode()
        url = dependencies.settings.settings.makeWebURL(at: dependencies.settings.systemInfo.networkAddress)
        guard url != nil else { return }
        code = clients.makeCode(for: role)
        expiryTimer = dependencies.scheduler.schedule(after: Self.codeTimeout) { [weak self] in
            self?.invalidateCode()
            self?.refresh()
        }
    }

    private func invalidateCode() {
        expiryTimer.take()?.cancel()
        if let code = code.take() { clients.invalidate(code: code.link) }
    }

    private func closeIfPaired() {
        guard let code, !clients.isValid(code: code.link) else { return }
        showNotice(tr("Paired"), detail: instructions?.localized ?? clients.all.last?.name)
        close()
    }
}
