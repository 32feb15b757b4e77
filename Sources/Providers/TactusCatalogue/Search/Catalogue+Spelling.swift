extension Catalogue {
    /// The lengths of the words that are corrected. A shorter word has too many neighbours at an edit distance of 1.
    private static let correctableLengths = 4...40
    private static let maxLookupCount = 3000
    private static let alphabets = [
        "abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω",
    ]

    /// Returns `query` with its missing spaces inserted, and at most one wrong letter corrected. Returns nil if no such
    /// correction matches a track.
    func correctSpelling(of query: SearchQuery) throws -> SearchQuery? {
        guard query.isIndexable else { return nil }
        var lookupCount = 0
        /// Returns whether one track has words that start with `prefixes`, and all of `wholeWords`.
        func hasTrack(prefixes: [String], wholeWords: [String] = []) throws -> Bool {
            lookupCount += 1
            // Most candidates are not in the vocabulary, where a lookup costs far less than a full-text query.
            guard lookupCount <= Self.maxLookupCount,
                try wholeWords.suffix(1).allSatisfy({ try hasWord(where: "word = \($0)") }),
                try prefixes.suffix(1).allSatisfy({ try hasWord(where: "word BETWEEN \($0) AND \($0 + "\u{10FFFF}")") })
            else { return false }
            let ftsQuery = SearchQuery(words: prefixes).ftsPrefixQuery + wholeWords.map { " \"\($0)\"" }.joined()
            return try database.hasRow(selectTrackIDs(matching: ftsQuery))
        }
        /// Splits `rest` into words that one track has together with `leadingWords` and `otherWords`.
        func split(_ rest: Substring, after leadingWords: [String], with otherWords: [String]) throws -> [String]? {
            if !leadingWords.isEmpty, try hasTrack(prefixes: otherWords + [String(rest)], wholeWords: leadingWords) {
                return leadingWords + [String(rest)]
            }
            for splitIndex in rest.indices.dropFirst().reversed() {
                let words = leadingWords + [String(rest[..<splitIndex])]
                guard try hasTrack(prefixes: otherWords, wholeWords: words) else { continue }
                if let result = try split(rest[splitIndex...], after: words, with: otherWords) { return result }
            }
            return nil
        }

        var matchedWords = try query.words.filter { try hasTrack(prefixes: [$0]) }
        let unmatchedWords = query.words.filter { !matchedWords.contains($0) }
        var hasCorrectedLetter = false
        for word in unmatchedWords {
            guard Self.correctableLengths.contains(word.count) else { return nil }
            if let words = try split(word[...], after: [], with: matchedWords) {
                matchedWords += words
            } else if !hasCorrectedLetter,
                let corrected = try Self.makeEdits(of: word).first(where: {
                    try hasTrack(prefixes: matchedWords + [$0])
                })
            {
                matchedWords.append(corrected)
                hasCorrectedLetter = true
            } else {
                return nil
            }
        }
        return unmatchedWords.isEmpty ? nil : SearchQuery(words: matchedWords)
    }

    /// Returns the words that differ from `word` by one transposition, substitution, insertion or deletion, in that
    /// order. A word that contains a digit has none.
    private static func makeEdits(of word: String) -> [String] {
        let letters = Array(word)
        guard letters.allSatisfy(\.isLetter) else { return [] }
        let alphabet = alphabets.first { $0.contains(letters[0]) } ?? ""
        var edits: [String] = []
        func addEdit(replacing range: Range<Int>, with replacement: [Character]) {
            var edited = letters
            edited.replaceSubrange(range, with: replacement)
            edits.append(String(edited))
        }
        for index in letters.indices.dropLast() {
            addEdit(replacing: index..<index + 2, with: [letters[index + 1], letters[index]])
        }
        for replacedCount in [1, 0] {
            for index in letters.indices {
                for letter in alphabet { addEdit(replacing: index..<index + replacedCount, with: [letter]) }
            }
        }
        for index in letters.indices { addEdit(replacing: index..<index + 1, with: []) }
        return edits
    }
}
