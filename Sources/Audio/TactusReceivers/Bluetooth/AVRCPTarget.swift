import TactusCore
import TactusDBus
import TactusPlayerAPI

/// An MPRIS player registered with BlueZ, which sends its metadata to headphones and relays their buttons over AVRCP.
@MainActor final class AVRCPTarget {
    static let object = "/org/tactus/player"
    private static let interface = "org.mpris.MediaPlayer2.Player"

    private let bluez: BlueZ
    private let player: any PlayerControlling
    private let adapter: String
    private var publishedProperties: [String: DBusValue] = [:]

    init(bluez: BlueZ, adapter: String, player: any PlayerControlling) {
        self.bluez = bluez
        self.adapter = adapter
        self.player = player
        publishedProperties = Self.properties(of: player.status)
        var all = publishedProperties
        for capability in ["CanControl", "CanPlay", "CanPause", "CanGoNext", "CanGoPrevious"] {
            all[capability] = .bool(true)
        }
        bluez.send(adapter, "org.bluez.Media1", "RegisterPlayer", .object(Self.object), .dictionary(all))
        player.statusChanges.observe(self) { $0.publish($1, positionChanged: false) }
        player.events.observe(self) { this, event in
            if event == .seeked { this.publish(this.player.status, positionChanged: true) }
        }
    }

    deinit {
        MainActor.assumeIsolated { bluez.send(adapter, "org.bluez.Media1", "UnregisterPlayer", .object(Self.object)) }
    }

    /// Sends the player the command for `call`, the MPRIS method call that BlueZ makes for a headphone button.
    func handle(_ call: DBusConnection.IncomingMessage) {
        let commands: [String: Command] = [
            "Play": .play, "Pause": .pause, "Stop": .pause, "PlayPause": .togglePause, "Next": .next,
            "Previous": .previous,
        ]
        if let command = commands[call.member] { player.send(command) }
        bluez.link.reply(to: call)
    }

    private func publish(_ status: Status, positionChanged: Bool) {
        let new = Self.properties(of: status)
        var changed = new.filter { publishedProperties[$0.key] != $0.value }
        guard positionChanged || !changed.isEmpty else { return }
        publishedProperties = new
        changed["Position"] = Self.microseconds(status.position)
        bluez.link.emit(
            Self.object, DBusConnection.propertiesInterface, "PropertiesChanged",
            [.string(Self.interface), .dictionary(changed), .strings([])])
    }

    private static func properties(of status: Status) -> [String: DBusValue] {
        func text(_ text: String?) -> String { String((text ?? "").unicodeScalars.prefix(100)).printable }
        let track = status.track
        return [
            "PlaybackStatus": .string(
                status.state == .playing ? "Playing" : status.state == .paused ? "Paused" : "Stopped"),
            "Metadata": .dictionary([
                "xesam:title": .string(text(track?.displayTitle)), "xesam:artist": .strings([text(track?.artist)]),
                "xesam:album": .string(text(track?.album)), "mpris:length": microseconds(status.duration ?? 0),
            ]),
        ]
    }

    private static func microseconds(_ seconds: Double) -> DBusValue { .int64(Int64(Int(rounding: seconds * 1e6))) }
}
