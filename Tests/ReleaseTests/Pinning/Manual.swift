import TactusCore
import TestSupport

/// The manual's table of view ids. An id that it does not show is not pinned.
enum Manual {
    private static let documentedIDs: Set<String> = {
        let page = Files.text(Fixtures.checkout / "docs/browsing.md") ?? ""
        let section = page.split(separator: "\n## ").first { $0.hasPrefix("View ids") } ?? ""
        let quoted = section.split(separator: "`").enumerated().filter { $0.offset % 2 == 1 }.map(\.element)
        // `.output` stands for `settings.output`.
        return Set(quoted.map { $0.hasPrefix(".") ? "settings" + $0 : String($0) })
    }()

    /// Whether the manual shows `id`, either as it is or with `N` for a number. `key.a` and `pin.0` stand for each key.
    static func isDocumented(_ id: String) -> Bool {
        let components = id.split(separator: ".")
        if components.count == 2, ["key", "pin"].contains(components[0]), components[1].count == 1 { return true }
        // A list's layout decides which of its later rows show.
        return documentedIDs.contains(components.map { $0 == "0" ? "N" : $0 }.joined(separator: "."))
    }
}
