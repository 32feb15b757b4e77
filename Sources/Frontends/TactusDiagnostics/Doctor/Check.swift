import TactusCore

/// The result of one check of `tactus doctor`. For a warning or a failure, `fix` tells the user what to do.
package struct Check: Equatable, Sendable {
    package enum Status: String, Sendable { case ok, warn, fail }

    package let name: String
    package let status: Status
    package let detail: String
    package let fix: String?
    /// The file in the state directory that the check is about.
    var file: Path?

    static func ok(_ name: String, _ detail: String) -> Check {
        Check(name: name, status: .ok, detail: detail, fix: nil)
    }

    static func warn(_ name: String, _ detail: String, fix: String) -> Check {
        Check(name: name, status: .warn, detail: detail, fix: fix)
    }

    static func fail(_ name: String, _ detail: String, fix: String) -> Check {
        Check(name: name, status: .fail, detail: detail, fix: fix)
    }
}

extension Check: JSONConvertible {
    package var json: JSON {
        var members: [String: JSON] = [
            "name": name.json, "status": status.rawValue.json, "detail": detail.json, "fix": fix.json,
        ]
        members["file"] = file?.description.json
        return .object(members)
    }
}
