import TactusCore
import TactusDecoding
import TactusMedia
import TactusPlaylists
import TactusText
import TactusTimedText

/// The reader of an exhibit directory, in which each subdirectory with recordings is a language.
final class ExhibitReader {
    /// The greatest length of an exhibit's title, in characters.
    private static let maxTitleLength = 120

    private let textDecoder: TextDecoder
    private let context: JobContext
    private var errors: [FileError] = []

    init(_ context: JobContext) {
        textDecoder = context.job.textDecoder
        self.context = context
    }

    func read(_ directory: Path) throws -> Exhibit {
        var exhibit = Exhibit()
        if let topListing = try readOrRecordError(directory, { try DirectoryListing(directory) }) {
            let sharedSidecars = SidecarFiles(in: directory)
            exhibit.logo = sharedSidecars.find(for: "logo", endingIn: MediaFileNames.pictureExtensions)
            let sharedItems = try items(in: topListing, sharing: sharedSidecars)
            let names = topListing.directories.map(\.name)
            for name in sortAndLimit(names, limit: 4 * LibraryLimits.exhibitLanguages, in: directory) {
                let listing = try readOrRecordError(directory / name) { try DirectoryListing(directory / name) }
                let items = try listing.map { try self.items(in: $0, sharing: sharedSidecars) } ?? []
                guard !items.isEmpty else { continue }
                let language = SpokenLanguage(directoryName: TextDecoder.standard.decode(name.bytes))
                // A top-level recording is added to each language, unless that has a recording with the same stem.
                let ownStems = Set(items.map(\.track.path.stem.precomposed))
                let all = items + sharedItems.filter { !ownStems.contains($0.track.path.stem.precomposed) }
                let title = try readTitle(in: directory / name)
                exhibit.editions.append(
                    .init(language: language, title: title, items: Self.sorted(all, by: \.track.path.name)))
            }
            if exhibit.editions.isEmpty, !sharedItems.isEmpty {
                exhibit.editions = [.init(language: nil, title: try readTitle(in: directory), items: sharedItems)]
            }
            if exhibit.editions.count > LibraryLimits.exhibitLanguages {
                exhibit.editions.removeSubrange(LibraryLimits.exhibitLanguages...)
                errors.append(FileError(directory, "over the limit of \(LibraryLimits.exhibitLanguages) languages"))
            }
        }
        exhibit.errors = errors
        return exhibit
    }

    /// Returns the first line of the `title.txt` in `directory`, or nil if there is none.
    private func readTitle(in directory: Path) throws -> String? {
        guard let file = SidecarFiles(in: directory).find(for: "title", endingIn: ["txt"]) else { return nil }
        var item = Exhibit.Item(Track(path: file))
        try readOrRecordError(file) { try item.loadText(from: TextFile(sidecar: file, textDecoder: textDecoder)) }
        return item.track.title
            ?? item.paragraphs.first.map { String($0.prefix { $0 != "\n" }.prefix(Self.maxTitleLength)) }
    }

    private func items(in listing: DirectoryListing, sharing sharedSidecars: SidecarFiles) throws -> [Exhibit.Item] {
        let sidecars = SidecarFiles(in: listing.path)
        let names = listing.files.filter { $0.kind == .audio }.map(\.name)
        return try sortAndLimit(names, limit: LibraryLimits.exhibitItems, in: listing.path).compactMap { name in
            let file = listing.path / name
            let reader = TagReader(textDecoder: textDecoder)
            guard let tags = try readOrRecordError(file, { try reader.readWithoutPictures(file) }) else { return nil }
            var item = Exhibit.Item(
                Track(path: file, title: tags.title ?? Self.title(of: name), duration: tags.duration))
            item.picture =
                sidecars.find(for: name, endingIn: MediaFileNames.pictureExtensions)
                ?? sharedSidecars.find(for: name, endingIn: MediaFileNames.pictureExtensions)
            // A word processor's file is opened too, so that the error tells the owner to save it as plain text.
            if let text = sidecars.find(for: name, endingIn: ["txt"])
                ?? sidecars.find(for: name, endingIn: ["rtf", "doc", "docx", "odt", "pages"])
            {
                try readOrRecordError(text) {
                    try item.loadText(from: TextFile(sidecar: text, textDecoder: textDecoder))
                }
            }
            if let file = sidecars.find(for: name, endingIn: Captions.fileExtensions) {
                let captions = try readOrRecordError(file) {
                    try Captions(TextFile(sidecar: file, textDecoder: textDecoder))
                }
                item.hasCaptions = captions != nil
                if let error = captions?.parseError { errors.append(FileError(file, error)) }
            }
            return item
        }
    }

    private func sortAndLimit(_ names: [Path], limit: Int, in directory: Path) -> [Path] {
        if names.count > limit { errors.append(FileError(directory, "over the limit of \(limit) entries")) }
        return Array(Self.sorted(names) { $0 }.prefix(limit))
    }

    private static func sorted<Item>(_ items: [Item], by name: (Item) -> Path) -> [Item] {
        items.map { (key: SortKey.natural(name($0).description), item: $0) }.sorted { $0.key < $1.key }.map(\.item)
    }

    /// Returns the result of `read`, or nil after recording its error for `file`.
    @discardableResult
    private func readOrRecordError<Value>(_ file: Path, _ read: () throws -> Value) throws -> Value? {
        let exclusionReason = try context.exclusionReason(toOpening: file)
        do {
            if let exclusionReason { throw TactusError(exclusionReason) }
            return try read()
        } catch {
            errors.append(FileError(file, (error as? SystemError)?.reason ?? TactusError(error).message))
            return nil
        }
    }

    /// Returns the file name without its extension and its leading index of up to three digits.
    private static func title(of name: Path) -> String {
        let stem = TextDecoder.standard.decode(name.stem.bytes).replacing("_", with: " ")
        let number = stem.prefix(while: \.isNumber)
        let rest = stem.dropFirst(number.count).drop { " .-".contains($0) }
        return (1...3).contains(number.count) && rest.count < stem.count - number.count && !rest.isEmpty
            ? String(rest) : stem
    }
}
