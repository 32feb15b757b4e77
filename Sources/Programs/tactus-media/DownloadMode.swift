import TactusDecoding
import TactusWorkerProtocol

/// Runs `download DIRECTORY`, which receives one `FileDownload` and sends its events.
func runDownloadMode() throws {
    let channel = WorkerChannel()
    guard let request = try channel.receive()?.decode(FileDownload.self) else { return }
    FileDownloader.run(request) { try? channel.send(WorkerMessage(kind: 0, encoding: $0)) }
}
