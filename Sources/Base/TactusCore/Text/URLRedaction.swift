/// The rules that identify the credentials in a URL and replace them with `***`, for all output and logs.
///
/// Providers name their secret parameters freely, so every value is masked unless its name is in `publicNames`.
private enum URLRedaction {
    typealias Bytes = ArraySlice<UInt8>

    static let mask = Array("***".utf8)
    static let schemeSeparator = Array("://".utf8)

    private static let publicNames: Set = [
        "aggregator", "bitrate", "br", "ch", "channel", "codec", "dist", "ep", "episode", "f", "fmt", "format", "lang",
        "language", "mode", "mount", "name", "quality", "rate", "station", "stream", "streamname", "title", "type",
        "v", "version",
    ]
    /// A number of up to this many digits selects a stream, as in `sid=1`. It is too short to be a secret.
    private static let maxSelectorLength = 3
    /// Directories such as TuneIn name a station by one of these, with an optional letter and up to eight digits.
    private static let stationIDNames: Set = [
        "id", "channelid", "channel_id", "stationid", "station_id", "streamid", "stream_id",
    ]

    /// Masks the credentials in `url`, which is exactly one URL and may contain spaces.
    static func redact(url: Bytes) -> [UInt8] {
        var result = [UInt8]()
        var rest = url
        // The path of a proxy's URL may be a second URL.
        while let separator = rest.firstRange(of: schemeSeparator),
            !rest[..<separator.lowerBound].contains(where: isParameterStart)
        {
            result += rest[..<separator.upperBound]
            rest = rest[separator.upperBound...]
            guard let end = findUserInfoEnd(in: rest) else { continue }
            result += mask
            rest = rest[end...]
        }
        let parametersStart = rest.firstIndex(where: isParameterStart) ?? rest.endIndex
        result += rest[..<parametersStart]
        rest = rest[parametersStart...]
        var isInQuery = false
        while let separator = rest.popFirst() {
            isInQuery = isInQuery || separator == UInt8(ascii: "?")
            // Within the query, only `&` and `#` end a value.
            let terminators = isInQuery ? "&#" : "&#;?"
            let parameter = rest.prefix { !terminators.utf8.contains($0) }
            result.append(separator)
            result += redact(parameter: parameter, isInQuery: isInQuery && separator != UInt8(ascii: "#"))
            rest = rest[parameter.endIndex...]
        }
        return result
    }

    /// Masks the credentials of each URL in `text`. A URL ends at white space, excluding trailing punctuation.
    static func redact(text: Bytes) -> [UInt8] {
        var result = [UInt8]()
        var rest = text
        while let separator = rest.firstRange(of: schemeSeparator) {
            var url = rest[separator.lowerBound...].prefix { $0 > UInt8(ascii: " ") }
            while let last = url.last, ".,:;')\"".utf8.contains(last) { url.removeLast() }
            result += rest[..<separator.lowerBound]
            result += redact(url: url)
            rest = rest[url.endIndex...]
        }
        return result + rest
    }

    private static func isParameterStart(_ byte: UInt8) -> Bool { "?#;".utf8.contains(byte) }
    private static func isDigit(_ byte: UInt8) -> Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(byte) }

    /// The index after the userinfo, in the part of a URL that follows `://`. Nil if there is no userinfo.
    private static func findUserInfoEnd(in bytes: Bytes) -> Int? {
        let atSign = UInt8(ascii: "@")
        let authority = bytes.prefix { !"/?#".utf8.contains($0) }
        if let index = authority.lastIndex(of: atSign) { return index }
        // A port that is not a number is the start of a password, which is truncated or has an unescaped `/`, `?` or `#`.
        guard authority.first != UInt8(ascii: "["), let colon = authority.firstIndex(of: UInt8(ascii: ":")),
            !authority[(colon + 1)...].allSatisfy(isDigit)
        else { return nil }
        return bytes.firstIndex(of: atSign) ?? authority.endIndex
    }

    private static func redact(parameter: Bytes, isInQuery: Bool) -> Bytes {
        func isSelector(_ value: Bytes) -> Bool { value.count <= maxSelectorLength && value.allSatisfy(isDigit) }
        // A query's parameter with no name may be a key. In a path or a fragment it is a name, as in `/;stream.mp3`.
        guard let equalsSign = parameter.firstIndex(of: UInt8(ascii: "=")) else {
            return !isInQuery || isSelector(parameter) ? parameter : mask[...]
        }
        let (name, value) = (parameter[..<equalsSign], parameter[(equalsSign + 1)...])
        // Base64 ends in `=`, which makes a key look like a name with no value.
        if value.allSatisfy({ $0 == UInt8(ascii: "=") }), name.count > 10 { return mask[...] }
        let lowercasedName = String(decoding: name, as: UTF8.self).lowercased()
        let isPublic = publicNames.contains(lowercasedName) && !value.contains { "=@%".utf8.contains($0) }
        let isStationID =
            stationIDNames.contains(lowercasedName) && (2...9).contains(value.count)
            && value.dropFirst().allSatisfy(isDigit)
        return isPublic || isStationID || isSelector(value) ? parameter : parameter[...equalsSign] + mask
    }
}

extension Path {
    /// The path as it may be shown: a URL has its credentials masked, and a file's path is unchanged.
    package var redacted: Path { isURL ? Path(bytes: URLRedaction.redact(url: bytes[...])) : self }

    /// Whether it is a URL with a masked credential, which must be resolved before it can be opened.
    package var isRedacted: Bool { isURL && bytes.firstRange(of: URLRedaction.mask) != nil }

    /// The one URL among `candidates` that is redacted as this one. It throws if there is none, or more than one.
    package func findOriginal(among candidates: [Path]) throws(TactusError) -> Path {
        let matches = Set(candidates.filter { $0.redacted == self })
        guard matches.count == 1, let original = matches.first else {
            throw TactusError(
                "\(self) has a masked credential, and matches \(matches.count) stored URLs",
                code: .usage, advice: "Give the station's name, or its full URL")
        }
        return original
    }

    private var isURL: Bool {
        guard !isAbsolute, let colon = bytes.prefix(16).firstIndex(of: UInt8(ascii: ":")) else { return false }
        return bytes[colon...].starts(with: URLRedaction.schemeSeparator)
    }
}

extension String {
    /// The text with the credentials of every URL in it masked.
    package var redactingURLs: String {
        guard utf8.contains(UInt8(ascii: ":")) else { return self }
        return String(decoding: URLRedaction.redact(text: Array(utf8)[...]), as: UTF8.self)
    }

    /// A title or a setting's value as it may be shown. If it starts with a scheme, all of it is one URL.
    package var redacted: String { Path(self).redacted.description.redactingURLs }
}

extension DefaultStringInterpolation {
    /// Messages interpolate paths, so a URL's credentials are masked. `description` and `bytes` keep them.
    package mutating func appendInterpolation(_ path: Path) { appendLiteral(path.redacted.description) }
}
