import TactusCore
import TactusDecoding
import TactusText
import TactusWorkerProtocol

/// Runs `probe PATH [CODE-PAGE]`, which sends one `ProbeReport`.
func runProbeMode(_ arguments: [Path]) throws {
    guard let path = arguments.first else { throw TactusError.usage("probe needs a file") }
    let channel = WorkerChannel()
    let tagReader = TagReader(
        textDecoder: arguments.dropFirst().first.map { TextDecoder(codePage: $0.description) } ?? .standard)
    let report = ProbeReport(decoding: path, tagReader: tagReader) {
        (try? channel.send(WorkerMessage(kind: ProbeReport.Message.progress.rawValue))) != nil
    }
    try channel.send(WorkerMessage(kind: ProbeReport.Message.report.rawValue, encoding: report))
}
