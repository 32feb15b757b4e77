import TactusCore

/// A reply on the control socket, as a client reads it.
struct JSONTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] { [#"{"ok":true,"result":[null,-1.5e3,7,{"a\n":"\u00e9\"\ud83c\udfb5"}],"bytes":0}"#.bytes] }

    func run(_ input: [UInt8]) throws -> Bool {
        guard let value = try? JSON(parsing: input) else { return false }
        try requireEqual(try JSON(parsing: value.description.utf8), as: value)
        return true
    }
}
