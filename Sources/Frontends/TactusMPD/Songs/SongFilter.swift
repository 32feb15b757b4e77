import Glibc
import TactusCore
import TactusMedia
import TactusText

/// A parsed filter of `find`, `search`, `list` or `count`.
indirect enum SongFilter: Equatable {
    enum Subject: Equatable, Sendable {
        /// A tag, or nil for one that MPD defines and the catalogue does not store.
        case tag(SongTag?)
        case anyTag
        case uri
    }

    enum Comparison: Equatable, Sendable { case equals, contains, startsWith }

    struct Regex: Equatable {
        let pattern: RegularExpression

        static func == (left: Self, right: Self) -> Bool { left.pattern.text == right.pattern.text }
    }

    /// A comparison with a text. If `isFolded`, the text is folded, and case and accents are ignored.
    case compare(Subject, Comparison, String, isFolded: Bool)
    case pattern(Subject, Regex)
    case base(String)
    case modifiedSince(Int)
    /// An audio format as `RATE:BITS:CHANNELS`, in which `*` matches any value.
    case format(String)
    case not(SongFilter)
    case all([SongFilter])

    func matches(_ song: CatalogueTrack, uriMapper: SongURIMapper) throws -> Bool {
        switch self {
        case .all(let filters): return try filters.allSatisfy { try $0.matches(song, uriMapper: uriMapper) }
        case .not(let filter): return try !filter.matches(song, uriMapper: uriMapper)
        case .modifiedSince(let time): return song.modifiedSeconds >= time
        case .base(let uri):
            return uri.isEmpty
                || Path(uriMapper.uri(of: song.track).precomposed).relative(to: Path(uri.precomposed)) != nil
        case .format(let mask):
            let parts = [song.rate, song.bits, song.channels].map { $0.map { String($0) } ?? "f" }
            return mask.split(separator: ":").elementsEqual(parts) { $0 == "*" || $0 == $1 }
        case .compare(let subject, let comparison, let text, let isFolded):
            return subject.anyValue(in: song, uriMapper: uriMapper) {
                comparison.matches(isFolded ? $0.folded : $0, text)
            }
        case .pattern(let subject, let regex):
            do { return try subject.anyValue(in: song, uriMapper: uriMapper, predicate: regex.pattern.matches) } catch {
                throw MPDError(.argument, "\(error)")
            }
        }
    }

    /// The text tag conditions that every match must satisfy, which let the catalogue use its indexes.
    var tagConditions: [TrackSelection.TagCondition] {
        terms.compactMap { term in
            guard case .compare(let subject, let comparison, let text, _) = term, !text.isEmpty else { return nil }
            switch subject {
            case .tag(.text(let tag)): return .init(tag: tag, text: text, isEquality: comparison == .equals)
            // Digits may match a track or disc number, which is not a text tag.
            case .anyTag where !text.utf8.allSatisfy(\.isDigit): return .init(tag: nil, text: text, isEquality: false)
            default: return nil
            }
        }
    }

    /// The URI of the `base` term, a directory that contains every match, or nil if there is no such term.
    var requiredBase: String? { terms.lazy.compactMap { if case .base(let uri) = $0 { uri } else { nil } }.first }

    /// The URI of the only song that can match.
    var requiredURI: String? {
        terms.lazy.compactMap { if case .compare(.uri, .equals, let uri, false) = $0 { uri } else { nil } }.first
    }

    /// The operands of this filter's top-level AND, flattened, or `[self]` for any other filter.
    private var terms: [SongFilter] { if case .all(let filters) = self { filters.flatMap(\.terms) } else { [self] } }
}

extension SongFilter.Subject {
    fileprivate func anyValue(in song: CatalogueTrack, uriMapper: SongURIMapper, predicate: (String) throws -> Bool)
        rethrows -> Bool
    {
        switch self {
        case .uri: try predicate(uriMapper.uri(of: song.track).precomposed)
        case .tag(let tag): try SongTag.values(of: tag, in: song).contains(where: predicate)
        case .anyTag: try SongTag.all.contains { try $0.ownValues(in: song).contains(where: predicate) }
        }
    }
}

extension SongFilter.Comparison {
    /// Compares UTF-8 bytes where it can, which is much faster than comparing characters.
    fileprivate func matches(_ value: String, _ text: String) -> Bool {
        switch self {
        case .equals: return value == text
        case .startsWith: return value.utf8.starts(with: text.utf8)
        case .contains: return strstr(value, text) != nil
        }
    }
}
