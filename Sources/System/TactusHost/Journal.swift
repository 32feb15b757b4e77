/// The systemd journal of `tactus.service`.
package enum Journal {
    /// Returns the last `count` entries as JSON lines, or an empty string if this user may not read them. Blocks.
    package static func readLastLines(_ count: Int, on machine: Machine = .local) throws -> String {
        try machine.run("journalctl", "--quiet", "--unit=tactus", "--output=json", "--lines=\(count)")
    }
}
