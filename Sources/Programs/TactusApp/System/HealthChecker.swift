import TactusCore
import TactusHost
import TactusLocalProvider

/// The model of the Health page. It runs `tactus doctor` and `tactus report` as child processes, so that the libraries
/// that they load do not stay in memory.
@MainActor
final class HealthChecker: HealthChecking {
    private nonisolated static let maxUnreadableFileCount = 500
    private nonisolated static let timeout = Duration.seconds(120)

    private let options: LaunchOptions
    private let local: LocalProvider

    init(_ options: LaunchOptions, local: LocalProvider) {
        self.options = options
        self.local = local
    }

    func checkHealth() async -> HealthReport {
        let stateDirectory = options.sources.stateDirectory
        let musicDirectory = local.findMusicDirectory(stateDirectory: stateDirectory) ?? stateDirectory
        var report = await runBlocking { [options] () -> HealthReport in
            var report = HealthReport()
            do { report.findings = try Self.runDoctor(for: options) } catch {
                report.findings = [
                    .init(check: "doctor", isFailure: true, detail: TactusError(error).message.description)
                ]
            }
            report.freeBytes = Files.freeSpace(at: musicDirectory)
            report.address = NetworkAddress.current.addresses.first
            return report
        }
        let errors = try? await local.query { try $0.catalogue.errors(in: 0..<Self.maxUnreadableFileCount) }
        report.unreadableFiles = (errors ?? []).map { .init(path: $0.path, reason: $0.reason) }
        return report
    }

    /// Returns the archive that `tactus report` writes.
    func makeReport() async throws -> [UInt8] {
        try await runBlocking { [options] in
            let directory = try Files.createTemporaryDirectory(CurrentProcess.temporaryDirectory / "tactus-")
            defer { try? Files.removeTree(directory) }
            let archive = directory / "report.tar.gz"
            try Self.runCommand(["report", archive], for: options).requireSuccess()
            return try Files.read(archive)
        }
    }

    private nonisolated static func runDoctor(for options: LaunchOptions) throws -> [HealthReport.Finding] {
        // The doctor exits with an error if a check fails, so only its output shows whether it ran.
        let output = try runCommand(["doctor", "--json"], for: options)
        guard let checks = try JSON(parsing: output.bytes)["checks"].array else {
            throw TactusError(Message(verbatim: output.standardError))
        }
        return checks.filter { $0["status"].string != "ok" }.map { (check: JSON) in
            HealthReport.Finding(
                check: check["name"].string ?? "", isFailure: check["status"].string == "fail",
                detail: (check["detail"].string ?? "").printable,
                fileName: check["file"].string.map { Path($0).name.description.printable })
        }
    }

    /// Runs `tactus` with `arguments` and the socket, state directory and configuration file of this instance.
    private nonisolated static func runCommand(_ arguments: [Path], for options: LaunchOptions) throws
        -> ChildProcess.Output
    {
        var arguments = arguments
        arguments += ["--socket", options.socket, "--state-dir", options.sources.stateDirectory]
        if Files.exists(options.sources.file) { arguments += ["--config", options.sources.file] }
        return try ChildProcess.run(CurrentProcess.findExecutable("tactus"), arguments, timeout: timeout)
    }
}
