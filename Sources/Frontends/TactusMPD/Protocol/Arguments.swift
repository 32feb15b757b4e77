import Glibc

/// Parsers of command arguments. MPD uses `strtol` and `strtof`, so a number may have leading spaces, a sign and
/// leading zeros. Numbers are limited to 32 bits, so their sums cannot overflow.
extension String {
    func parseInteger() throws(MPDError) -> Int { try parseInteger(in: Int(Int32.min)...Int(Int32.max)) }

    func parseUnsigned(atMost limit: Int = Int(UInt32.max)) throws(MPDError) -> Int { try parseInteger(in: 0...limit) }

    /// Parses the queue version in `plchanges`. It wraps to 32 bits, so `-1` is above every real version.
    func parseQueueVersion() throws(MPDError) -> Int {
        Int(UInt32(truncatingIfNeeded: try parseInteger(in: Int.min...Int.max)))
    }

    func parseBoolean() throws(MPDError) -> Bool {
        guard let value = try? parseInteger(in: 0...1) else {
            throw MPDError(.argument, "Boolean (0/1) expected: \(self)")
        }
        return value == 1
    }

    func parseSeconds(mayBeNegative: Bool = false) throws(MPDError) -> Double {
        guard let value = Double(drop(while: \.isWhitespace)), value.magnitude < 1e9 else {
            throw MPDError(.argument, "Float expected: \(self)")
        }
        guard mayBeNegative || value >= 0 else { throw MPDError(.argument, "Negative value not allowed: \(self)") }
        return value
    }

    /// Parses `3`, the half-open `3:7`, the open-ended `3:`, or `-1` for everything.
    func parseRange() throws(MPDError) -> Range<Int> {
        let parts = split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false).map {
            String($0).decimalValue
        }
        let isOpenEnded = parts.count == 2 && firstIndex(of: ":") == indices.last
        guard let start = parts[0], let last = isOpenEnded ? start : parts[parts.count - 1] else {
            throw MPDError(.argument, "Integer or range expected: \(self)")
        }
        if start == -1, parts.count == 1 { return .everything }
        guard start >= 0, last >= 0 else { throw MPDError(.argument, "Number is negative: \(self)") }
        guard start <= Int32.max else { throw MPDError(.argument, "Number too large: \(self)") }
        guard start <= last else { throw MPDError(.argument, "Malformed range: \(self)") }
        return start..<(isOpenEnded ? Range.everything.upperBound : parts.count == 1 ? start + 1 : last)
    }

    private func parseInteger(in limits: ClosedRange<Int>) throws(MPDError) -> Int {
        guard let value = decimalValue else { throw MPDError(.argument, "Integer expected: \(self)") }
        guard limits.contains(value) else { throw MPDError(.argument, "Number too large: \(self)") }
        return value
    }

    /// The value, clamped to 64 bits, or nil unless `strtol` consumes the whole string.
    private var decimalValue: Int? {
        withCString { start in
            var end: UnsafeMutablePointer<CChar>?
            let value = strtol(start, &end, 10)
            return !isEmpty && UnsafePointer(end) == start + utf8.count ? value : nil
        }
    }
}

extension Range<Int> {
    static let everything = 0..<Int.max

    /// Returns the range clamped to a list of `count` items. Throws if it starts after the end of the list.
    func validated(count: Int) throws(MPDError) -> Range<Int> {
        guard lowerBound <= count else { throw .badIndex }
        return clamped(to: 0..<count)
    }
}

extension [String] {
    subscript(optional index: Int) -> String? { indices.contains(index) ? self[index] : nil }

    /// Removes a trailing `NAME VALUE` pair, such as `window 0:20`, and returns the value.
    mutating func popOption(_ name: String) -> String? {
        guard count >= 2, self[count - 2] == name else { return nil }
        defer { removeLast(2) }
        return last
    }
}
