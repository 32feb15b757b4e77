import TactusCore
import TactusMedia
import TactusText

/// A finder of the picture files that may be the cover of a music directory.
struct DirectoryArt {
    private static let maxCandidates = 3
    private static let artDirectories: Set = [
        "art", "artwork", "artworks", "cover", "covers", "scan", "scans", "images", "pictures", "booklet",
    ]

    /// The track whose cover is requested, or nil for the cover of the directory itself.
    let track: Path?
    /// Returns the album names in the track's tags. It is called only if no picture has a standard name.
    let readAlbumNames: () -> [String]

    /// Returns candidates, the likeliest first. It searches the directory and its artwork subdirectories, and then
    /// those of the multi-disc set that it belongs to.
    func findCandidates(in directory: Path) -> [Path] {
        let own = search(directory)
        if own.first?.rank.isFront == true { return own.map(\.path) }
        // The front cover of the multi-disc set takes precedence over this disc's `otherSide` picture.
        let ofSet = searchSet(of: directory)
        return (own.isEmpty || ofSet.first?.rank.isFront == true && own[0].rank == .otherSide ? ofSet : own).map(\.path)
    }

    private func searchSet(of directory: Path) -> [(path: Path, rank: CoverRank)] {
        guard let disc = DiscName(directory.name.description) else {
            // A directory named like "Act I" or "Side A" is part of the album in its parent directory.
            let first = directory.name.description.lowercased().prefix { $0.isLetter }
            return ["act", "side", "part", "lp", "vol", "volume", "bonus"].contains(first)
                ? search(directory.parent) : []
        }
        // The parent of "Live (Disc 2)" may be the artist's directory, whose picture is a portrait and not a cover.
        let isInSet = disc.rest.isEmpty || directory.parent.name.description.folded.contains(disc.rest.folded)
        if isInSet, case let found = search(directory.parent), !found.isEmpty { return found }
        let discs = ((try? Files.list(directory.parent)) ?? []).filter { DiscName($0.description)?.rest == disc.rest }
        return discs.prefix(4).lazy.map { search(directory.parent / $0) }.first { !$0.isEmpty } ?? []
    }

    private func search(_ directory: Path) -> [(path: Path, rank: CoverRank)] {
        let names = (try? Files.list(directory)) ?? []
        let ownPictures = Self.selectPictures(among: names)
        let artwork = names.filter { Self.artDirectories.contains($0.description.lowercased()) }.map { name in
            (
                directory: directory / name,
                pictures: Self.selectPictures(among: (try? Files.list(directory / name)) ?? [])
            )
        }
        func rankPictures(albumNames: [String]) -> [(path: Path, rank: CoverRank)] {
            let ranker = CoverRanker(trackName: track?.stem.description, albumNames: albumNames)
            let ranked = ([(directory: directory, pictures: ownPictures)] + artwork).flatMap { parent, pictures in
                ranker.rank(pictures, isArtworkDirectory: parent != directory).map {
                    (path: parent / $0.name, rank: $0.rank)
                }
            }
            // The sort is stable, so the directory's own pictures come before those of its artwork directories.
            let sorted = ranked.sorted { $0.rank < $1.rank }
            return Array(sorted.prefix(Self.maxCandidates).filter { $0.rank.isFront || $0.path == sorted[0].path })
        }
        let directoryNames = [TextDecoder.standard.decode(directory.withoutDisc.name.bytes)]
        let found = rankPictures(albumNames: directoryNames)
        let pictureCount = ownPictures.count + artwork.reduce(0) { $0 + $1.pictures.count }
        guard pictureCount > 1, found.first.map({ $0.rank > .albumName }) ?? true else { return found }
        return rankPictures(albumNames: directoryNames + readAlbumNames())
    }

    private static func selectPictures(among names: [Path]) -> [Path] {
        names.filter {
            MediaFileNames.pictureExtensions.contains($0.fileExtension) && !$0.withCString(MediaFileNames.isHidden)
        }
    }
}
