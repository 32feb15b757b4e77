import TactusCore

/// A reader of `/proc`, with which the doctor finds the process that holds a display or a sound card.
struct Processes {
    struct Entry: CustomStringConvertible {
        let id: Int32
        let name: String

        var description: String { "\(name) (process \(id))" }
    }

    private static let displayServers = [
        "Xorg", "labwc", "wayfire", "weston", "sway", "cage", "gnome-shell", "kwin_wayland", "kodi.bin", "plymouthd",
    ]

    func readEntry(_ id: Int32) -> Entry? { Files.text("/proc/\(id)/comm").map { Entry(id: id, name: $0) } }

    func isThread(_ id: Int32, of process: Int32) -> Bool { Files.exists("/proc/\(process)/task/\(id)") }

    /// Returns the processes that have `node` open. Without root, other users' processes are matched by the names of
    /// known display servers.
    func findHolders(display node: String) -> [Entry] {
        let all = ((try? Files.list("/proc")) ?? []).compactMap { Int32($0.description).flatMap(readEntry) }
        // systemd is excluded: logind keeps a duplicate of each device descriptor that it passes to a session.
        return all.filter { !$0.name.hasPrefix("systemd") }.filter { process in
            let directory: Path = "/proc/\(process.id)/fd"
            guard let files = try? Files.list(directory) else { return Self.displayServers.contains(process.name) }
            return files.contains { Files.target(ofLink: directory / $0) == Path(node) }
        }
    }
}
