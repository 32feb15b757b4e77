import TactusCore
import TactusMedia
import TactusRadioBrowserProtocol
import TactusWorkerProtocol

/// The sender of jobs to Radio Browser: to the owner's server, or to a random public mirror and then to others.
@MainActor final class RadioBrowserClient {
    private static let mirrorDomain = ".api.radio-browser.info"
    /// The name that resolves to every mirror.
    private static let anyMirror = makeMirror(host: "all" + mirrorDomain)
    private static let maxAttemptCount = 3

    private let jobs: any NetworkJobRunning
    /// The servers in the order in which they are tried. Empty until the public mirrors have been listed.
    private var servers: [RadioBrowserServer]

    /// - Parameter url: The owner's server, or nil for the public mirrors.
    init(url: String?, jobs: any NetworkJobRunning) {
        self.jobs = jobs
        servers = url.map { [RadioBrowserServer(url: Self.makeBaseURL(from: $0), scope: .ofFirstHost)] } ?? []
    }

    /// Runs the job that `makeJob` returns on each server in turn, until one succeeds. Throws the last error.
    func run<Job: NetworkJob>(_ makeJob: (RadioBrowserServer) -> Job) async throws -> Job.Reply {
        if servers.isEmpty { servers = try await listMirrors() }
        var candidates = servers.prefix(Self.maxAttemptCount)
        while true {
            let server = candidates.popFirst() ?? Self.anyMirror
            do { return try await jobs.run(makeJob(server)) } catch {
                try Task.checkCancellation()
                if servers.contains(server) { servers = servers.filter { $0 != server } + [server] }
                if candidates.isEmpty { throw error }
            }
        }
    }

    /// Returns the public mirrors in random order, or none if they cannot be listed now.
    private func listMirrors() async throws -> [RadioBrowserServer] {
        let hosts = (try? await jobs.run(ListMirrors(server: Self.anyMirror))) ?? []
        try Task.checkCancellation()
        let validHosts = hosts.filter { host in
            host.hasSuffix(Self.mirrorDomain) && host.allSatisfy { $0.isLetter || $0.isNumber || ".-".contains($0) }
        }
        return Set(validHosts).shuffled().map { Self.makeMirror(host: $0) }
    }

    private static func makeMirror(host: String) -> RadioBrowserServer {
        RadioBrowserServer(url: "https://" + host, scope: .internet)
    }

    /// Returns `url` without a trailing slash or `/json`, which the jobs append.
    private static func makeBaseURL(from url: String) -> String {
        ["/", "/json"].reduce(url) { $0.hasSuffix($1) ? String($0.dropLast($1.count)) : $0 }
    }
}
