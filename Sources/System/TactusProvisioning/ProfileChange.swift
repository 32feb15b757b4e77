import TactusCore
import TactusHost

/// The replacement of the profile `old` by `new`, as edits to the boot and settings files. Either profile may be `nil`.
struct ProfileChange {
    let kind: BoardProfile.Kind
    let old: BoardProfile?
    let new: BoardProfile?

    /// Edits `config.txt`. The last line wins there, so a new block is appended.
    func edit(firmware text: inout TextLines) throws(TactusError) {
        let index = try text.removeBlock(of: kind) ?? text.lines.endIndex
        guard let new, !new.firmwareLines.isEmpty else { return }
        // The firmware would load an overlay twice if the user has already added the same line.
        let existingOverlays = Self.linesForEveryBoard(in: text).filter { $0.hasPrefix("dtoverlay=") }
        text.insertBlock(["[all]"] + new.firmwareLines.filter { !existingOverlays.contains($0) }, for: new, at: index)
    }

    /// Edits the first line of `cmdline.txt`, which is the only one that the firmware reads.
    func edit(kernelCommandLine text: inout TextLines) {
        let oldArguments = old?.kernelArguments ?? []
        let newArguments = new?.kernelArguments ?? []
        let words = (text.lines.first ?? "").split(separator: " ").map(String.init)
        let edited =
            words.filter { !oldArguments.contains($0) || newArguments.contains($0) }
            + newArguments.filter { !words.contains($0) }
        if edited != words { text.lines = [edited.joined(separator: " ")] + text.lines.dropFirst() }
    }

    /// Edits `tactus.conf`. The last line wins there, so a new block is prepended and the user's settings override it.
    func edit(settings text: inout TextLines) throws(TactusError) {
        let index = try text.removeBlock(of: kind) ?? 0
        guard let new else { return }
        text.insertBlock(new.settings.map { "\($0.key) = \($0.value)" }, for: new, at: index)
    }

    /// Returns the lines of `text` that are outside conditional filters such as `[pi4]`, which last until `[all]`.
    private static func linesForEveryBoard(in text: TextLines) -> [String] {
        var isFiltered = false
        return text.lines.map(\.trimmed).filter { line in
            if line.hasPrefix("[") { isFiltered = line != "[all]" }
            return !isFiltered
        }
    }
}
