import TactusAudioEngine
import TactusCore
import TactusDisplay

/// The output of `tactus devices`.
extension Inventory: JSONConvertible {
    package var json: JSON {
        ["displays": displays.outputs.map(json), "inputs": inputs.map(json), "sound_cards": cards.map(json)]
    }

    /// The text output: for each kind of device, a title and some lines about each device.
    package var sections: [(title: String, entries: [[String]])] {
        [
            ("Displays", displays.outputs.map(lines)),
            (
                "Input devices",
                inputs.map { ["\($0.name) (\($0.node))", "libevdev: \($0.evdevSummary)", "libinput: \($0.use)"] }
            ),
            ("Sound cards", cards.map { [$0.summary + ($0.isInUse ? ", in use" : ""), "setting: \($0.setting)"] }),
        ]
    }

    private func isShowing(on output: DisplayOutput) -> Bool { kiosk?.display?.output == output.description }

    private func lines(_ output: DisplayOutput) -> [String] {
        let modes = displays.modes[output.description] ?? []
        let listed = modes.prefix(6).joined(separator: " ") + (modes.count > 6 ? " and \(modes.count - 6) more" : "")
        return [output.summary + (isShowing(on: output) ? ", in use" : "")]
            + (modes.isEmpty ? [] : ["modes: \(listed)"])
            + ["setting: \(output.setting)"]
    }

    private func json(_ output: DisplayOutput) -> JSON {
        [
            "device": output.node, "connector": output.connector, "driver": output.driver,
            "status": output.connection.rawValue,
            "width": output.pixels.width, "height": output.pixels.height,
            "modes": displays.modes[output.description] ?? [],
            "in_use": isShowing(on: output), "setting": output.setting,
        ]
    }

    private func json(_ input: Input) -> JSON {
        [
            "device": input.node, "name": input.name, "libevdev": input.evdevSummary, "libinput": input.use,
            "accepted": input.status.map { $0.rejection == nil } ?? false, "touch": input.status?.canTouch ?? false,
        ]
    }

    private func json(_ card: ALSACard) -> JSON {
        [
            "id": card.id, "name": card.name, "kind": card.kind.rawValue, "connected": card.isConnected,
            "in_use": card.isInUse,
            "setting": card.setting,
        ]
    }
}

extension DisplayOutput {
    var setting: String { "display.device = \(node)" }
    var summary: String {
        "\(self) (\(driver)): \(connection.rawValue)" + (isUsable ? ", \(pixels.width)×\(pixels.height)" : "")
    }
}

extension ALSACard {
    var setting: String { "audio.device = \(pcmName)" }
    var summary: String { "\(name) (\(id), \(kind.rawValue))" + (isConnected ? "" : ", with nothing plugged in") }
}
