import CALSA
import Glibc
import TactusCore
import TactusUdev

/// Queries about the `alsa-restore` service, which resets each mixer to its level at the last clean shutdown, possibly
/// full volume.
///
/// It runs when a card appears and again late in the boot, possibly during playback. `ALSAMixer` uses these queries to
/// distinguish that reset from a volume change by the user.
enum ALSARestore {
    private static let stateFile = "/var/lib/alsa/asound.state"
    private static let unitFile: Path = "/usr/lib/systemd/system/alsa-restore.service"
    /// The symbolic link that systemd creates when it starts the unit.
    private static let invocation: Path = "/run/systemd/units/invocation:alsa-restore.service"
    /// The unit's cgroup, which exists until its commands exit. Under CPU load they can run longer than `runSeconds`.
    private static let controlGroup: Path = "/sys/fs/cgroup/system.slice/alsa-restore.service"
    private static let runSeconds = 5
    /// How long to wait for the unit, which may be masked. It exceeds systemd's timeout for a missing drive.
    static let timeout = Duration.seconds(120)

    /// Returns whether `alsa-restore` may still change the card `number`.
    static func isPending(onCard number: Int) -> Bool {
        guard Files.exists(unitFile), Files.exists(invocation.parent) else { return false }
        let arrival = Udev().device(named: "controlC\(number)", in: "sound")?.property("USEC_INITIALIZED")
        let age = arrival.flatMap { Int($0) }.map { .uptime - .microseconds($0) } ?? Duration.zero
        var link = stat()
        let hasRun =
            invocation.withCString { lstat($0, &link) } == 0 && abs(time(nil) - link.st_mtim.tv_sec) > runSeconds
            && !Files.exists(controlGroup)
        return age < (hasRun ? .seconds(runSeconds) : timeout)
    }

    /// Returns the value that the state `file` holds for the first of the controls `names` on the card `id`.
    static func storedStep(card id: String, controls names: [String], in file: String = stateFile) -> Int? {
        var state: OpaquePointer?
        var input: OpaquePointer?
        var controls: OpaquePointer?
        guard snd_input_stdio_open(&input, file, "r") == 0 else { return nil }
        defer { snd_input_close(input) }
        guard snd_config_top(&state) == 0 else { return nil }
        defer { snd_config_delete(state) }
        guard snd_config_load(state, input) == 0, snd_config_search(state, "state.\(id).control", &controls) == 0,
            snd_config_get_type(controls) == SND_CONFIG_TYPE_COMPOUND
        else { return nil }

        var cursor = snd_config_iterator_first(controls)
        while cursor != snd_config_iterator_end(controls) {
            let control = snd_config_iterator_entry(cursor)
            cursor = snd_config_iterator_next(cursor)
            var field: OpaquePointer?
            var name: UnsafePointer<CChar>?
            var step = 0
            guard snd_config_search(control, "name", &field) == 0, snd_config_get_string(field, &name) == 0,
                names.contains(String(library: name) ?? ""),
                snd_config_search(control, "value.0", &field) == 0 || snd_config_search(control, "value", &field) == 0,
                snd_config_get_integer(field, &step) == 0
            else { continue }
            return step
        }
        return nil
    }
}
