import TactusBenchmarks
import TactusCommandLine

extension CommandTable {
    /// Every command of `tactus`, in the groups that `--help` shows.
    @MainActor package static let tactus = CommandTable(
        program: "tactus", summary: "a touchscreen music player, and its command line",
        groups: [
            CommandGroup("Running", [RunCommand.spec] + MirrorCommand.all + [ManualCommand.spec]),
            CommandGroup("Playback", PlaybackCommands.all),
            CommandGroup("Queue", QueueCommands.all),
            CommandGroup("Library", LibraryCommands.all),
            CommandGroup("Files", FileCommands.all),
            CommandGroup("Screen and touch", ScreenCommands.all + PreviewCommands.all),
            CommandGroup(
                "Diagnosis",
                DeviceCommands.all + [TopCommand.spec, BenchCommand.spec, LogsCommand.spec, ReportCommand.spec]),
            CommandGroup("Kiosk mode, RFID cards and alarms", UnattendedCommands.all),
            CommandGroup("Web remote", WebCommands.all),
            CommandGroup("Settings", ConfigCommands.all),
            CommandGroup(
                "System setup",
                SetupCommands.all + WiFiCommands.all + BluetoothCommands.all + ShareCommands.all + BackupCommands.all
                    + UpdateCommands.all),
        ])
}
