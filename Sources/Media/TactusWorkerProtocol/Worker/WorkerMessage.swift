import FoundationEssentials
import TactusCore

/// One message to or from a worker. On the wire: a 32-bit little-endian payload length, the kind, the payload.
package struct WorkerMessage: Equatable, Sendable {
    package static let payloadLimit = 32 << 20
    static let headerLength = 5
    /// A worker's request to be replaced: its sandbox predates a file that it has been asked to read.
    package static let restartRequest = WorkerMessage(kind: 255)

    /// The message type, whose values each worker mode defines.
    package var kind: UInt8
    package var payload: [UInt8]

    package init(kind: UInt8, payload: [UInt8] = []) {
        self.kind = kind
        self.payload = payload
    }

    package init(kind: UInt8, encoding value: some Encodable) {
        let encoder = JSONEncoder()
        // A non-finite number, such as a corrupt duration, is encoded as "", so the receiver gets a decoding error.
        encoder.nonConformingFloatEncodingStrategy = .convertToString(
            positiveInfinity: "", negativeInfinity: "", nan: "")
        self.init(kind: kind, payload: Array((try? encoder.encode(value)) ?? Data()))
    }

    package func decode<Value: Decodable>(_ type: Value.Type) throws(TactusError) -> Value {
        guard let value = try? JSONDecoder().decode(type, from: Data(payload)) else {
            throw TactusError(
                "cannot decode \(Value.self) from worker message kind \(kind) (\(payload.count) bytes)",
                code: .invalidData)
        }
        return value
    }

    package var wireBytes: [UInt8] {
        (0..<4).map { UInt8(truncatingIfNeeded: payload.count >> ($0 * 8)) } + [kind] + payload
    }

    /// Removes and returns the first message in `bytes`, or returns nil if it is incomplete.
    package static func take(from bytes: inout [UInt8]) throws(TactusError) -> WorkerMessage? {
        guard bytes.count >= headerLength else { return nil }
        let length = (0..<4).reduce(0) { $0 | Int(bytes[$1]) << ($1 * 8) }
        guard length <= payloadLimit else {
            throw TactusError(
                "a worker message has \(length) bytes, over the limit of \(Self.payloadLimit)", code: .limitExceeded)
        }
        guard bytes.count >= headerLength + length else { return nil }
        defer { bytes.removeFirst(headerLength + length) }
        return WorkerMessage(kind: bytes[4], payload: Array(bytes[headerLength..<headerLength + length]))
    }
}
