import TactusCore
import TactusMedia

/// Conversion between playlist entries, tracks and M3U text.
extension Playlist.Entry {
    /// The entry as lines of extended M3U.
    var m3u8: String {
        var text = "#EXTINF:\(duration.map { max(1, Int(rounding: $0)) } ?? -1),\(title?.printable ?? "")\n"
        if let start = span?.start { text += "#EXTVLCOPT:start-time=\(start)\n" }
        if let end = span?.end { text += "#EXTVLCOPT:stop-time=\(end)\n" }
        if let providerInfo { text += "#EXTTACTUS:\(providerInfo)\n" }
        return text + location + "\n"
    }

    package init(_ track: Track) {
        let text = track.path.description
        // A path that is not UTF-8, or that contains a line break, can be written only as a URL.
        let isRepresentable = Path(text.printable.trimmed) == track.path
        self.init(
            location: isRepresentable
                ? text : (track.isLocalFile ? "file://" : "") + PercentEncoding.encode(track.path.bytes))
        title = track.title
        duration = track.duration
        span = track.span
        guard !track.isLocalFile, track.provider != .radio else { return }
        providerInfo = [track.kind.rawValue, track.artist ?? "", track.album ?? ""]
            .map { PercentEncoding.encode($0.utf8).replacing(",", with: "%2c") }.joined(separator: ",")
    }

    /// The URL scheme of `location` in lower case. Nil for a plain path, including one such as `C:\Music`.
    package var scheme: String? {
        let name = location.utf8.prefix { $0 != UInt8(ascii: ":") && $0 != UInt8(ascii: "/") }
        guard name.count > 1, name.count < 12, location.utf8.dropFirst(name.count).starts(with: ":/".utf8) else {
            return nil
        }
        return String(decoding: name, as: UTF8.self).lowercased()
    }

    /// The file path or the stream URL in `location`, without checking that it exists. Nil for an unsupported scheme.
    package var path: Path? {
        guard let scheme else { return Path(location) }
        var rest = Array(location.utf8.dropFirst(scheme.utf8.count + 1))[...]
        if scheme == "http" || scheme == "https" {
            return location.printable == location
                ? Path("\(scheme):\(String(decoding: rest, as: UTF8.self))".trimmed) : nil
        }
        // The URL of a file on a share becomes a path, which is then searched for in the roots.
        guard ["file", "smb", "cifs", "nfs", "afp"].contains(scheme) else { return nil }
        // Removes the credentials, since `redacted` would not mask them in a path that has no scheme.
        let authority = rest.dropFirst(2).prefix { $0 != UInt8(ascii: "/") }
        if scheme != "file", rest.starts(with: "//".utf8), let atSign = authority.lastIndex(of: UInt8(ascii: "@")) {
            rest.removeSubrange(authority.startIndex...atSign)
        }
        for host in ["//localhost/", "///"] where rest.starts(with: host.utf8) { rest = rest.dropFirst(host.count - 1) }
        return Path(bytes: PercentEncoding.decode(rest))
    }

    /// The track of an added provider, or nil without `providerInfo`. Use it only for a saved playlist, so that an
    /// untrusted playlist cannot cause a request to a provider.
    package var providerTrack: Track? {
        guard let providerInfo, let id = MediaID(location: Path(location)), id.provider != .radio else { return nil }
        let fields = providerInfo.utf8.split(separator: UInt8(ascii: ","), omittingEmptySubsequences: false).map {
            String(decoding: PercentEncoding.decode($0), as: UTF8.self)
        }
        guard fields.count >= 3, let kind = MediaKind(rawValue: fields[0]) else { return nil }
        return Track(
            id: id, kind: kind, title: title, artist: fields[1].nonEmpty, album: fields[2].nonEmpty, duration: duration)
    }

    /// The file or the station, with only the data that the playlist gives. Nil for any other scheme.
    package var track: Track? {
        guard let path else { return nil }
        if MediaID(location: path)?.provider == .radio { return Track(streamURL: path, title: title) }
        var track = Track(path: path, title: title, duration: duration)
        track.span = span
        return track
    }
}

extension Track {
    /// Creates a station from user input. Returns nil unless `address` is a one-line HTTP(S) URL with a host.
    package init?(station address: String) {
        guard address.printable == address, address.utf8.count <= 4096, address.split(separator: "/").count > 1,
            let track = Playlist.Entry(location: address.trimmed).track, track.provider == .radio
        else { return nil }
        self = track
    }
}
