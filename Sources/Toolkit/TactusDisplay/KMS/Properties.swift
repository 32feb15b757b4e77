import CDRM

/// The properties of a connector, CRTC or plane, by name. Their IDs differ from driver to driver.
struct Properties {
    let object: UInt32
    private var byName: [String: (id: UInt32, value: UInt64)] = [:]

    init(of object: UInt32, card: DRMDevice) {
        self.object = object
        guard let list = drmModeObjectGetProperties(card.file.raw, object, UInt32(DRM_MODE_OBJECT_ANY)) else { return }
        defer { drmModeFreeObjectProperties(list) }
        let count = list.pointee.count_props
        for (id, value) in zip(
            Array(from: list.pointee.props, count: count), Array(from: list.pointee.prop_values, count: count))
        {
            guard let property = drmModeGetProperty(card.file.raw, id) else { continue }
            defer { drmModeFreeProperty(property) }
            let name = withUnsafeBytes(of: property.pointee.name) {
                String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self)
            }
            byName[name] = (id, value)
        }
    }

    func id(_ name: String) -> UInt32? { byName[name]?.id }

    /// Returns the value that the property `name` had when the properties were read.
    func value(_ name: String) -> UInt64? { byName[name]?.value }
}
