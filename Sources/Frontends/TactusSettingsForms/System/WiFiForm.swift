import TactusCore
import TactusHost
import TactusLocalization
import TactusNetwork
import TactusViewModels

/// The form that lists the Wi-Fi networks that are in range or saved, and joins or forgets them.
@MainActor final class WiFiForm: Form {
    private static let scanInterval = Duration.seconds(15)

    let state = FormState()
    private let title: Message
    private let dependencies: SettingsDependencies
    private let makeLeadingRows: @MainActor () -> [FormRow]
    private var scanResult: WiFiScanResult?
    private var joiningSSID: [UInt8]? { didSet { refresh() } }

    /// - Parameter leadingRows: Returns the rows above the networks.
    init(
        _ title: Message, _ dependencies: SettingsDependencies,
        leadingRows: @escaping @MainActor () -> [FormRow] = { [] }
    ) {
        self.title = title
        self.dependencies = dependencies
        makeLeadingRows = leadingRows
    }

    private var wifi: any WiFiControlling { dependencies.system.wifi }

    func activate() -> [Subscription] {
        let changes = refresh(on: dependencies.registry.changes)
        guard dependencies.settings.interface == .screen else { return [changes] }
        let scanning = poll(every: Self.scanInterval, on: dependencies.scheduler) { [self] in
            // The cached list is shown first, because a rescan takes several seconds.
            if scanResult == nil { await loadNetworks(rescan: false) }
            await loadNetworks(rescan: joiningSSID == nil)
        }
        return [changes, scanning]
    }

    var content: FormContent {
        let leadingRows = makeLeadingRows()
        let networks = FormSection(
            leadingRows.isEmpty ? nil : tr("Wi-Fi"), rows: makeRows().map { $0.screenOnly(.cutsConnection) })
        return FormContent(title.localized, sections: [FormSection(rows: leadingRows), networks])
    }

    /// Updates `scanResult`. Networks that are already listed keep their order, so that rows do not shift during a tap.
    private func loadNetworks(rescan: Bool) async {
        var result = await wifi.listNetworks(rescan: rescan)
        guard !Task.isCancelled else { return }
        let listedSSIDs = scanResult?.networks.map(\.ssid) ?? []
        let listed = listedSSIDs.compactMap { ssid in result.networks.first { $0.ssid == ssid } }
        result.networks = listed + result.networks.filter { !listedSSIDs.contains($0.ssid) }
        scanResult = result
        refresh()
    }

    private func makeRows() -> [FormRow] {
        guard dependencies.settings.interface == .screen else { return [.info("wifi.status", tr("Wi-Fi"))] }
        guard let result = scanResult else {
            return [.progress("wifi.status", tr("Looking for networks…"), fraction: nil)]
        }
        let country = FormRow.action("wifi.country", tr("Country"), value: result.country ?? tr("Choose it first")) {
            [self] in
            open(makeCountryForm(await dependencies.system.timeZones.loadTimeZones()))
        }.icon(.globe)
        switch result.error {
        case nil:
            let name = FormText(kind: .url, hint: tr("Type its name exactly."))
            let hidden = FormRow.text("wifi.hidden", tr("Hidden network"), name) { [self] in
                try askForSecurity(ofHidden: $0)
            }
            return result.networks.enumerated().map { makeRow(index: $0, network: $1) } + [hidden.icon(.add), country]
        case .radioOff:
            // Raspberry Pi Imager can set a country and leave NetworkManager's radio switch off.
            guard let code = result.country else { return [country] }
            return [
                .action("wifi.on", tr("Turn on Wi-Fi")) { [self] in try await setCountry(code) }.icon(.wifi), country,
            ]
        case .noNetworkManager:
            return [
                .info("wifi.status", tr("Wi-Fi cannot be set here")).help(
                    tr("NetworkManager is not running. A network cable still works."))
            ]
        case .noRadio:
            return [.info("wifi.status", tr("This device has no Wi-Fi")).help(tr("A network cable still works."))]
        case let error?: return [.info("wifi.status", tr("Wi-Fi cannot be set here")).help(error.screenText)]
        }
    }

    private func makeRow(index: Int, network: WiFiNetwork) -> FormRow {
        let status: String? =
            switch network {
            case _ where network.ssid == joiningSSID: tr("Joining…")
            case _ where network.isJoined: tr("Connected")
            case _ where network.isKnown: network.signal == 0 ? tr("Out of range") : tr("Saved")
            case _ where network.security == .open: tr("No password")
            default: nil
            }
        let icon: FormIcon =
            network.isJoined ? .check : network.signal < 34 ? .wifiWeak : network.signal < 67 ? .wifiMedium : .wifi
        return .action("item.\(index)", network.name, value: status) { [self] in try await select(network) }.icon(icon)
    }

    private func select(_ network: WiFiNetwork) async throws {
        guard joiningSSID == nil else { return }
        guard network.isKnown else { return try await joinNewNetwork(network) }
        let join = FormRow.action("join", tr("Join")) { [self] in try await joinWithoutPassword(network) }
        let forget = FormRow.action("forget", tr("Forget")) { [self] in
            try await wifi.forget(network)
            await loadNetworks(rescan: false)
        }
        present(FormDialog(network.name, buttons: (network.isJoined ? [] : [join]) + [forget.destructive()]))
    }

    private func joinNewNetwork(_ network: WiFiNetwork) async throws {
        switch network.security {
        case .open: try await joinWithoutPassword(network)
        case .password: promptForPassword(of: network)
        case .unsupported:
            throw TactusError(
                translatable("This kind of network cannot be joined"), code: .unsupported,
                screenAdvice: translatable("It needs WPA2 or WPA3, with one password."))
        }
    }

    /// Joins an open or saved network, and asks for the password if the saved one is rejected.
    private func joinWithoutPassword(_ network: WiFiNetwork) async throws {
        do { try await join(network, password: nil) } catch let error as WiFiError {
            if error == .wrongPassword || error == .authenticationFailed { promptForPassword(of: network) }
            throw error
        }
    }

    private func join(_ network: WiFiNetwork, password: String?) async throws {
        joiningSSID = network.ssid
        defer { joiningSSID = nil }
        try await wifi.join(network, password: password)
        showNotice(tr("Joined %s", network.name))
        await loadNetworks(rescan: false)
    }

    private func promptForPassword(of network: WiFiNetwork) {
        prompt(
            .password("wifi.password", network.name) { [self] password in
                guard WiFiNetwork.isValid(password: password) else { throw WiFiError.invalidPassword }
                try await join(network, password: password)
            })
    }

    private func askForSecurity(ofHidden name: String) throws {
        guard (1...32).contains(name.utf8.count) else {
            throw TactusError.usage(translatable("A network’s name has 1 to 32 characters"))
        }
        let buttons = [("password", tr("With a password")), ("open", tr("With no password"))].map { id, title in
            FormRow.action(id, title) { [self] in
                try await joinNewNetwork(WiFiNetwork(hidden: name, hasPassword: id == "password"))
            }
        }
        present(FormDialog(name, buttons: buttons))
    }

    private func makeCountryForm(_ database: TimeZones) -> any Form {
        BasicForm { [self] form in
            let rows = database.countries.map { country in
                FormRow.option("country." + country.code, country.name, isSelected: country.code == scanResult?.country)
                { [self] in
                    try await setCountry(country.code)
                    form.close()
                }
            }
            return FormContent(tr("Country"), rows: rows)
        }
    }

    private func setCountry(_ code: String) async throws {
        try await wifi.setCountry(code)
        await loadNetworks(rescan: false)
    }
}
