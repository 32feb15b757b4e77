/// A raw name and value from a file's tags, including names that have no `Tag`.
package struct FileComment: Equatable, Codable, Sendable {
    package var name: String
    package var value: String

    package init(name: String, value: String) {
        self.name = name
        self.value = value
    }
}
