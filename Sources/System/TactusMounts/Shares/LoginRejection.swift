import FoundationEssentials
import TactusCore
import TactusHost

/// The persistent record that a server rejected a share's login. It limits the retry rate, across reboots too.
struct LoginRejection: Codable, Equatable {
    /// The retry delay after a reboot: longer than Windows takes to reset its failure count, and short enough for a
    /// device that runs for under an hour.
    private static let maxDelayAfterBoot = Duration.seconds(900)

    private var version = 1
    /// The server's error. The property name is a JSON key in saved files, so it must not change.
    let problem: ShareError
    private let bootID: String
    private let uptimeSeconds: Double

    init(_ problem: ShareError, bootID: String, uptime: Duration) {
        self.problem = problem
        self.bootID = bootID
        uptimeSeconds = uptime.seconds
    }

    /// Reads the saved rejection of `share`, or returns nil if there is none.
    init?(of share: Share, on machine: Machine) {
        guard let bytes = try? Files.read(machine.resolve(share.rejectionFile)),
            let rejection = try? JSONDecoder().decode(Self.self, from: Data(bytes))
        else { return nil }
        self = rejection
    }

    /// Whether the login may be tried again: `retryInterval` after the rejection, or `maxDelayAfterBoot` into a later
    /// boot. The wall clock is unreliable after a reboot, so only `uptime` counts.
    func allowsRetry(after retryInterval: Duration, bootID: String, uptime: Duration) -> Bool {
        bootID == self.bootID
            ? uptime - .seconds(uptimeSeconds) >= retryInterval : uptime >= min(retryInterval, Self.maxDelayAfterBoot)
    }

    func save(for share: Share, on machine: Machine) throws {
        let file = machine.resolve(share.rejectionFile)
        try Files.createDirectory(file.parent, mode: 0o700)
        try Files.replace(file, with: Array(try JSONEncoder().encode(self)))
    }
}
