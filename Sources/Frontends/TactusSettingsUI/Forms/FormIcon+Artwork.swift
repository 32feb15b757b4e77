import TactusGraphics
import TactusUIComponents
import TactusViewModels

extension FormIcon {
    /// The screen's icon.
    var artwork: Icon {
        switch self {
        case .add: .plus
        case .alarm: .clock
        case .bluetooth: .bluetooth
        case .calibrate: .crosshair
        case .card: .card
        case .check: .check
        case .child: .heart
        case .display: .screen
        case .drive: .drive
        case .edit: .pencil
        case .equaliser, .health: .pulse
        case .folder: .folder
        case .globe: .globe
        case .headphones: .headphones
        case .info: .info
        case .library: .library
        case .lock: .lock
        case .moon: .moon
        case .museum: .label
        case .music: .note
        case .phone: .phone
        case .playlist: .playlist
        case .power: .power
        case .radio: .radio
        case .refresh, .update: .rescan
        case .remove: .trash
        case .restore: .undo
        case .rotate: .rotate
        case .search: .search
        case .server: .server
        case .settings: .settings
        case .sound: .volume(1)
        case .warning: .warning
        case .wifi: .wifi()
        case .wifiMedium: .wifi(50)
        case .wifiWeak: .wifi(20)
        }
    }
}
