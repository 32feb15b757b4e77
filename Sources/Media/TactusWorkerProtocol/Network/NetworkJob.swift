import TactusCore

/// A request that a worker in `network` mode performs: it fetches documents, parses them and returns a `Reply`.
///
/// The worker's side is a conformance to `NetworkJobPerforming`. A job travels on the worker's socket, so it may hold
/// credentials.
package protocol NetworkJob: Codable, Sendable {
    associatedtype Reply: Codable & Sendable
}

extension NetworkJob {
    /// The name by which the worker finds the job's type.
    package static var name: String { String(reflecting: Self.self) }
}

/// A worker's answer to one `NetworkJob`.
package enum NetworkJobResult<Reply: Codable & Sendable>: Codable, Sendable {
    case reply(Reply)
    case failed(TactusError)

    func get() throws(TactusError) -> Reply {
        switch self {
        case .reply(let reply): return reply
        case .failed(let error): throw error
        }
    }
}
