import TactusCore
import TactusMedia
import TactusText

/// The metadata that a directory's path implies for its files: default album and artist names, and audiobook status.
struct DirectoryContext {
    /// The duration from which a file counts as an audiobook, unless its genre is music.
    static let longFileSeconds = 30.0 * 60

    private static let bookDirectories: Set = [
        "audiobook", "audiobooks", "books", "horbuch", "horbucher", "hoerbuecher", "horspiele", "livresaudio",
        "audiolibros",
        "audiolibri", "luisterboeken", "ljudbocker", "lydboger", "lydboker", "аудиокниги",
    ]
    private static let bookGenres: Set = bookDirectories.union([
        "book", "spokenword", "speech", "horspiel", "livreaudio", "audiolibro", "booksspoken",
    ])

    /// Substrings of spoken-word genres. A match means that a file is not music, but not that it is an audiobook.
    private static let spokenGenreWords = [
        "podcast", "fiction", "fantasy", "thriller", "crime", "krimi", "mystery", "horror", "comedy", "drama", "novel",
        "lecture", "sermon", "talk", "interview", "news", "history", "biograph", "memoir", "science", "education",
        "story", "stories", "literat", "poetry", "radio", "other", "unknown",
    ]

    let path: Path
    private let textDecoder: TextDecoder
    private let location: (root: LibraryRoot, relativePath: Path)?
    private let albumDirectory: Path
    private let album: String
    private let artist: String?
    private let disc: Int?
    /// The album's path relative to the nearest ancestor named "Audiobooks" or the like, if there is one.
    private let pathInBookDirectory: Path?

    init(_ path: Path, roots: [LibraryRoot], textDecoder: TextDecoder) {
        func name(of directory: Path) -> String { textDecoder.decode(directory.name.bytes).precomposed }
        self.path = path
        self.textDecoder = textDecoder
        location = roots.locate(path)
        albumDirectory = path.withoutDisc
        disc = DiscName(name(of: path))?.number

        let title = albumDirectory == location?.root.path ? location?.root.name ?? "" : name(of: albumDirectory)
        let parts = title.split(separator: " ").split(separator: "-", maxSplits: 1).map { $0.joined(separator: " ") }
        let isDeepInRoot = albumDirectory.relative(to: location?.root.path ?? albumDirectory)?.components.count ?? 0 > 1
        let isYearFirst = parts.first?.allSatisfy(\.isNumber) ?? false
        album = parts.count == 2 ? parts[1] : title
        artist = parts.count == 2 && !isYearFirst ? parts[0] : isDeepInRoot ? name(of: albumDirectory.parent) : nil

        let components = albumDirectory.components
        pathInBookDirectory = components.lastIndex { Self.bookDirectories.contains(Self.letters(of: $0.description)) }
            .map { components[($0 + 1)...].reduce("", /) }
    }

    /// Returns the catalogue entry of `file`, with missing `tags` inferred from its path.
    func track(for file: MusicFile, tags: FileTags) -> CatalogueTrack {
        var track = Track(path: path / file.name)
        for tag in Tag.allCases { track[tag] = Self.normalizeTag(tags[tag]) }
        for (list, credit) in Tag.artistLists where track[list] != nil {
            // Taggers write the list for a single artist too, where it duplicates the `credit` tag.
            if track[list] == track[credit] { track[list] = nil } else { track[credit] = track[credit] ?? track[list] }
        }
        track.key = location.map { Track.Key(volume: $0.root.volume, relativePath: $0.relativePath / file.name) }
        track.number = tags.track.flatMap(Self.validateNumber)
        track.disc = tags.disc.flatMap(Self.validateNumber)
        track.duration = tags.duration.flatMap { $0 > 0 && $0 < 1e9 ? $0 : nil }
        // A disc number in the directory or album name overrides the tag, which separate rips often all set to 1.
        track.disc = disc ?? track.album.flatMap(DiscName.init)?.number ?? track.disc
        if track.title == nil || track.number == nil { inferMissingTags(in: &track) }
        track.disc = track.disc ?? Self.disc(inName: file.name, ofTrack: track.number)
        track.book = book(containing: track, file: file, taggedAlbum: tags.album)

        var entry = CatalogueTrack(track)
        entry.hasCover = tags.hasCover
        entry.modifiedSeconds = file.modifiedSeconds
        entry.rate = tags.rate
        entry.bits = tags.bits
        entry.channels = tags.channels
        return entry
    }

