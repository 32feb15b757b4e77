import TactusCommandLine
import TactusConfig
import TactusCore

/// The `manual` command, which generates documentation from the tables of commands and settings.
enum ManualCommand {
    @MainActor static let spec = CommandSpec(
        "manual", "man|bash|commands|settings",
        summary: "Print the man page, bash completion, or a reference in Markdown",
        examples: ["manual man | man -l -", "manual bash > ~/.local/share/bash-completion/completions/tactus"],
        completions: ["man", "bash", "commands", "settings"], run: print)

    @MainActor private static func print(_ call: Invocation) throws {
        switch call.texts[0] {
        case "man": CurrentProcess.printLine(CommandTable.tactus.manPage)
        case "bash": CurrentProcess.printLine(CommandTable.tactus.completionScript)
        case "commands": CurrentProcess.printLine(CommandTable.tactus.markdown)
        case "settings": CurrentProcess.printLine(Settings.markdown)
        case let other: throw TactusError.usage("'manual' takes man, bash, commands or settings, not '\(other)'.")
        }
    }
}
