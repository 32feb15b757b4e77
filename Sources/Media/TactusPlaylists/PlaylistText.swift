import TactusCore
import TactusMedia

/// The editable text of a saved playlist. An edit rewrites only the lines of the affected entries, so comments, other
/// players' directives and damaged lines are preserved.
package struct PlaylistText {
    package private(set) var bytes: [UInt8] = Array("#EXTM3U\n".utf8)
    /// The ranges of each entry's lines in `bytes`. Nil after an edit, until the text is parsed again.
    private var cachedLayout: [[Range<Int>]]? = []
    private var lineEnding = "\n"
    package private(set) var count = 0

    package init() {}

    package init(_ file: TextFile) throws(TactusError) {
        let playlist = try Playlist(file, keepingLayout: true)
        // A PLS file is converted to M3U, since any edit would renumber its entries.
        guard let layout = playlist.layout else {
            try insert(playlist.entries, at: bytes.count)
            return
        }
        bytes = file.bytes
        cachedLayout = layout
        count = layout.count
        if bytes.first(where: { $0 == 0x0A || $0 == 0x0D }) == 0x0D { lineEnding = "\r\n" }
        // Trailing padding would become a damaged line once an entry is appended.
        while bytes.last == 0 || bytes.last == 0x1A { bytes.removeLast() }
    }

    package mutating func append(_ tracks: TrackList) throws(TactusError) {
        try Playlist.checkLimit(entries: count + tracks.count)
        try insert(tracks.lazy.map(Playlist.Entry.init), at: bytes.count)
    }

    package mutating func insert(_ tracks: TrackList, before index: Int) throws(TactusError) {
        guard index < count else { return try append(tracks) }
        try Playlist.checkLimit(entries: count + tracks.count)
        try insert(tracks.lazy.map(Playlist.Entry.init), at: layout[index][0].lowerBound)
    }

    package mutating func replaceEntries(with tracks: TrackList) throws(TactusError) {
        remove(0..<count)
        try append(tracks)
    }

    package mutating func replace(_ index: Int, with tracks: [Track]) throws(TactusError) {
        let start = layout[index][0].lowerBound
        remove([index])
        try insert(tracks.map(Playlist.Entry.init), at: start)
    }

    /// Removes the entries at `indexes`, which must be in ascending order.
    package mutating func remove(_ indexes: some Collection<Int>) {
        let layout = layout
        var kept = [UInt8]()
        var start = 0
        for range in indexes.lazy.flatMap({ layout[$0] }) {
            kept += bytes[start..<range.lowerBound]
            start = range.upperBound
        }
        bytes = kept + bytes[start...]
        cachedLayout = nil
        count = count - indexes.count
    }

    package mutating func removeAll(where shouldRemove: (Playlist.Entry) -> Bool) throws(TactusError) {
        let entries = try Playlist(TextFile(bytes)).entries
        remove(entries.indices.filter { shouldRemove(entries[$0]) })
    }

    package mutating func move(_ index: Int, to target: Int) {
        guard index != target else { return }
        var lines = layout[index].flatMap { bytes[$0] }
        if !Self.endsLine(lines.last) { lines += lineEnding.utf8 }
        remove([index])
        let start = target < count ? layout[target][0].lowerBound : layout[count - 1].last?.upperBound ?? bytes.count
        insert(lines, at: start)
        count += 1
    }

    private var layout: [[Range<Int>]] {
        cachedLayout ?? (try? Playlist(TextFile(bytes), keepingLayout: true))?.layout ?? []
    }

    private mutating func insert(_ entries: some Sequence<Playlist.Entry>, at offset: Int) throws(TactusError) {
        var lines: [UInt8] = []
        for entry in entries {
            lines += (lineEnding == "\n" ? entry.m3u8 : entry.m3u8.replacing("\n", with: lineEnding)).utf8
            count += 1
            guard bytes.count + lines.count < LibraryLimits.playlistBytes - 2 else {
                throw TactusError(
                    "larger than the limit of \(LibraryLimits.playlistBytes >> 20) MB", code: .limitExceeded)
            }
        }
        try Playlist.checkLimit(entries: count)
        if !lines.isEmpty { insert(lines, at: offset) }
    }

    private mutating func insert(_ lines: [UInt8], at offset: Int) {
        let startsLine = offset == 0 || Self.endsLine(bytes[offset - 1])
        bytes.insert(contentsOf: startsLine ? lines : lineEnding.utf8 + lines, at: offset)
        cachedLayout = nil
    }

    private static func endsLine(_ byte: UInt8?) -> Bool { byte == 0x0A || byte == 0x0D }
}