    /// Returns the key of the audiobook that contains `track`, or nil for music. The key is made of names and not of an
    /// absolute path, so that resume positions survive a move.
    func book(containing track: Track, file: MusicFile, taggedAlbum: String?) -> Track.Key? {
        var thisFile: Track.Key { Track.Key(volume: "book of \(file.size) bytes", relativePath: file.name) }
        let isSpoken =
            pathInBookDirectory != nil || track.genre.map { Self.bookGenres.contains(Self.letters(of: $0)) } == true
        guard isSpoken else {
            let isLong = track.span == nil && track.duration ?? 0 >= Self.longFileSeconds
            return isLong && !Self.isTaggedAsMusic(track) || file.name.fileExtension == "m4b" ? thisFile : nil
        }
        let isLoose = pathInBookDirectory?.isEmpty == true
        if file.name.fileExtension == "m4b" || (isLoose && taggedAlbum == nil) { return thisFile }
        // Rippers tag every unidentified disc as "Unknown Album", so that title cannot identify a book.
        guard taggedAlbum?.lowercased().hasPrefix("unknown") == false, let title = AlbumIdentity(of: track).title else {
            return Track.Key(volume: "book", relativePath: pathInBookDirectory ?? albumDirectory.name)
        }
        return Track.Key(volume: "book " + title, relativePath: Path(track.albumArtist ?? track.artist ?? ""))
    }

    private static func isTaggedAsMusic(_ track: Track) -> Bool {
        guard let genre = track.genre.map(letters), !genre.isEmpty else { return false }
        return !spokenGenreWords.contains { genre.contains($0) }
    }

    private func inferMissingTags(in track: inout Track) {
        let nameTags = FileNameTags(textDecoder.decode(track.path.stem.bytes).precomposed)
        track.number = track.number ?? nameTags.number
        track.disc = track.disc ?? nameTags.disc
        guard track.title == nil else { return }
        track.title = nameTags.title
        track.artist = track.artist ?? nameTags.artist ?? artist
        track.album = track.album ?? album.nonEmpty
    }

    /// Returns `tag` truncated to the length limit, and in NFC, since SQLite compares bytes.
    static func normalizeTag(_ tag: String?) -> String? {
        guard let tag = tag?.precomposed else { return nil }
        guard tag.utf8.count > LibraryLimits.tagCharacters, tag.unicodeScalars.count > LibraryLimits.tagCharacters
        else { return tag }
        return String(tag.unicodeScalars.prefix(LibraryLimits.tagCharacters)).trimmed + "…"
    }

    /// Returns the disc number in a file name such as `203 Title`, if its last two digits are the track `number`.
    private static func disc(inName name: Path, ofTrack number: Int?) -> Int? {
        let digits = name.bytes.prefix { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
        guard digits.count == 3, let prefix = Int(String(decoding: digits, as: UTF8.self)), prefix > 100 else {
            return nil
        }
        return prefix % 100 == number ? prefix / 100 : nil
    }

    private static func validateNumber(_ number: Int) -> Int? { (0...9999).contains(number) ? number : nil }

    /// Returns `name` folded, without spaces, digits and most punctuation.
    private static func letters(of name: String) -> String {
        String(decoding: name.folded.utf8.filter { $0 >= UInt8(ascii: "a") }, as: UTF8.self)
    }
}
