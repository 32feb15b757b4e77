import CDRM
import TactusCore

/// A DRM connector (a video port or a built-in panel), with the mode chosen for it.
struct Connector {
    let output: DisplayOutput
    let properties: Properties
    let mode: drmModeModeInfo
    /// The IDs of the CRTCs that can drive the connector, with its current one first.
    let crtcs: [UInt32]

    var id: UInt32 { properties.object }

    init?(_ pointer: UnsafeMutablePointer<drmModeConnector>, card: DRMDevice) {
        let connector = pointer.pointee
        guard connector.connector_type != DRM_MODE_CONNECTOR_WRITEBACK else { return nil }
        let modes = Array(from: connector.modes, count: connector.count_modes)
        mode = Mode.choose(among: modes.map(Mode.init)).map { modes[$0] } ?? drmModeModeInfo()
        properties = Properties(of: connector.connector_id, card: card)

        let kind = String(library: drmModeGetConnectorTypeName(connector.connector_type)) ?? "Unknown"
        var output = DisplayOutput(
            node: card.node, driver: card.driver,
            pixels: PixelSize(width: Int(mode.hdisplay), height: Int(mode.vdisplay)),
            connector: "\(kind)-\(connector.connector_type_id)")
        output.connection =
            switch connector.connection {
            case DRM_MODE_CONNECTED: .connected
            case DRM_MODE_DISCONNECTED: .disconnected
            default: .unknown
            }
        output.refreshRate = mode.refreshRate
        output.millimetres = Size(width: Double(connector.mmWidth), height: Double(connector.mmHeight))
        output.orientation = Rotation(panelOrientation: properties.value("panel orientation"))
        output.hasBadLink = properties.value("link-status") == UInt64(DRM_MODE_LINK_STATUS_BAD)
        self.output = output

        let encoder = drmModeGetEncoder(card.file.raw, connector.encoder_id)
        defer { drmModeFreeEncoder(encoder) }
        let mask = drmModeConnectorGetPossibleCrtcs(card.file.raw, pointer)
        let possible = card.crtcs.enumerated().filter { mask >> $0.offset & 1 == 1 }.map(\.element)
        crtcs = possible.filter { $0 == encoder?.pointee.crtc_id } + possible.filter { $0 != encoder?.pointee.crtc_id }
    }
}

extension Mode {
    fileprivate init(_ mode: drmModeModeInfo) {
        self.init(
            pixels: PixelSize(width: Int(mode.hdisplay), height: Int(mode.vdisplay)), refreshRate: mode.refreshRate,
            isPreferred: mode.type & UInt32(DRM_MODE_TYPE_PREFERRED) != 0,
            isUserDefined: mode.type & UInt32(DRM_MODE_TYPE_USERDEF) != 0)
    }
}

extension drmModeModeInfo {
    /// The refresh rate in Hz, or 60 if it is outside 20...500, since SPI panels report a dummy pixel clock.
    fileprivate var refreshRate: Double {
        let rate = Double(clock) * 1000 / (Double(htotal) * Double(vtotal))
        return (20...500).contains(rate) ? rate : 60
    }
}

extension Rotation {
    /// Converts the DRM property `panel orientation`: 0 is normal, 1 upside down, 2 left side up, 3 right side up.
    fileprivate init(panelOrientation: UInt64?) {
        switch panelOrientation {
        case 1: self = .half
        case 2: self = .threeQuarters
        case 3: self = .quarter
        default: self = .none
        }
    }
}
