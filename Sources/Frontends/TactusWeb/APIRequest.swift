import TactusControl
import TactusCore
import TactusLibraryModels
import TactusLocalization

/// A request of the web API, parsed from the words that `tactus-web` forwards: `CREDENTIAL LANGUAGES METHOD PARAMETERS PATH…`.
///
/// Each `parse…` function throws an error with the status 400 if its parameter is missing or has the wrong type.
struct APIRequest: Sendable {
    private static let maxPageLength = 200

    let credential: Credential
    let language: Language
    let method: String
    /// The components of the path after `/api/v1`.
    let path: [Path]
    /// The parameters of the query, merged with the members of the body.
    private let parameters: JSON

    init(_ words: [Path]) throws {
        guard words.count >= 4 else { throw APIError.invalidToken }
        credential = Credential(try JSON(parsing: words[0].bytes))
        language = Language(locale: words[1].description) ?? .en
        method = words[2].description
        parameters = try JSON(parsing: words[3].bytes)
        path = Array(words[4...])
    }

    /// The method and the path, as in `GET library`.
    var route: String { method + " " + path.map(\.description).joined(separator: "/") }

    func has(_ name: String) -> Bool { parameters[name] != .null }

    func parseText(_ name: String) throws -> String { try parse(name, expected: "text", \.string) }

    func parseOptionalText(_ name: String) throws -> String? { has(name) ? try parseText(name) : nil }

    /// Parses text with `convert`, which returns nil unless the text is what `expected` describes.
    func parseText<Value>(_ name: String, expected: String, _ convert: (String) -> Value?) throws -> Value {
        try parse(name, expected: expected) { $0.string.flatMap(convert) }
    }

    func parseNumber(_ name: String) throws -> Double {
        try parse(name, expected: "a number") { value in
            guard let number = value.double ?? value.string.flatMap(Double.init), abs(number) < 1e15 else { return nil }
            return number
        }
    }

    /// Parses a whole number that is not negative. If the parameter is absent, it returns `defaultValue` if there is one.
    func parseCount(_ name: String, default defaultValue: Int? = nil) throws -> Int {
        if let defaultValue, !has(name) { return defaultValue }
        return try parse(name, expected: "a whole number from 0") { value in
            guard let count = value.int ?? value.string.flatMap({ Int($0) }), count >= 0, count < 1 << 50 else {
                return nil
            }
            return count
        }
    }

    func parseFlag(_ name: String, default defaultValue: Bool? = nil) throws -> Bool {
        if let defaultValue, !has(name) { return defaultValue }
        return try parse(name, expected: "true or false") { $0.bool ?? $0.string.flatMap(Bool.init) }
    }

    /// Parses `start` and `count` as a range of rows.
    func parsePage() throws -> Range<Int> {
        let start = try parseCount("start", default: 0)
        let count = try parseCount("count", default: 100)
        return start..<start + min(count, Self.maxPageLength)
    }

    /// Returns the error for a value of the parameter `name` that is not one of its choices.
    func makeUnknownValueError(_ name: String) -> APIError {
        APIError(400, "'\(parameters[name].string?.prefix(40) ?? "")' is not a known '\(name)'")
    }

    /// Returns the response for `error`, with its message in the request's language.
    func makeErrorReply(for error: any Error) -> WebReply {
        let classified = APIError(classifying: error)
        let message = language.withCurrent { () -> String in
            // Only an operation that failed has a usual remedy.
            guard classified.status == 422 else { return classified.error.screenText }
            let failure = FailureText(classified.error)
            return failure.advice.map { tr("%1$s. %2$s", failure.title, $0) } ?? failure.title
        }
        return WebReply(status: classified.status, WebErrorReply(error: classified.error.description, message: message))
    }

    private func parse<Value>(_ name: String, expected: String, _ convert: (JSON) -> Value?) throws -> Value {
        guard let value = convert(parameters[name]) else { throw APIError(400, "'\(name)' must be \(expected)") }
        return value
    }
}
