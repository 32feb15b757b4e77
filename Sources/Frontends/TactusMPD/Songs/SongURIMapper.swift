import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

/// The mapping between paths and MPD URIs. The first library root is MPD's music directory. Each other root appears as
/// a top-level directory named `[name]`.
struct SongURIMapper {
    private let mounts: [(name: Path, root: LibraryRoot)]
    private let mountNames: [Path: Path]

    init(roots: [LibraryRoot]) {
        var mounts: [(name: Path, root: LibraryRoot)] = []
        var usedNames: Set<String> = []
        for (index, root) in roots.enumerated() {
            let name = root.name.printable.filter { $0 != "/" }
            let isTaken = index > 0 && !usedNames.insert(name).inserted
            mounts.append((index == 0 ? "" : isTaken ? "[\(name) \(index)]" : "[\(name)]", root))
        }
        self.mounts = mounts
        mountNames = Dictionary(mounts.map { ($0.root.path, $0.name) }) { first, _ in first }
    }

    /// Returns the URI of `track`. A track of a CUE image is named as if the image were a directory:
    /// `image.flac/track0002`.
    func uri(of track: Track) -> String {
        guard track.span != nil else { return uri(of: track.path) }
        return uri(of: track.path) + "/track" + String(10_000 + (track.number ?? 0).clamped(to: 0...9999)).dropFirst()
    }

    /// Returns the URI of `path`, without credentials. It is percent-encoded unless it is one line of valid UTF-8.
    func uri(of path: Path) -> String {
        let bytes = (mountNames.enclosing(path).map { $0.value / $0.rest } ?? StreamURIs.makeURI(for: path)).bytes
        guard let text = String(validating: bytes, as: UTF8.self), !text.unicodeScalars.contains(where: \.isLineBreak)
        else {
            return PercentEncoding.encode(bytes)
        }
        return text
    }

    /// Returns the paths that `uri` may name: as written, and percent-decoded. Callers look them up in the catalogue
    /// first.
    func paths(for uri: String) throws(MPDError) -> [Path] {
        guard uri == "/" || !uri.hasPrefix("/"), !uri.hasPrefix("file://") else { throw .accessDenied }
        guard Playlist.Entry(location: uri).scheme == nil else { throw MPDError(.argument, "Unsupported URI scheme") }
        let variants =
            [Path(uri)] + (uri.utf8.contains(UInt8(ascii: "%")) ? [Path(bytes: PercentEncoding.decode(uri.utf8))] : [])
        return variants.map { $0.components.filter { $0 != "." } }.filter { !$0.contains("..") }.compactMap {
            components in
            if let mount = mounts.first(where: { components.first.map($0.name.isEquivalent) == true }) {
                return components.dropFirst().reduce(mount.root.path, /)
            }
            return mounts.first.map { components.reduce($0.root.path, /) }
        }
    }
}
