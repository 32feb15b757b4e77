import Glibc
import TactusCore
import TactusText

/// A parser for the Equalizer APO files that AutoEq and REW write.
///
/// An unsupported line fails the whole file, since a partial correction may be worse than none.
package struct APOFile {
    /// The reason that a file was rejected, with its one-based `line` if one line is at fault.
    package struct ParseError: UserFacingError, Equatable {
        package let file: Path
        package let line: Int?
        package let reason: Message

        package var code: ErrorCode { .invalidData }
        package var message: Message { line.map { "\(file):\($0): \(reason)" } ?? "\(file): \(reason)" }
    }

    private static let sizeLimit = 256 << 10
    /// The largest integer part for which the mark in a frequency such as `1.000` is a thousands separator.
    private static let maxKilohertz = 24
    /// The unsupported Equalizer APO commands. Any other word before a colon may be part of REW's header.
    private static let commands = [
        "convolution", "copy", "delay", "else", "elseif", "endif", "eval", "if", "include", "loudnesscorrection",
        "vstplugin",
    ]
    /// The line prefixes that mark the header of a file exported by REW (Room EQ Wizard).
    private static let rewHeaderPrefixes = ["filter settings file", "room eq", "dated:", "notes:", "equaliser:"]
    private static let kindsByType: [String: EqualiserBand.Kind] = [
        "pk": .peak, "peq": .peak, "modal": .peak, "lp": .lowPass, "lpq": .lowPass, "lp1": .firstOrderLowPass,
        "hp": .highPass, "hpq": .highPass, "hp1": .firstOrderHighPass, "bp": .bandPass, "no": .notch, "notch": .notch,
        "notchq": .notch, "ap": .allPass, "allpass": .allPass, "ls": .lowShelf, "lsc": .lowShelf, "lsq": .lowShelf,
        "hs": .highShelf, "hsc": .highShelf, "hsq": .highShelf,
    ]

    package private(set) var equalisation = Equalisation()
    private var side: EqualiserBand.Side?
    private var hasCommand = false
    private var isInREWHeader = false

    /// Reads and parses `file`. It blocks.
    package init(_ file: Path) throws(ParseError) {
        let bytes: [UInt8]
        do { bytes = try Files.read(file, limit: Self.sizeLimit) } catch {
            throw ParseError(file: file, line: nil, reason: "the file cannot be read: \(error.reason)")
        }
        try self.init(bytes, from: file)
    }

    package init(_ bytes: [UInt8], from file: Path) throws(ParseError) {
        for (index, line) in TextDecoder.standard.decodeFile(bytes).lines.enumerated() {
            do { try read(line.prefix { $0 != "#" }.trimmed.lowercased()) } catch {
                throw ParseError(file: file, line: index + 1, reason: error.message)
            }
        }
        guard hasCommand else {
            throw ParseError(file: file, line: nil, reason: "the file has no Filter or Preamp line of Equalizer APO")
        }
    }

    private mutating func read(_ line: String) throws(TactusError) {
        // A power cut can leave zeros in place of a line, which may have been the preamp.
        guard !line.contains("\0") else { throw TactusError("the line contains NUL bytes, so the file is damaged") }
        guard line != "[frequencies]" else {
            throw TactusError("a .peace preset is not supported. Use the peace.txt that Peace writes for Equalizer APO")
        }
        if line.hasPrefix("//") || line.hasPrefix(";") { return }
        if Self.rewHeaderPrefixes.contains(where: line.hasPrefix) {
            isInREWHeader = true
            return
        }
        let (head, tail) = line.cut(at: ":")
        let name = String(head.prefix(while: \.isLetter))
        let words = Self.words(in: tail)
        guard line.contains(":") else {
            guard name != "preamp", name != "filter" || isInREWHeader && !line.contains(" on ") else {
                throw TactusError("a colon must follow '\(name)'")
            }
            return
        }
        switch name {
        case "filter":
            hasCommand = true
            isInREWHeader = false
            guard var band = try Self.band(words) else { return }
            guard equalisation.bands.count < Equalisation.maxBands else {
                throw TactusError("the file is over the limit of \(Equalisation.maxBands) filters")
            }
            band.side = side
            equalisation.bands.append(band)
        case "preamp":
            guard let gain = words.first.flatMap(Self.number), words.dropFirst().allSatisfy({ $0 == "db" }) else {
                throw TactusError("Preamp takes a gain, such as -6.2 dB")
            }
            hasCommand = true
            equalisation.add(preamp: gain, on: side)
            guard equalisation.isValid else { throw TactusError("the preamp must be from -60 to 30 dB") }
        case "channel": side = try Self.side(words)
        case "device":
            guard words == ["all"] else { throw TactusError("Device names a sound card of Windows. Remove the line") }
        case "stage" where words.contains("pre-mix") || words.contains("post-mix"): break
        case "delay" where words.first.flatMap(Self.number) == 0: break
        case "graphiceq":
            throw TactusError("GraphicEQ is not supported. Take the parametric file, such as ParametricEQ.txt")
        default:
            guard isInREWHeader, !Self.commands.contains(name) else {
                throw TactusError(
                    "'\(head.prefix(24).printable)' is not supported; only Preamp, Filter and Channel are")
            }
        }
    }

    /// Splits `text` into words, and separates a unit from its number, as in `100Hz`.
    private static func words(in text: some StringProtocol) -> [String] {
        text.split(whereSeparator: \.isWhitespace).flatMap { word -> [String] in
            let unit = ["khz", "hz", "db"].first {
                word.hasSuffix($0) && word.dropLast($0.count).last?.isNumber == true
            }
            return unit.map { [String(word.dropLast($0.count)), $0] } ?? [String(word)]
        }
    }

    private static func number(_ word: String) -> Double? {
        let plain = word.replacing(",", with: ".").replacing("−", with: "-")
        return plain.allSatisfy { "0123456789.+-e".contains($0) }
            ? Double(plain).flatMap { $0.isFinite ? $0 : nil } : nil
    }

    private static func side(_ words: [String]) throws(TactusError) -> EqualiserBand.Side? {
        // Other speakers may be listed too, as in `L R C`.
        let channels = Set(words.flatMap { $0.split(separator: ",") })
        let hasLeft = !channels.isDisjoint(with: ["l", "1", "all"])
        let hasRight = !channels.isDisjoint(with: ["r", "2", "all"])
        guard hasLeft || hasRight else { throw TactusError("Channel takes only L, R or all here") }
        return hasLeft && hasRight ? nil : hasLeft ? .left : .right
    }

    /// Splits `words` into the filter type, without spaces, and its parameters.
    private static func splitType(from words: ArraySlice<String>) -> (type: String, parameters: [String]) {
        let first = words.first ?? ""
        let remaining = Array(words.dropFirst())
        // REW writes `LS Q` and `All pass`. In `LP Q 0.7 Fc 100 Hz`, the Q is a parameter.
        if remaining.first == "pass" || remaining.first == "q" && remaining.dropFirst().first.flatMap(number) == nil {
            return (first + remaining[0], Array(remaining.dropFirst()))
        }
        // A shelf's slope may follow with no space, as in `LS12dB`.
        if first.hasPrefix("ls") || first.hasPrefix("hs"), let index = first.firstIndex(where: \.isNumber) {
            return (String(first[..<index]), [String(first[index...])] + remaining)
        }
        return (first, remaining)
    }

    /// Parses the `words` of a `Filter` line. Returns `nil` for a filter that is off, empty or without effect.
    private static func band(_ words: [String]) throws(TactusError) -> EqualiserBand? {
        guard words.first == "on" || words.first == "off", words.count >= 2 || words[0] == "off" else {
            throw TactusError("a filter begins with ON or OFF, and its type")
        }
        guard words[0] == "on", words[1] != "none" else { return nil }
        let (type, parameters) = splitType(from: words.dropFirst())
        guard let kind = kindsByType[type] else {
            throw TactusError("the filter type '\(type.prefix(12).uppercased().printable)' is not supported")
        }
        let values = try self.values(parameters[...])
        guard let frequency = values["fc"] else { throw TactusError("the filter has no frequency, such as Fc 100 Hz") }
        guard values["gain"] != nil || !kind.hasGain else {
            throw TactusError("the filter has no gain, such as Gain 3 dB")
        }
        // Graphic equalisers export their unused bands too, some with a frequency and a Q of 0.
        guard values["gain"] != 0 || !kind.hasGain else { return nil }
        var band = EqualiserBand(kind, frequency: frequency, gain: kind.hasGain ? values["gain"] ?? 0 : 0)
        if kind == .lowShelf || kind == .highShelf {
            configureShelf(&band, q: values["q"], slope: values["slope"], isAtCorner: type.count == 2)
        } else if let octaves = values["bw"] {
            band.q = 1 / (2 * sinh(log(2) / 2 * octaves))
            band.octaves = octaves
        } else if let q = values["q"] ?? (kind == .notch ? 30 : nil) {
            band.q = q
        } else if kind == .peak || kind == .allPass {
            throw TactusError("the filter has no width, such as Q 1.4")
        }
        guard band.isValid else {
            throw TactusError("a filter takes 1 to 96000 Hz, a gain of -60 to 30 dB, and a Q of 0.01 to 1000")
        }
        return band
    }

    /// Returns the filter's parameters by name. A leading number without a name is a shelf's slope.
    private static func values(_ words: ArraySlice<String>) throws(TactusError) -> [String: Double] {
        var values = [String: Double]()
        var remaining = words.filter { !["hz", "db", "oct"].contains($0) }[...]
        if let slope = remaining.first.flatMap(number) {
            values["slope"] = slope
            remaining.removeFirst()
        }
        while let name = remaining.popFirst() {
            // REW appends a modal filter's target decay time (T60), which does not affect the filter.
            if name == "t60" { break }
            guard ["fc", "gain", "q", "bw"].contains(name), var word = remaining.popFirst() else {
                throw TactusError("'\(name.prefix(24).printable)' is not a filter parameter with a value")
            }
            let isKilohertz = name == "fc" && remaining.first == "khz"
            if isKilohertz { remaining.removeFirst() }
            if name == "fc", !isKilohertz {
                // REW groups thousands by locale: 1,000 or 1.000 or 1 000 or 1'000.
                if let more = remaining.first, more.prefix(while: \.isNumber).count == 3 {
                    word += remaining.removeFirst()
                }
                word.removeAll { $0 == "'" || $0 == "’" }
                let isMark = { (character: Character) in character == "," || character == "." }
                let groups = word.split(whereSeparator: isMark)
                if groups.count > 1, groups[1].count == 3, (1...maxKilohertz).contains(Int(groups[0]) ?? 0),
                    let mark = word.firstIndex(where: isMark)
                {
                    word.remove(at: mark)
                }
            }
            guard let value = number(word) else { throw TactusError("'\(word.prefix(24).printable)' is not a number") }
            values[name] = isKilohertz ? value * 1000 : value
        }
        return values
    }

    /// Sets the Q and frequency of `shelf` as Equalizer APO does. Without `q` or `slope`, the slope is 0.9.
    ///
    /// - Parameter isAtCorner: Whether a given frequency is the corner (plain LS and HS), rather than the midpoint.
    private static func configureShelf(_ shelf: inout EqualiserBand, q: Double?, slope: Double?, isAtCorner: Bool) {
        let amplitude = pow(10, shelf.gain / 40)
        let spread = amplitude + 1 / amplitude
        let steepness = slope.map { $0 / 12 } ?? q.map { 1 / ((1 / ($0 * $0) - 2) / spread + 1) } ?? 0.9
        shelf.q = q.flatMap { slope == nil ? $0 : nil } ?? 1 / (spread * (1 / steepness - 1) + 2).squareRoot()
        guard isAtCorner, q != nil || slope != nil else { return }
        let shift = pow(10, abs(shelf.gain) / 80 / steepness)
        shelf.frequency *= shelf.kind == .lowShelf ? shift : 1 / shift
    }
}
