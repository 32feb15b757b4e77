import TactusServerClients
import TactusServerProtocol
import TactusWorkerProtocol

/// Runs `listing DIRECTORY`, which receives one `ListingRequest` and sends its events.
func runListingMode() throws {
    let channel = WorkerChannel()
    guard let request = try channel.receive()?.decode(ListingRequest.self) else { return }
    ServerLister(request) { try? channel.send(WorkerMessage(kind: 0, encoding: $0)) }.run()
}
