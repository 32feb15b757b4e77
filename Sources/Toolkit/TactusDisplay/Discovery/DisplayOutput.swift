import TactusCore

/// A description of a candidate display: a DRM connector, a framebuffer device, or memory.
package struct DisplayOutput: Equatable, Sendable, CustomStringConvertible {
    package enum Connection: String, Sendable {
        case connected, disconnected
        /// The driver cannot detect a connection, as with composite video.
        case unknown
    }

    /// `/dev/dri/cardN`, `/dev/fbN` or `memory`.
    package var node: String
    package var driver: String
    /// The size of the chosen mode, unrotated. Zero where there is no mode.
    package var pixels: PixelSize
    /// The connector name, such as `DSI-1`, or nil for a framebuffer or memory.
    package var connector: String?
    package var connection = Connection.connected
    package var refreshRate = 60.0
    /// The physical size that the driver reports, which is often wrong.
    package var millimetres = Size.zero
    /// The rotation that compensates for the panel's mounting, from the DRM property `panel orientation`.
    package var orientation = Rotation.none
    /// Whether the DRM property `link-status` is bad, in which case the mode must be set again.
    package var hasBadLink = false

    package init(node: String, driver: String, pixels: PixelSize, connector: String? = nil) {
        self.node = node
        self.driver = driver
        self.pixels = pixels
        self.connector = connector
    }

    package static func memory(_ pixels: PixelSize) -> DisplayOutput {
        DisplayOutput(node: "memory", driver: "memory", pixels: pixels)
    }

    package var description: String { connector.map { "\($0) on \(node)" } ?? node }

    package var isUsable: Bool { connection != .disconnected && pixels.width > 0 && pixels.height > 0 }

    /// Whether it is an internal panel. Those are declared, not detected, so they report connected even if unplugged.
    package var isBuiltIn: Bool { ["DSI", "DPI", "SPI", "eDP", "LVDS"].contains { connector?.hasPrefix($0) == true } }

    /// Whether it is an SPI panel, on which a full frame takes several refreshes. Their fbdev drivers are `fb_…`.
    package var isSlow: Bool { connector?.hasPrefix("SPI") ?? driver.hasPrefix("fb_") }

    /// The sort key for choosing an output, lowest first. It omits the card number, which changes between boots.
    var preference: (Int, Int, Int) {
        let isFirmware = ["simple", "efi", "vesa", "bcm2708"].contains { driver.lowercased().hasPrefix($0) }
        return (connection == .connected ? 0 : 1, isFirmware ? 1 : 0, isBuiltIn ? 0 : connector != nil ? 1 : 2)
    }
}
