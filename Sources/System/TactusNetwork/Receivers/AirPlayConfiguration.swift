import TactusCore
import TactusHost

/// The configuration of the shairport-sync instance that Tactus runs. The system's file in `/etc` is never used.
package struct AirPlayConfiguration: Codable, Equatable, Sendable {
    /// The runtime directory. The package creates it and the two FIFOs in it.
    package static let directory: Path = "/run/tactus-airplay"
    package static let audioPipe: Path = "sound"
    package static let metadataPipe: Path = "metadata"
    /// How early shairport-sync delivers samples, in seconds. The player delays them equally to stay in sync with the
    /// sender.
    package static let bufferSeconds = 0.3

    let name: String
    let password: String

    package init(name: String, password: String) {
        self.name = name
        self.password = password
    }

    /// The file's contents, in libconfig syntax. The ports differ from the defaults, which another instance may use.
    var text: String {
        // shairport-sync truncates a name at 50 bytes, even within a character, and expands `%h` and similar.
        var truncatedName = name.printable.replacing("%", with: "％")
        while truncatedName.utf8.count > 50 { truncatedName.removeLast() }
        return """
            general = {
              name = \(Self.quote(truncatedName));
              \(password.isEmpty ? "" : "password = \(Self.quote(password));")
              port = 5050;
              udp_port_base = 6101;
              output_backend = "pipe";
              ignore_volume_control = "yes";
              audio_backend_buffer_desired_length_in_seconds = \(Self.bufferSeconds);
            };
            sessioncontrol = { allow_session_interruption = "yes"; session_timeout = 60; };
            pipe = { name = "\(Self.directory / Self.audioPipe)"; };
            metadata = {
              enabled = "yes";
              include_cover_art = "yes";
              cover_art_cache_directory = "";
              pipe_name = "\(Self.directory / Self.metadataPipe)";
            };

            """
    }

    package func write(on machine: Machine) throws {
        guard name.utf8.count < 256, password.utf8.count <= 256 else {
            throw TactusError.usage("the name or password is too long")
        }
        // The unit receives the file as a systemd credential, so only root needs to read it.
        try Files.replace(
            machine.resolve(Self.directory) / "shairport-sync.conf", with: Array(text.utf8), mode: 0o600)
    }

    /// Returns `text` as a libconfig string with every byte escaped, which prevents injection.
    private static func quote(_ text: String) -> String {
        "\"" + text.utf8.filter { $0 != 0 }.map { "\\x" + String(0x100 + Int($0), radix: 16).dropFirst() }.joined()
            + "\""
    }
}
