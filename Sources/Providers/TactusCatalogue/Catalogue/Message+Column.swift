import FoundationEssentials
import TactusCore

extension Message {
    /// Decodes the column `problems.reason`. The plain text of releases up to 0.2.0 becomes a verbatim message.
    package init(columnText: String) {
        self = (try? JSONDecoder().decode(Message.self, from: Data(columnText.utf8))) ?? Message(verbatim: columnText)
    }

    /// The JSON form that `problems.reason` stores.
    package var columnText: String { String(decoding: (try? JSONEncoder().encode(self)) ?? Data(), as: UTF8.self) }
}
