import Glibc
import TactusCore
import TactusDecoding
import TactusWorkerProtocol
import TactusWorkerSandbox

/// Runs `covers [CACHE-DIRECTORY CACHE-BYTES]`, which replies to each `CoverRequest` until the socket closes.
func runCoversMode(_ arguments: [Path], sandbox: FileSandbox?) throws {
    nice(5)  // Playback and the UI have priority.
    let channel = WorkerChannel()
    var isFirstRequest = true
    let cacheLimit = arguments.last.flatMap { Int64($0.description) } ?? 0
    let finder = CoverFinder(cacheDirectory: arguments.first, cacheLimit: cacheLimit)
    accessDeniedHandler = {
        if sandbox?.needsRestart(toRead: $0, mayHaveNewPaths: !isFirstRequest) == true { exitForRestart() }
    }
    while let message = try? channel.receive() {
        let reply = finder.makeReply(try message.decode(CoverRequest.self))
        try? channel.send(WorkerMessage(kind: message.kind, payload: reply))
        isFirstRequest = false
    }
}
