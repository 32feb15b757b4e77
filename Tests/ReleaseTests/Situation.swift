import Glibc
import TactusCore
import TestSupport

/// A starting state of the kiosk. Each has a file of answers in a release's directory.
enum Situation: String, CaseIterable {
    /// Stopped again after a start on the release's state, so that commands read the settings from the disk.
    case settings
    /// The release's state without its music, so that all it lists comes from the stored catalogue.
    case catalogue
    /// The release's state and music. Nothing takes the sound, so positions stay where they were stored.
    case player
    /// The release's music, and no state.
    case interface
    /// The release's state and music, with the web remote and MPD listening.
    case userData = "user-data"
    /// The release's music, and its backup restored into an empty state directory.
    case backup
    /// The release's music and no state, with the web remote and MPD listening.
    case remotes

    var file: Path { "\(rawValue).jsonl" }

    /// Stored data must come back whole and in order. An interface may gain rows.
    var isExact: Bool { [.catalogue, .player, .userData].contains(self) }

    func start(_ release: Release) throws -> RunningKiosk {
        let kiosk: RunningKiosk
        switch self {
        case .settings:
            kiosk = try Self.startKiosk([], in: release.unpack("state"))
            kiosk.stop()
            return kiosk
        case .interface: return try Self.startKiosk([Release.music], in: release.unpack("music"))
        case .remotes:
            return try Self.startKiosk([Release.music] + Self.makeRemoteOptions(), in: release.unpack("music"))
        case .catalogue: kiosk = try Self.startKiosk(Self.deaf, in: release.unpack("state"))
        case .player: kiosk = try Self.startKiosk(Self.deaf, in: release.unpack("state", "music"))
        case .userData:
            kiosk = try Self.startKiosk(Self.deaf + Self.makeRemoteOptions(), in: release.unpack("state", "music"))
        case .backup:
            let directory = try release.unpack("music", Release.backupName)
            kiosk = try Self.startKiosk(Self.deaf + ["--set", "ui.visitor=off"], in: directory)
            try kiosk.run("restore", Release.backupName, "--yes")
        }
        try kiosk.run("library", "scan")
        return kiosk
    }

    /// Starts a kiosk in a time zone where it is about noon, so that no stored alarm or closing time interferes.
    static func startKiosk(_ arguments: [Path], in directory: TemporaryDirectory) throws -> RunningKiosk {
        let hoursWestOfUTC = time(nil) / 3600 % 24 - 12
        return try RunningKiosk(arguments, in: directory, environment: ["TZ": Path("XXX\(hoursWestOfUTC)")])
    }

    private static func makeRemoteOptions() throws -> [Path] {
        let settings = [
            "web.listen=127.0.0.1:\(try LoopbackServer.freePort())", "mpd.listen=/proc/self/cwd/mpd", "ui.visitor=off",
        ]
        return settings.flatMap { ["--set", Path($0)] }
    }

    /// Options for an output that takes no sound, and for no programme, which would replace the stored queue.
    static let deaf: [Path] = ["--audio", "snapcast:/proc/self/cwd/absent", "--set", "player.start_with=none"]
}
