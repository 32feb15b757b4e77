import TactusCore
import TactusLocalization

/// The locations of the files that the web remote and the mirror serve.
package enum WebAssets {
    /// Returns the directory of the pages and that of the translations. Those of the installed package take precedence
    /// over those of the source checkout.
    package static func findDirectories() -> (pages: Path, languages: Path) {
        let share = CurrentProcess.findExecutable("tactus-web").parent.parent.parent / "share/tactus"
        if Files.exists(share / "web") { return (share / "web", share / "languages") }
        return (Language.directory.parent / "Web", Language.directory)
    }
}
