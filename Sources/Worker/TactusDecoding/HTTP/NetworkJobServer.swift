import TactusCore
import TactusWorkerProtocol

/// The worker's side of a `NetworkJob`.
package protocol NetworkJobPerforming: NetworkJob {
    func perform(with client: HTTPClient) throws -> Reply
}

/// The main loop of a worker in `network` mode.
package enum NetworkJobServer {
    /// Answers each job on `channel` until the channel closes.
    ///
    /// - Parameter jobTypes: The jobs that the worker can perform.
    package static func serve(_ jobTypes: [any NetworkJobPerforming.Type], on channel: WorkerChannel) throws {
        let client = HTTPClient()
        while let header = try? channel.receive(), let message = try channel.receive() {
            let name = String(decoding: header.payload, as: UTF8.self)
            guard let jobType = jobTypes.first(where: { $0.name == name }) else {
                throw TactusError("the worker has no job named \(name)", code: .unsupported)
            }
            try channel.send(perform(jobType, in: message, with: client))
        }
    }

    private static func perform<Job: NetworkJobPerforming>(
        _ jobType: Job.Type, in message: WorkerMessage, with client: HTTPClient
    ) -> WorkerMessage {
        let result: NetworkJobResult<Job.Reply>
        do { result = .reply(try message.decode(jobType).perform(with: client)) } catch {
            result = .failed(TactusError(error))
        }
        return WorkerMessage(kind: 0, encoding: result)
    }
}
