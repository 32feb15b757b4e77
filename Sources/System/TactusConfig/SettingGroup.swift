import TactusLocalization

/// A category of settings, which has one form. The raw values appear in view ids.
package enum SettingGroup: String, CaseIterable, Sendable {
    case sound, screen, visitors, programme, exhibit, cards, clock, alarms, library, wireless, remote, box
    /// The settings that few owners need.
    case advanced

    init(ofSetting name: String) {
        let groups: [(prefix: String, group: SettingGroup)] = [
            ("ui.visitor", .visitors), ("ui.", .screen), ("display.", .screen), ("audio.", .sound), ("volume.", .sound),
            ("player.start", .programme), ("exhibit.", .exhibit), ("cards.", .cards), ("clock.", .clock),
            ("player.", .sound), ("library.", .library), ("airplay.", .wireless), ("bluetooth.", .wireless),
            ("mpd.", .remote), ("web.", .remote), ("box.", .box),
        ]
        self = groups.first { name.hasPrefix($0.prefix) }?.group ?? .advanced
    }

    package var title: String {
        switch self {
        case .sound: tr("Sound")
        case .screen: tr("Display")
        case .visitors: tr("Visitor mode")
        case .programme: tr("Autoplay")
        case .exhibit: tr("Exhibit")
        case .cards: tr("RFID cards")
        case .clock: tr("Time limits")
        case .alarms: tr("Alarms")
        case .library: tr("Library")
        case .wireless: tr("AirPlay and Bluetooth")
        case .remote: tr("Remote control")
        case .box: tr("System")
        case .advanced: tr("Advanced")
        }
    }

    package var rows: [SettingRow] { Settings.table.filter { $0.group == self } }
}
