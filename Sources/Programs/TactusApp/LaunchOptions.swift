import TactusConfig
import TactusCore

/// The parsed arguments of `tactus run`.
package struct LaunchOptions: Sendable {
    /// The directories to add to the library and the files to play.
    package var paths: [Path] = []
    package var playsDemo = false
    /// The raw value of `--audio`, since the file name in `wav:FILE` need not be valid text.
    package var audioDevice: Path?
    package var usesManualClock = false
    let sources: SettingsSources
    /// The path of the control socket.
    let socket: Path

    package init(sources: SettingsSources, socket: Path) {
        self.sources = sources
        self.socket = socket
    }
}
