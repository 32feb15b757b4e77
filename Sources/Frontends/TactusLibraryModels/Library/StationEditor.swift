import TactusCore
import TactusMedia
import TactusPlaylists

/// The operations that add, rename and correct radio stations. A URL is saved only after its stream has played.
@MainActor
package struct StationEditor {
    private let library: any LibraryBrowsing

    package init(library: any LibraryBrowsing) { self.library = library }

    /// Returns the list of the station directory that the user's `text` asks for, or nil if `text` is a URL.
    package static func makeDirectoryQuery(for text: String) -> BrowseQuery? {
        text.isEmpty ? .stationDirectory : isAddress(text) ? nil : .searchIn(.stationDirectory, text)
    }

    /// Whether `text` has the form of a URL or of its start, with or without a scheme, and not that of a name such as
    /// "98.5 FM".
    private static func isAddress(_ text: String) -> Bool {
        let host = text.prefix { $0 != "/" }
        let hasDomain = host.split(separator: ".").count > 1 && (host.last?.isLetter == true || host.count > 6)
        let hasURLPrefix = ["http", "www."].contains { text.lowercased().hasPrefix($0) }
        return text.contains("://") || (hasDomain || hasURLPrefix) && !text.contains(" ")
    }

    /// Tests the stream at `address`, and saves it as a station.
    ///
    /// - Parameter name: The station's name. The default is the name under which it is already listed, then the name
    ///   that it broadcasts, and then its host name.
    @discardableResult
    package func addStation(at address: String, name: String? = nil) async throws -> Track {
        var station = try await probeStation(at: address)
        let listed = try await library.tracks(in: .stations).first(where: station.isSame)
        station.title = name?.trimmed.nonEmpty ?? listed?.title ?? station.title ?? station.hostName
        try await library.apply(.addStation(station))
        return station
    }

    package func rename(_ station: Track, to name: String) async throws {
        guard let title = name.trimmed.nonEmpty else {
            throw TactusError(translatable("Type a name first"), code: .invalidData)
        }
        try await library.apply(.addStation(Track(streamURL: station.path, title: title)))
    }

    /// Tests the stream at `address`, and makes it that of `station`, which keeps its name.
    @discardableResult
    package func changeAddress(of station: Track, to address: String) async throws -> Track {
        // The directory's URL for the station must not override the user's.
        var corrected = try await probeStation(at: Track(streamURL: Path(address)).streamURL.description)
        corrected.title = station.title ?? corrected.title
        try await library.apply(.replaceStation(station.path, with: corrected))
        return corrected
    }

    private func probeStation(at address: String) async throws -> Track {
        let url = address.contains("://") ? address.trimmed : "http://" + address.trimmed
        guard let station = Track(station: url) else {
            throw TactusError(
                translatable("an address starts with http:// or https://, and then names a server"), code: .invalidData)
        }
        do { return try await library.probeStation(at: station.path) } catch let error as TactusError {
            let advice =
                error.code == .invalidData
                ? translatable("Use the address of the stream, not of the station’s website")
                : translatable("Correct the address, or try again later")
            throw TactusError(error.message, code: error.code, screenMessage: error.screenMessage, screenAdvice: advice)
        }
    }
}

extension Track {
    /// The host in a station's URL, without credentials or a port.
    fileprivate var hostName: String? {
        let authority = path.description.split(separator: "/").dropFirst().first?.prefix { $0 != "?" }
        return authority?.split(separator: "@").last.map { host in
            String(host.hasPrefix("[") ? host : host.prefix { $0 != ":" })
        }
    }
}
