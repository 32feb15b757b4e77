import TactusText

/// The length and the structure of a list, which a view needs before it loads any page.
package struct BrowseSummary: Equatable, Sendable {
    /// An entry of the alphabetical index.
    package struct Section: Equatable, Sendable {
        /// "A" to "Z", or "#" for digits, which sort before A, and for other scripts, which sort after Z.
        package let letter: Character
        /// The index of the section's first item.
        package let start: Int

        package init(letter: Character, start: Int) {
            self.letter = letter
            self.start = start
        }
    }

    /// A heading row before the item at index `start`. Its `item` opens the disc or work that begins there.
    package struct Heading: Equatable, Sendable {
        package let start: Int
        package let item: LibraryItem
    }

    package var count: Int
    /// The discs and works of an album, in order.
    package var headings: [Heading] = []
    /// The letters that have items. Empty if the list is not alphabetical.
    package var sections: [Section]

    package init(count: Int = 0, sections: [Section] = []) {
        self.count = count
        self.sections = sections
    }

    /// Summarises a list of `titles` that is sorted by `SortKey.ignoringArticle`.
    package init(sortedTitles titles: [String]) {
        self.init()
        for title in titles { append(sortKey: SortKey.ignoringArticle(title)) }
    }

    /// Summarises the `tracks` of `album`, with a heading for each work, and for each disc if there are several.
    package init(of album: AlbumReference, tracks: TrackList) {
        self.init(count: tracks.count)
        let discs = tracks.map { $0.disc ?? 1 }
        let hasSeveralDiscs = discs.contains { $0 != discs.first }
        var work = 0..<0
        for index in tracks.indices {
            let disc = discs[index]
            if hasSeveralDiscs, index == 0 || disc != discs[index - 1] {
                let section = BrowseQuery.section(of: album, index..<discs[index...].prefix { $0 == disc }.endIndex)
                let item = LibraryItem(.opens(section), title: "Disc \(disc)", generatedText: .disc(disc))
                headings.append(Heading(start: index, item: item))
            }
            guard !work.contains(index), tracks.shuffleGroupID(at: index).isWork else { continue }
            work = tracks.group(around: index)
            // A work of one track gets no heading, since taggers give each pop song a work of its own name.
            guard case let first = tracks[index], work.count > 1, let name = first.work else { continue }
            let credits = [first[.composer] ?? "", first.performers.joined(separator: ", ")].filter { !$0.isEmpty }
            let subtitle = credits.joined(separator: " · ").nonEmpty
            let item = LibraryItem(.opens(.section(of: album, work)), title: name, subtitle: subtitle)
            headings.append(Heading(start: work.lowerBound, item: item))
        }
    }

    /// Counts one more item, and starts a section if its `sortKey` has a new initial.
    package mutating func append(sortKey: String) {
        let letter = SortKey.initial(of: sortKey)
        if letter != sections.last?.letter { sections.append(Section(letter: letter, start: count)) }
        count += 1
    }
}
