import TactusCore
import TactusText

/// The likelihood, judged by its name, that a picture is the front cover. The lowest rank is the likeliest.
enum CoverRank: Comparable {
    /// `cover`, `folder` and so on, by the index of that name.
    case standardName(index: Int)
    /// A name that contains one of `CoverRanker.frontWords`, such as `01 front` or `AlbumArt_{…}_Large`.
    case frontWord
    case trackName
    case albumName
    /// A thumbnail, or a name that contains the album's name and other words.
    case partialMatch
    /// The only name with no known word, or the first of a series of scans.
    case unnamed
    /// The back cover, a disc or an artist portrait. It is used only if the directory has no other picture.
    case otherSide

    var isFront: Bool { self < .unnamed }
}

/// A ranker of the pictures in one directory, by their names.
struct CoverRanker {
    private static let standardNames = ["cover", "folder", "front", "album", "albumart"]
    private static let frontWords = Set(standardNames).union([
        "frontcover", "coverfront", "coverart", "albumcover", "artwork", "jacket", "poster", "vorne", "vorderseite",
        "frontal", "portada", "caratula", "pochette", "recto", "fronte", "copertina", "capa", "voorkant", "обложка",
    ])
    private static let thumbnailWords: Set = ["small", "thumb", "thumbnail", "albumartsmall"]
    private static let otherSideWords: Set = [
        "back", "backcover", "coverback", "rear", "inlay", "inside", "inner", "insert", "tray", "spine", "matrix",
        "obi",
        "hinten", "ruckseite", "innen", "trasera", "verso", "retro", "achterkant", "artist", "fanart", "backdrop",
        "banner", "logo", "clearlogo", "cdart", "discart", "spectrogram", "spectral", "spectrum",
    ]
    /// Words for the medium. They rank as `otherSide` unless one of `frontWords` is present, as in "CD1 front".
    private static let mediumWords: Set = ["cd", "disc", "disk", "label", "booklet", "vinyl", "media"]

    private let trackWords: [Substring]?
    private let albumWords: [[Substring]]

    /// - Parameters:
    ///   - trackName: The track's file name, without its extension.
    ///   - albumNames: The directory's name, and any title from the tags.
    init(trackName: String?, albumNames: [String]) {
        trackWords = trackName.map(Self.splitWords)
        // "Tern - Salt (2019) [FLAC]" also matches as "Tern - Salt" and as "Salt".
        let bareNames = albumNames.map { String($0.prefix { $0 != "(" && $0 != "[" }) }
        let titles = bareNames.compactMap { $0.split(separator: " - ").last.map(String.init) }
        albumWords = (albumNames + bareNames + titles).map(Self.splitWords).filter { !$0.isEmpty }
    }

    /// Returns the file names in `names` that can serve as a cover, each with its rank.
    ///
    /// - Parameter isArtworkDirectory: Whether the directory holds only this album's scans.
    func rank(_ names: [Path], isArtworkDirectory: Bool) -> [(name: Path, rank: CoverRank)] {
        let ranked = names.map { (name: $0, rank: rank(TextDecoder.standard.decode($0.stem.bytes))) }
        guard names.count > 1 else { return ranked }
        let unnamed = ranked.filter { $0.rank == .unnamed }
        // Unrelated pictures may each belong to another track, but "scan1" and "scan2" are the sides of one album.
        let isSeries = isArtworkDirectory || Set(unnamed.map { $0.name.stem.bytes.filter { !$0.isDigit } }).count == 1
        let first = unnamed.min { SortKey.natural($0.name.description) < SortKey.natural($1.name.description) }
        return ranked.filter { $0.rank.isFront || isSeries && $0.name == first?.name }
    }

    private func rank(_ stem: String) -> CoverRank {
        if let index = Self.standardNames.firstIndex(of: stem.lowercased()) { return .standardName(index: index) }
        var words = Self.splitWords(stem)
        if words == trackWords, !words.isEmpty { return .trackName }
        // The album's name is removed first, since it may contain a keyword, as "Back in Black" does.
        let albumRange = albumWords.lazy.compactMap { words.firstRange(of: $0) }.first
        if let albumRange { words.removeSubrange(albumRange) }
        // A final field such as " - Front" takes precedence over keywords in the artist's name.
        let lastField = stem.split(separator: " - ").last.map { Self.splitWords(String($0)) } ?? []
        if words.last == lastField.last, lastField.count == 1, Self.frontWords.contains(String(lastField[0])) {
            return .frontWord
        }
        let rest = Set(words.map(String.init))
        guard rest.isDisjoint(with: Self.otherSideWords) else { return .otherSide }
        guard rest.isDisjoint(with: Self.thumbnailWords) else { return .partialMatch }
        let isOfMedium = !rest.isDisjoint(with: Self.mediumWords)
        if !rest.isDisjoint(with: Self.frontWords) {
            return isOfMedium && !rest.contains("front") ? .partialMatch : .frontWord
        }
        if isOfMedium { return .otherSide }
        return albumRange == nil ? .unnamed : words.isEmpty ? .albumName : .partialMatch
    }

    /// Returns the runs of letters and the runs of digits in `name`, with case and accents folded.
    private static func splitWords(_ name: String) -> [Substring] {
        var words: [Substring] = []
        var rest = name.folded[...]
        while let start = rest.firstIndex(where: { $0.isLetter || $0.isNumber }) {
            let isNumber = rest[start].isNumber
            let word = rest[start...].prefix { isNumber ? $0.isNumber : $0.isLetter && !$0.isNumber }
            words.append(word)
            rest = rest[word.endIndex...]
        }
        return words
    }
}
