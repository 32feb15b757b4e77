import Glibc
import PlayerTestSupport
import TactusCore
import TactusMedia
import TestSupport
import Testing

/// Playback through Debian's Snapcast server and clients, on loopback.
@MainActor @Suite(.enabled(if: Fixtures.hasTool("snapserver") && Fixtures.hasTool("snapclient")))
struct SnapcastTests {
    private static let period = 4800

    @Test func twoRoomsHearTheSameSamplesAndAServerRestartIsSurvived() async throws {
        let fixture = try PlayerFixture(.realTime) { settings, directory in
            settings.audioDevice = "snapcast:\(directory)/pipe"
        }
        let directory = fixture.directory.path
        let port = try LoopbackPort().number
        let sawtooth = Wave(
            rate: 48000, channels: 2, samples: (0..<Self.period * 5).flatMap { [$0 % Self.period + 1, 7] })
        try await fixture.send(.setRepeat(.one))
        let error = try await fixture.errorFromSending(
            .open([fixture.track("a", sawtooth)], .keepingShuffle(from: nil)))
        #expect(error?.description.hasPrefix("No Snapcast server") == true)

        var server: ChildProcess? = try startServer(in: directory, port: port)
        try await fixture.wait { fixture.status.format != nil }
        let rooms = ["kitchen", "study"].map { directory / Path($0) }
        let clients = try rooms.map { room in
            try ChildProcess(
                "snapclient",
                arguments: [
                    "--host", "127.0.0.1", "--port", "\(port)", "--hostID", room.name, "--logsink", "null", "--player",
                    "file:filename=\(room)",
                ])
        }
        try await fixture.wait { rooms.allSatisfy(containsSawtooth) }
        #expect(fixture.status.isBitPerfect)

        withExtendedLifetime((server, clients)) {}
        server = nil
        try await fixture.wait { fixture.status.state == .paused }
        server = try startServer(in: directory, port: try LoopbackPort().number)
        try await fixture.wait { fixture.status.state == .playing }
        try await fixture.play(fixture.track("cd", .sine(hertz: 100, seconds: 2, rate: 44100)))
        #expect(fixture.status.format == AudioFormat(rate: 48000, channels: 2, sample: .s16))
        withExtendedLifetime(server) {}
    }

    private func startServer(in directory: Path, port: Int) throws -> ChildProcess {
        let configuration = """
            [server]
            datadir = \(directory)
            mdns_enabled = false
            [http]
            enabled = false
            [tcp]
            enabled = false
            [stream]
            bind_to_address = 127.0.0.1
            port = \(port)
            source = pipe://\(directory)/pipe?name=Tactus&sampleformat=48000:16:2
            [logging]
            sink = null
            """
        try Files.write(Array(configuration.utf8), to: directory / "snapserver.conf")
        // Older versions announce themselves whatever they are told, unless they cannot reach Avahi.
        let noBus: Path = "DBUS_SYSTEM_BUS_ADDRESS=unix:path=/nonexistent"
        return try ChildProcess("env", arguments: [noBus, "snapserver", "--config", directory / "snapserver.conf"])
    }

    /// Looks for half a period, sample for sample: a client keeps time by dropping or doubling a frame now and then.
    private func containsSawtooth(_ room: Path) -> Bool {
        let expected = (1...Int16(Self.period / 2)).flatMap { frame -> [Int16] in [frame, 7] }
        guard let recorded = try? Files.read(room, limit: 1 << 28) else { return false }
        return stride(from: 0, to: recorded.count - 2 * expected.count, by: 4).reversed().prefix(4 * Self.period)
            .contains {
                offset in
                recorded.withUnsafeBytes {
                    $0.baseAddress.map { memcmp($0 + offset, expected, 2 * expected.count) } == 0
                }
            }
    }
}
