import TactusText

extension SongFilter {
    /// Parses expressions such as `(artist == 'Tern')`, and legacy pairs such as `artist Tern`.
    /// - Parameter isFolded: Whether comparisons ignore case and accents, and pairs match substrings, as for `search`.
    init(_ arguments: [String], isFolded: Bool) throws(MPDError) {
        var parser = FilterParser(isFolded: isFolded)
        var filters: [SongFilter] = []
        var rest = arguments[...]
        while let first = rest.popFirst() {
            if first.utf8.first == UInt8(ascii: "(") {
                filters.append(try parser.parse(first))
            } else {
                guard let value = rest.popFirst() else {
                    throw MPDError(.argument, "Incorrect number of filter arguments")
                }
                filters.append(try parser.makeTerm(first, isFolded ? .contains : .equals, value))
            }
        }
        self = .all(filters)
    }
}

/// A recursive-descent parser of filter expressions.
private struct FilterParser {
    private static let operators: [(text: String, comparison: SongFilter.Comparison, isNegated: Bool)] = [
        ("==", .equals, false), ("!=", .equals, true), ("contains ", .contains, false), ("!contains ", .contains, true),
        ("starts_with ", .startsWith, false),
    ]

    private let isFolded: Bool
    private var tokenizer = MPDTokenizer([])
    /// The number of opening parentheses so far. Its limit bounds the work for each song and the depth of recursion.
    private var termCount = 0

    init(isFolded: Bool) { self.isFolded = isFolded }

    mutating func parse(_ text: String) throws(MPDError) -> SongFilter {
        tokenizer = MPDTokenizer(text.utf8)
        let filter = try parseExpression()
        guard tokenizer.isAtEnd else { throw MPDError(.argument, "Unparsed garbage after expression") }
        return filter
    }

    func makeTerm(_ name: String, _ comparison: SongFilter.Comparison, _ value: String) throws(MPDError) -> SongFilter {
        let subject: SongFilter.Subject
        switch name.lowercased() {
        case "base": return .base(value)
        case "modified-since": return .modifiedSince(try value.parseTime())
        case "audioformat": return .format(value)
        case "any": subject = .anyTag
        case "file", "filename": subject = .uri
        default: subject = .tag(try SongTag.parse(name, errorMessage: "Unknown filter type"))
        }
        return .compare(subject, comparison, isFolded ? value.folded : value.precomposed, isFolded: isFolded)
    }

    private mutating func parseExpression() throws(MPDError) -> SongFilter {
        try expect("(")
        termCount += 1
        guard termCount <= MPDLimits.maxFilterTermCount else {
            throw MPDError(.argument, "Filter too complex: the limit is \(MPDLimits.maxFilterTermCount) terms")
        }
        var lookahead = tokenizer
        let filter: SongFilter
        if lookahead.skip("(") {
            var filters = [try parseExpression()]
            while tokenizer.skip("and") { filters.append(try parseExpression()) }
            filter = filters.count == 1 ? filters[0] : .all(filters)
        } else if tokenizer.skip("!") {
            filter = .not(try parseExpression())
        } else {
            filter = try parseComparison()
        }
        try expect(")")
        return filter
    }

    private mutating func parseComparison() throws(MPDError) -> SongFilter {
        let name = tokenizer.take { MPDTokenizer.isWordByte($0) || $0 == UInt8(ascii: "-") }
        tokenizer.skipSpaces()
        if name == "base" || name == "modified-since" || (name.lowercased() == "audioformat" && tokenizer.skip("=~")) {
            return try makeTerm(name, .equals, parseValue())
        }
        if tokenizer.skip("=~") { return try parsePattern(for: name) }
        if tokenizer.skip("!~") { return .not(try parsePattern(for: name)) }
        guard let match = Self.operators.first(where: { tokenizer.skip($0.text) }) else {
            throw MPDError(.argument, "'==' or '!=' expected")
        }
        let filter = try makeTerm(name, match.comparison, parseValue())
        return match.isNegated ? .not(filter) : filter
    }

    private mutating func parsePattern(for name: String) throws(MPDError) -> SongFilter {
        guard case .compare(let subject, _, _, _) = try makeTerm(name, .equals, "") else {
            throw MPDError(.argument, "'==' or '!=' expected")
        }
        let text = try parseValue().precomposed
        do {
            let pattern = try RegularExpression(text, ignoresCase: isFolded, budget: MPDLimits.regexTimeout)
            return .pattern(subject, .init(pattern: pattern))
        } catch { throw MPDError(.argument, "\(error)") }
    }

    private mutating func parseValue() throws(MPDError) -> String {
        guard let value = tokenizer.takeQuotedString() else { throw MPDError(.argument, "Quoted string expected") }
        tokenizer.skipSpaces()
        return value
    }

    private mutating func expect(_ token: String) throws(MPDError) {
        guard tokenizer.skip(token) else { throw MPDError(.argument, "'\(token)' expected") }
    }
}
