import Glibc
import TactusConfig
import TactusCore
import TactusDSP
import TactusMedia
import TactusPlayerAPI

extension Preview {
    /// Previews of the receivers, the meters, and the sound and Bluetooth settings.
    package static let sound: [Preview] = [
        Preview("airplay") { fixture in
            fixture.player.playFromReceiver(.previewAirPlay, capabilities: [.pause, .skip])
            await fixture.showNowPlaying()
        },
        Preview("bluetooth") { fixture in
            fixture.player.playFromReceiver(.previewBluetooth, capabilities: [])
            await fixture.showNowPlaying()
        },
        meters("vu", .vu, isIdle: false), meters("spectrum", .spectrum, isIdle: false),
        meters("vu-idle", .vu, isIdle: true), meters("spectrum-idle", .spectrum, isIdle: true),
        settings("sound-settings", "settings.sound"),
        settings("equaliser-off", "settings.equaliser"),
        settings("equaliser") { fixture in
            let bands =
                "low_shelf 105 5.5 0.7, peak 210 -3 0.9, peak 1400 2.5 1.6, peak 3300 -4 2.5, high_shelf 9000 3 0.7"
            fixture.settings.settings.audioEQ = EqualiserSpec(bands) ?? .off
            await fixture.navigate("settings.equaliser")
        },
        settings("phone-settings", "settings.wifi", "settings.wireless"),
        settings("bluetooth-off", "settings.wifi", "settings.wireless", "settings.bluetooth_devices"),
        bluetooth("bluetooth-devices") { _, _ in },
        bluetooth("bluetooth-pairing") { fixture, _ in await fixture.navigate("add.phone") },
        bluetooth("bluetooth-request") { fixture, bluetooth in
            await fixture.navigate("add.phone")
            bluetooth.askToPair(as: "Green phone")
        },
        bluetooth("bluetooth-search") { fixture, _ in await fixture.navigate("add.headphones") },
    ]

    private static func meters(_ name: String, _ style: MeterStyle, isIdle: Bool) -> Preview {
        Preview(name) { fixture in
            await fixture.showMeters(style, isIdle: isIdle)
            await fixture.advance(4)
        }
    }

    private static func bluetooth(
        _ name: String, _ actions: @escaping @MainActor @Sendable (ScreenFixture, PreviewBluetooth) async -> Void
    ) -> Preview {
        settings(name) { fixture in
            let bluetooth = PreviewBluetooth(in: fixture.system)
            await fixture.navigate("settings.wifi", "settings.wireless", "settings.bluetooth_devices")
            await actions(fixture, bluetooth)
        }
    }
}

extension ScreenFixture {
    package func showMeters(_ style: MeterStyle, isIdle: Bool) async {
        player.tapSource = PreviewSignal().next
        await showScreens { options in
            options.settings.uiMeters = style
            options.settings.displayIdle = style == .vu ? .vu : .spectrum
        }
        screens?.isIdle = isIdle
    }
}

extension SourceDescriptor {
    package static let previewAirPlay = SourceDescriptor(receiverID: "airplay", title: "AirPlay", iconName: "airplay")
    package static let previewBluetooth = SourceDescriptor(
        receiverID: "bluetooth", title: "Bluetooth", iconName: "bluetooth")
}

extension PreviewPlayer {
    package func playFromReceiver(_ source: SourceDescriptor, capabilities: NowPlaying.Capabilities) {
        var nowPlaying = NowPlaying(source: source)
        nowPlaying.track = Track(
            path: "", title: "Night Bus", artist: "The North Quartet", album: "Meltwater")
        nowPlaying.state = .playing
        nowPlaying.capabilities = capabilities
        nowPlaying.position = 61
        nowPlaying.duration = 214
        nowPlaying.encoding = .init(
            codec: source == .previewAirPlay ? "alac" : "sbc", rate: 44100, channels: 2,
            bits: source == .previewAirPlay ? 16 : nil)
        status.nowPlaying = nowPlaying
    }
}

/// A test signal for the meters: a chord over noise, at a changing level. It is precomputed, so that a benchmark
/// measures only the meters.
private final class PreviewSignal {
    private var callCount = 0
    private let buffers: [[Int32]] = [0.2, 1, 0.5, 0.9, 0.15, 0.7].map { level in
        var random = SeededRandom(seed: 1)
        var noise = 0.0
        return (0..<2910).flatMap { frame -> [Int32] in
            noise += 0.2 * (Double.random(in: -1...1, using: &random) - noise)
            let time = 2 * Double.pi * Double(frame) / 44100
            let chord: Double = 0.22 * sin(90 * time) + 0.1 * sin(350 * time) + 0.05 * sin(1400 * time)
            let value: Double = level * (chord + 0.25 * noise)
            return [Int32(value * 0x1p31), Int32(value * 0x1.8p30)]
        }
    }

    func next(seconds: Double) -> AudioTapBuffer? {
        callCount += 1
        return AudioTapBuffer(
            rate: 44100, channels: 2,
            samples: Array(buffers[callCount / 3 % buffers.count].prefix(2 * Int(seconds * 44100)))
        )
    }
}
