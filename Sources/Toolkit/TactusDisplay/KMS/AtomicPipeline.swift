import CDRM
import Glibc
import TactusCore

/// A `Pipeline` that updates a primary plane, a CRTC and a connector with atomic KMS commits.
struct AtomicPipeline: Pipeline {
    private typealias Change = (object: Properties, values: KeyValuePairs<String, UInt32>)

    let name = "atomic KMS"
    private let card: DRMDevice
    private let connector: Connector
    private let crtc: Properties
    private let plane: Properties

    /// Returns nil if the driver does not support atomic mode setting.
    init?(card: DRMDevice, connector: Connector, crtc: UInt32) {
        guard drmSetClientCap(card.file.raw, UInt64(DRM_CLIENT_CAP_ATOMIC), 1) == 0,
            let plane = card.primaryPlane(for: crtc)
        else { return nil }
        self.card = card
        self.connector = connector
        self.crtc = Properties(of: crtc, card: card)
        self.plane = plane
    }

    func start(with buffer: DumbBuffer) throws(SystemError) {
        let mode = try blob([connector.mode])
        defer { drmModeDestroyPropertyBlob(card.file.raw, mode) }
        let width = UInt32(connector.mode.hdisplay)
        let height = UInt32(connector.mode.vdisplay)
        let changes: [Change] = [
            // A connector lists its CRTC only to atomic clients, so its properties are read afresh.
            (
                Properties(of: connector.id, card: card),
                ["CRTC_ID": crtc.object, "link-status": UInt32(DRM_MODE_LINK_STATUS_GOOD)]
            ),
            (crtc, ["MODE_ID": mode, "ACTIVE": 1]),
            (plane, ["FB_ID": buffer.framebufferID, "CRTC_ID": crtc.object]),
            (plane, ["SRC_X": 0, "SRC_Y": 0, "SRC_W": width << 16, "SRC_H": height << 16]),
            (plane, ["CRTC_X": 0, "CRTC_Y": 0, "CRTC_W": width, "CRTC_H": height]),
            // Resets any plane rotation that the console set, because frames are rotated in software.
            (plane, ["rotation": UInt32(DRM_MODE_ROTATE_0)]),
        ]
        try commit(changes, flags: DRM_MODE_ATOMIC_ALLOW_MODESET | DRM_MODE_ATOMIC_TEST_ONLY, "try the mode")
        try commit(changes, flags: DRM_MODE_ATOMIC_ALLOW_MODESET, "set the mode")
    }

    func flip(to buffer: DumbBuffer, damage: [PixelRect]) throws(SystemError) {
        let edges = damage.map {
            drm_mode_rect(x1: Int32($0.x), y1: Int32($0.y), x2: Int32($0.maxX), y2: Int32($0.maxY))
        }
        let clips = plane.id("FB_DAMAGE_CLIPS") == nil || edges.isEmpty ? 0 : try blob(edges)
        defer { if clips != 0 { drmModeDestroyPropertyBlob(card.file.raw, clips) } }
        try commit(
            [(plane, ["FB_ID": buffer.framebufferID, "FB_DAMAGE_CLIPS": clips])],
            flags: DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, "show a frame")
    }

    /// Commits `changes` atomically. A property that the driver lacks is optional, and is skipped.
    private func commit(
        _ changes: [Change], flags: Int32, _ action: String
    ) throws(SystemError) {
        let request = drmModeAtomicAlloc()
        defer { drmModeAtomicFree(request) }
        for (object, values) in changes {
            for (name, value) in values {
                if let id = object.id(name) { drmModeAtomicAddProperty(request, object.object, id, UInt64(value)) }
            }
        }
        try card.check(drmModeAtomicCommit(card.file.raw, request, UInt32(flags), nil), action)
    }

    private func blob<Element: BitwiseCopyable>(_ elements: [Element]) throws(SystemError) -> UInt32 {
        var id: UInt32 = 0
        let result = elements.withUnsafeBytes {
            drmModeCreatePropertyBlob(card.file.raw, $0.baseAddress, $0.count, &id)
        }
        try card.check(result, "describe a frame")
        return id
    }
}

extension DRMDevice {
    fileprivate func primaryPlane(for crtc: UInt32) -> Properties? {
        guard let index = crtcs.firstIndex(of: crtc), let list = drmModeGetPlaneResources(file.raw) else { return nil }
        defer { drmModeFreePlaneResources(list) }
        for id in Array(from: list.pointee.planes, count: list.pointee.count_planes) {
            guard let plane = drmModeGetPlane(file.raw, id) else { continue }
            defer { drmModeFreePlane(plane) }
            guard plane.pointee.possible_crtcs >> index & 1 == 1, [0, crtc].contains(plane.pointee.crtc_id) else {
                continue
            }
            let properties = Properties(of: id, card: self)
            if properties.value("type") == UInt64(DRM_PLANE_TYPE_PRIMARY) { return properties }
        }
        return nil
    }
}
