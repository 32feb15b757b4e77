import TactusCore
import TactusUdev

/// The list of displays in `/sys`. It opens no device, because opening a free DRM device makes the process its master.
package struct DisplayScan {
    /// The paths of all DRM devices, including those with no connector.
    package let cards: [String]
    package let outputs: [DisplayOutput]
    /// The mode names, such as `800x480`, by the output's description.
    package let modes: [String: [String]]

    package init(choice: DisplayChoice) {
        let udev = Udev()
        var outputs: [DisplayOutput] = []
        var modes: [String: [String]] = [:]
        for device in udev.devices(in: "drm") {
            guard let output = DisplayOutput(connector: device) else { continue }
            outputs.append(output)
            // A size is listed once for each refresh rate.
            modes[output.description] = device.modes.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
        }
        cards = udev.cards.compactMap(\.node)
        self.outputs = outputs + udev.framebuffers(for: choice).compactMap(DisplayOutput.init(framebuffer:))
        self.modes = modes
    }
}

extension DisplayOutput {
    fileprivate init?(connector device: UdevDevice) {
        guard let status = device.attribute("status"), let card = device.parent, let node = card.node else {
            return nil
        }
        let name = String(device.name.dropFirst(card.name.count + 1))
        guard !name.hasPrefix("Writeback") else { return nil }
        self.init(
            node: node, driver: card.driver ?? "unknown", pixels: firstSize(in: device.modes.first), connector: name)
        connection = Connection(rawValue: status) ?? .unknown
        // Bytes 21 and 22 of an EDID are the size in centimetres.
        if let edid = try? Files.read(Path(device.systemPath) / "edid"), edid.count >= 128 {
            millimetres = Size(width: Double(edid[21]) * 10, height: Double(edid[22]) * 10)
        }
    }

    fileprivate init?(framebuffer device: UdevDevice) {
        guard let node = device.node else { return nil }
        let size = firstSize(in: device.modes.first ?? device.attribute("virtual_size"))
        self.init(node: node, driver: device.framebufferName, pixels: size)
    }
}

extension UdevDevice {
    fileprivate var modes: [String] { (attribute("modes") ?? "").split(separator: "\n").map { String($0) } }
}

/// Parses the first two numbers of a sysfs mode string: `800x480`, `U:800x480p-0` or `800,480`.
private func firstSize(in text: String?) -> PixelSize {
    let numbers = (text ?? "").split { !$0.isNumber }.compactMap { Int($0) } + [0, 0]
    return PixelSize(width: numbers[0], height: numbers[1])
}
