import TactusAccess
import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The form that edits the permissions of visitors, or of guests on the network, with one switch for each.
@MainActor final class PermissionsForm: Form {
    let state = FormState()
    private let row: SettingRow
    private let settings: any SettingsControlling
    /// A local copy of the setting, because a second switch may change before the first is saved.
    private var granted: Set<Permission>

    init(_ row: SettingRow, _ dependencies: SettingsDependencies) {
        self.row = row
        settings = dependencies.settings
        granted = dependencies.session.policy.permissions(setBy: row)
    }

    var content: FormContent {
        let rows = Permission.grantable.map { permission in
            FormRow.toggle("right." + permission.rawValue, permission.title, isOn: granted.contains(permission)) {
                [self] isOn in
                granted = isOn ? granted.union([permission]) : granted.subtracting([permission])
                try await settings.set(row, to: Settings.keys.uiVisitorMay.text(for: granted))
            }
        }
        return FormContent(row.title.localized, rows: rows)
    }
}

extension AccessPolicy {
    /// Returns the effective value of `row`, which is `ui.visitor_may` or `ui.visitor_network_may`.
    func permissions(setBy row: SettingRow) -> Set<Permission> {
        permissions(of: row.name == Settings.keys.uiVisitorMay.name ? .visitor : .guest)
    }
}

extension Permission {
    fileprivate var title: String {
        switch self {
        case .pause: tr("Pause")
        case .skip: tr("Skip")
        case .seek: tr("Seek")
        case .changeVolume: tr("Volume")
        case .mute: tr("Mute")
        case .shuffle: tr("Shuffle")
        case .repeat: tr("Repeat")
        case .setSleepTimer: tr("Sleep timer")
        case .browse: tr("Browse")
        case .search: tr("Search")
        case .editQueue: tr("Edit the queue")
        case .useStationDirectory: tr("Radio directory")
        case .usePodcasts: tr("Podcasts")
        case .useServers: tr("Music servers")
        case .listen, .clearQueue, .editPlaylists, .scan, .changeSettings: rawValue
        }
    }
}
