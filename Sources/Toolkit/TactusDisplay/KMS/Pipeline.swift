import CDRM
import TactusCore

/// An interface for mode setting and page flipping on one connector, through atomic or legacy KMS.
protocol Pipeline {
    var name: String { get }

    /// Sets the mode and shows `buffer`, synchronously.
    func start(with buffer: DumbBuffer) throws(SystemError)
    /// Schedules a page flip to `buffer` at the next vertical blank, with a completion event.
    func flip(to buffer: DumbBuffer, damage: [PixelRect]) throws(SystemError)
}

/// The pipeline for drivers without atomic mode setting, which cannot receive damage rectangles.
struct LegacyPipeline: Pipeline {
    let name = "legacy KMS"
    let card: DRMDevice
    let connector: Connector
    let crtc: UInt32

    func start(with buffer: DumbBuffer) throws(SystemError) {
        var id = connector.id
        var mode = connector.mode
        try card.check(drmModeSetCrtc(card.file.raw, crtc, buffer.framebufferID, 0, 0, &id, 1, &mode), "set the mode")
    }

    func flip(to buffer: DumbBuffer, damage: [PixelRect]) throws(SystemError) {
        let flags = UInt32(DRM_MODE_PAGE_FLIP_EVENT)
        try card.check(drmModePageFlip(card.file.raw, crtc, buffer.framebufferID, flags, nil), "show a frame")
    }
}
