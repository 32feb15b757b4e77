// The sandboxed worker, the only program that opens media, so a bad file or drive cannot crash or hang the kiosk.
// Its first argument is a `WorkerMode`, and its standard input is a socket to its parent.
import Glibc
import TactusCore
import TactusDecoding
import TactusDemo
import TactusScanning
import TactusWorkerProtocol
import TactusWorkerSandbox

/// Asks the parent to repeat the current request in a new worker, and exits. Any thread may call it.
func exitForRestart() -> Never {
    try? WorkerChannel().send(.restartRequest)
    _exit(0)
}

do {
    let usageError = TactusError.usage("this is a helper that tactus starts for itself; see 'tactus help'")
    guard let mode = CurrentProcess.arguments.first.flatMap({ WorkerMode(rawValue: $0.description) }) else {
        throw usageError
    }
    let arguments = Array(CurrentProcess.arguments.dropFirst())
    let hasOutputDirectory = [.covers, .remoteCovers, .demo, .download, .listing].contains(mode)
    let sandbox = try WorkerSandbox.enter(mode: mode, outputDirectory: hasOutputDirectory ? arguments.first : nil)
    switch mode {
    case .covers, .remoteCovers: try runCoversMode(arguments, sandbox: sandbox)
    case .demo where arguments.count == 1: try DemoAlbum.write(to: arguments[0])
    case .demo: throw usageError
    case .download: try runDownloadMode()
    case .listing: try runListingMode()
    case .network: try runNetworkMode()
    case .probe: try runProbeMode(arguments)
    case .play: PlaybackServer(sandbox: sandbox).run()
    case .scan, .expand, .fetch:
        accessDeniedHandler = { if sandbox?.needsRestart(toRead: $0) == true { exitForRestart() } }
        try LibraryWorker.serve()
    }
} catch {
    CurrentProcess.fail(error, as: "tactus-media")
}
