import Glibc
import TactusConfig
import TactusControl
import TactusCore
import TactusLocalization

extension RequestHandler {
    /// Handles `GET settings`.
    func listSettings() throws -> SettingGroupsReply {
        try session.require(.changeSettings)
        let groups = SettingGroup.allCases.map { group in
            SettingGroupsReply.Group(title: group.title, settings: group.rows.map(describeSetting))
        }
        return SettingGroupsReply(groups: groups)
    }

    /// Handles `POST settings`.
    func changeSetting() async throws {
        try session.require(.changeSettings)
        let row = try SettingRow.named(request.parseText("name"))
        let value = try request.parseText("value")
        guard let normalizedValue = try? row.check(value) else {
            throw APIError(400, translatable("It takes \(row.expected)."))
        }
        if row.name == Settings.keys.webListen.name { try checkListenAddress(normalizedValue) }
        try await dependencies.settings.set(row, to: resolveURL(value), through: .web)
    }

    /// Throws if the web remote could not listen at `address`, which would disconnect the client permanently.
    private func checkListenAddress(_ address: String) throws {
        guard address != "off" else { return }
        do { _ = try ListeningSocket(address) } catch {
            // `EADDRINUSE` is expected if `address` has the port on which the running server listens.
            let currentPort = dependencies.settings.settings.webListen?.split(separator: ":").last
            guard (error as? SystemError)?.errorNumber == EADDRINUSE, address.split(separator: ":").last == currentPort
            else { throw APIError(400, error: error) }
        }
    }

    private func describeSetting(_ row: SettingRow) -> SettingGroupsReply.Setting {
        let (kind, choices): (String, [SettingRow.Choice]) =
            switch dependencies.host.choices(for: row).map(SettingRow.Kind.choice) ?? row.kind {
            case .toggle: ("toggle", [])
            case .choice(let choices): ("choice", choices)
            case .suggestions(let choices), .directory(let choices), .equaliser(let choices): ("text", choices)
            case .steps: ("number", [])
            case .music, .permissions, .hours, .timeZone, .name, .text: ("text", [])
            }
        return SettingGroupsReply.Setting(
            name: row.name, title: row.title.localized, kind: kind, takes: tr("It takes %s.", row.expected.localized),
            value: row.isSecret ? nil : dependencies.settings.settings.text(of: row).redacted,
            warning: makeWarning(for: row),
            choices: choices.map { SettingGroupsReply.Choice(value: $0.value, label: $0.screenLabel) })
    }

    private func makeWarning(for row: SettingRow) -> SettingGroupsReply.Warning? {
        if row.name == Settings.keys.webListen.name || row.name == Settings.keys.webHost.name {
            return .init(value: nil, text: tr("This page may then lose its connection to the device"))
        }
        switch row.risk {
        case .ofValue(let value, let text): return .init(value: value, text: text.localized)
        case .toScreen: return .init(value: nil, text: tr("A wrong value can make the device's screen unusable"))
        case nil: return nil
        }
    }
}
