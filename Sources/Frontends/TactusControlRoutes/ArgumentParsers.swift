import TactusCore
import TactusPlayerAPI

/// Parsers for the times, volumes and speeds in commands. Each returns nil for invalid text.
package enum ArgumentParsers {
    /// Parses digits with at most one decimal point. Unlike `Double.init`, it rejects `nan`, `inf` and hexadecimal.
    package static func parseNumber(_ text: some StringProtocol) -> Double? {
        guard text.allSatisfy({ $0.isASCII && ($0.isNumber || $0 == ".") }), let value = Double(String(text)) else {
            return nil
        }
        return value < 1e9 ? value : nil
    }

    /// Parses a time such as `83`, `1:23` or `1:02:03.5` into seconds.
    package static func parseSeconds(_ text: some StringProtocol) -> Double? {
        let fields = text.split(separator: ":", omittingEmptySubsequences: false)
        let parts = fields.compactMap { parseNumber($0) }
        guard parts.count == fields.count, parts.count <= 3, parts.dropFirst().allSatisfy({ $0 < 60 }) else {
            return nil
        }
        return parts.reduce(0) { $0 * 60 + $1 }
    }

    /// Parses a time, a signed offset such as `+30`, or a percentage.
    package static func parseSeekTarget(_ text: String) -> Command.SeekTarget? {
        if text.hasSuffix("%") { return parseNumber(text.dropLast()).flatMap { $0 <= 100 ? .fraction($0 / 100) : nil } }
        if let sign = parseSign(of: text) { return parseSeconds(text.dropFirst()).map { .offset(sign * $0) } }
        return parseSeconds(text).map { .seconds($0) }
    }

    /// Parses a level such as `40` or `40%`, or a signed step such as `+5`.
    package static func parseVolumeCommand(_ text: String) -> Command? {
        let digits = text.dropLast(text.hasSuffix("%") ? 1 : 0)
        guard let sign = parseSign(of: text) else {
            return parseNumber(digits).map { .setVolume(Int(rounding: min($0, 100))) }
        }
        return parseNumber(digits.dropFirst()).map { .changeVolume(by: Int(rounding: sign * min($0, 100))) }
    }

    /// Parses a number of minutes, or a time with a unit. `off` and zero give `.some(nil)`.
    package static func parseSleepTime(_ text: String) -> Duration?? {
        if text == "off" { return .some(nil) }
        let digits = text.prefix { !$0.isLetter }
        let units: [String: Double] = ["": 60, "m": 60, "min": 60, "s": 1, "h": 3600]
        guard let unit = units[String(text.dropFirst(digits.count))], let count = parseNumber(digits) else {
            return nil
        }
        return .some(count == 0 ? nil : Duration(clampingSeconds: count * unit))
    }

    private static func parseSign(of text: String) -> Double? {
        text.hasPrefix("+") ? 1 : text.hasPrefix("-") ? -1 : nil
    }

    /// Parses a speed such as `1.5`, `1,5` or `1.5x`.
    static func parseSpeed(_ text: String) -> Double? {
        let digits = text.prefix { !"xX×".contains($0) }
        guard text.count - digits.count <= 1 else { return nil }
        return Double(digits.replacing(",", with: ".")).flatMap { Command.speedRange.contains($0) ? $0 : nil }
    }
}
