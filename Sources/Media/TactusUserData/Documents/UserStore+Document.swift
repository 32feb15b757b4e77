import FoundationEssentials
import TactusCore

extension UserStore {
    /// The descriptor of one JSON file of the store: its name, format version and default value.
    package struct Document<Value: Codable & Equatable & Sendable>: Sendable {
        /// The accessors for a document's items, such as paired clients, whose removal must survive a failed write.
        struct Revocation: Sendable {
            let listIDs: @Sendable (Value) -> [String]
            let removeItems: @Sendable (inout Value, _ ids: Set<String>) -> Void
        }

        package let name: Path
        package let empty: Value
        let version: Int
        /// Whether the value stays in memory after a read.
        package let isCached: Bool
        private(set) var revocation: Revocation?

        package init(_ name: Path, version: Int = 1, empty: Value, isCached: Bool = true) {
            self.name = name
            self.version = version
            self.empty = empty
            self.isCached = isCached
        }

        /// Returns a copy of the descriptor for which a removed item stays removed after a restart, even if the file
        /// could not be rewritten.
        ///
        /// - Parameter listIDs: Returns the identifier of each item in a value.
        /// - Parameter removeItems: Removes the items with the given identifiers from a value.
        package func revocable(
            listIDs: @escaping @Sendable (Value) -> [String],
            removeItems: @escaping @Sendable (inout Value, _ ids: Set<String>) -> Void
        ) -> Self {
            var document = self
            document.revocation = Revocation(listIDs: listIDs, removeItems: removeItems)
            return document
        }

        /// Decodes `bytes`, which were read from `file`. The error has the code `.unsupported` if the format version is
        /// too new.
        func decode(_ bytes: [UInt8], from file: Path) throws -> Value {
            let limit = UserStore.maxDelimiterCount
            let stored = JSONStructure.decode(Envelope<Value>.self, from: bytes, maxDelimiterCount: limit)
            let storedVersion =
                stored?.version ?? JSONStructure.decode(Header.self, from: bytes, maxDelimiterCount: limit)?.version
            if let storedVersion, storedVersion > version {
                try checkFormatVersion(storedVersion, supported: 1...version, of: file)
            }
            guard let stored else { throw TactusError(translatable("\(file) is damaged"), code: .invalidData) }
            return stored.value
        }

        package func encode(_ value: Value) throws -> [UInt8] {
            let bytes = Array(try JSONEncoder().encode(Envelope(version: version, value: value)))
            guard bytes.count <= UserStore.maxFileSize,
                JSONStructure.isWithinLimits(bytes, maxDelimiterCount: UserStore.maxDelimiterCount)
            else { throw UserStore.makeSizeError(for: name) }
            return bytes
        }
    }

    static let maxFileSize = 16 << 20
    /// The limit on JSON delimiters, which bounds the memory for decoding a document. 5,000 RFID bindings need about a
    /// tenth of it.
    static let maxDelimiterCount = 2_000_000

    static func makeSizeError(for name: Path) -> TactusError {
        TactusError("that would take \(name) over the limit of \(maxFileSize >> 20) MB", code: .limitExceeded)
    }
}

/// The top-level object of a document's file.
private struct Envelope<Value: Codable>: Codable {
    var version: Int
    var value: Value
}

/// The part of an `Envelope` that is readable in any format version.
private struct Header: Decodable {
    var version: Int
}
