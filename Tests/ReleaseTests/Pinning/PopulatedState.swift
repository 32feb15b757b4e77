import TactusCore
import TactusInput
import TestSupport
import Testing

/// A kiosk state with data in every stored format. Add a new setting or format here before it is released.
struct PopulatedState {
    /// Holds `music`, `state` and a backup of that state.
    let directory: TemporaryDirectory
    /// The tokens of the paired devices.
    let tokens: [String]

    /// Settings that all differ from their defaults.
    private static let settings: [Path] = [
        "display.device=memory:640x480", "display.panel=pi-7", "display.size_mm=150,5x85", "display.rotate=180",
        "display.brightness=60", "display.dim_after=90s", "display.blank_after=off", "display.idle=clock",
        "ui.auto_hide=5s", "ui.hint=off", "ui.scale=1.25", "ui.visitor=on",
        "ui.visitor_folder=\(Release.music)/Tern", "ui.visitor_pin=2580",
        "audio.device=none", "audio.replay_gain=album", "audio.replay_gain_preamp=-3.5", "audio.buffer=200ms",
        "audio.lead_in=1s", "audio.release_after=2min",
        "volume.control=software", "volume.mixer=Digital", "volume.initial=25", "volume.max=70",
        "player.play_on_boot=on", "library.roots=\(Release.music)", "library.code_page=CP1251",
        "library.cover_cache_mb=0", "mpd.listen=/proc/self/cwd/mpd", "mpd.password=two \"words\" # kept",
        "mpd.allow_no_password=on",
        "ui.meters=vu", "ui.language=de", "ui.clock=12", "ui.motion=off", "ui.focus=keys",
        "ui.visitor_may=pause, volume, browse", "ui.visitor_network_may=pause, search", "ui.visitor_layout=wall",
        "ui.visitor_reset=10min", "ui.visitor_least_volume=5", "ui.visitor_holds_network=on",
        "ui.visitor_hides_settings=on", "audio.crossfade=4s", "audio.replay_gain_untagged=-8",
        "player.shuffle_keeps_works=off", "player.start_mode=wait", "exhibit.title=Häfen & Meer", "exhibit.logo=none",
        "exhibit.accent=33AAFF", "cards.again_pauses=on", "cards.lift_pauses=on", "clock.open_hours=6:00-22:00",
        "clock.night_hours=Mon-Fri 19:30-7:00", "clock.night_max=20", "clock.daily_limit=20h", "clock.snooze=5min",
        "box.name=Küche", "airplay.password=sesame", "bluetooth.volume_max=60", "web.host=music.invalid",
        "web.upload_folder=\(Release.music)/Loose",
    ]

    /// Set while no kiosk runs, and so for the output `none`, or for every output.
    private static let finalSettings: [Path] = [
        "audio.device=none", "audio.bass=-2", "audio.treble=3", "audio.balance=10", "audio.dsd=dop", "audio.eq=warm",
        "player.start_with=Short",
    ]

    /// One more than `player.json` holds, so that `books.json` is written.
    private static let shortBookCount = 21

    static func make() throws -> PopulatedState {
        let directory = try TemporaryDirectory()
        try writeMusic(in: directory)
        try recordHistory(in: directory)
        try recordExhibitPlays(in: directory)
        let kiosk = try Situation.startKiosk(
            Situation.deaf + ["--set", "mpd.listen=/proc/self/cwd/mpd"], in: directory)
        try kiosk.run("library", "scan")
        try recordBooks(with: kiosk)

        let music = Release.music
        // With no audio output, the commands that start playback report an error, but have their other effects.
        let uses: [[Path]] = [
            ["play", music / "Audiobooks/Tale"], ["pause"], ["next"], ["seek", "70"],
            ["play", music / "Audiobooks/Untagged"], ["pause"], ["seek", "25"],
            ["play", music / "Tern", music / "Live/Live.cue", music / "Loose"],
            ["playlist", "save", "Sunday Étude"], ["playlist", "add", "Short", music / "Tern/Salt/2.flac"],
            ["radio", "add", "Night Jazz", "http://radio.invalid/jazz?key=1"],
            ["radio", "add", "Dawn", "https://radio.invalid/dawn"],
            ["queue", "add", "http://radio.invalid/jazz?key=1"], ["queue", "move", "0", "2"], ["queue", "play", "1"],
            ["shuffle", "on"], ["repeat", "all"], ["seek", "42"], ["pause"], ["volume", "44"], ["mute", "on"],
        ]
        for words in uses { _ = try kiosk.attempt(words) }
        let tokens = try recordUserData(with: kiosk)
        for setting in settings where !setting.description.hasPrefix("audio.device") {
            try kiosk.run("config", "set", setting)
        }
        kiosk.stop()
        for setting in finalSettings { try kiosk.run("config", "set", setting) }
        try Release.calibration.save(to: Calibration.file(in: directory.path / "state"))

        let backupKiosk = try Situation.startKiosk(Situation.deaf, in: directory)
        try backupKiosk.run("backup", Release.backupName)
        backupKiosk.stop()
        return PopulatedState(directory: directory, tokens: tokens)
    }

    /// A track enters the history only once it has sounded.
    private static func recordHistory(in directory: TemporaryDirectory) throws {
        let kiosk = try Situation.startKiosk([], in: directory)
        try kiosk.run("config", "set", Path("library.roots=\(Release.music)"))
        try kiosk.run("library", "scan")
        for (index, name) in ["Tern/Salt/3.flac", "Live/Live.cue", "Tern/Salt/1.flac"].enumerated() {
            try kiosk.run("play", Release.music / Path(name))
            try #require(try waitUntil { try kiosk.run("library", "history").split(separator: "\n").count > index })
        }
        try kiosk.run("stop")
        kiosk.stop()
    }

    private static func recordExhibitPlays(in directory: TemporaryDirectory) throws {
        let settings = [
            "ui.visitor=on", "ui.visitor_layout=exhibit", "ui.visitor_folder=\(Release.music)/Tern/Salt",
            "library.history=off",
        ]
        let kiosk = try Situation.startKiosk(settings.flatMap { ["--set", Path($0)] }, in: directory)
        for id in ["item.0", "back", "item.1", "back", "item.0"] { try tap(id, on: kiosk) }
        kiosk.stop()
    }

    private static func recordBooks(with kiosk: RunningKiosk) throws {
        for number in 1...shortBookCount {
            // With nothing to take the sound, `play` reports a failure, and does the rest.
            _ = try kiosk.attempt(["play", Release.music / Path("Audiobooks/Story \(number)")])
            try kiosk.run("pause")
            try kiosk.run("seek", Path("\(30 + number)"))
            if number == 1 { try kiosk.run("speed", "1.25") }
        }
        for id in ["library", "tabs.more", "sheet.books", "item.0", "page.bookmarks", "bookmark.add"] {
            try tap(id, on: kiosk)
        }
    }

    /// Returns the tokens of the devices that it pairs.
    private static func recordUserData(with kiosk: RunningKiosk) throws -> [String] {
        let music = Release.music
        let commands: [[Path]] = [
            ["favourite", "add", music / "Tern/Salt/3.flac"], ["favourite", "add", music / "Tern/Salt"],
            ["favourite", "add", "https://radio.invalid/dawn"],
            ["card", "assign", "04:A2:0F:11", music / "Tern/Salt"], ["card", "assign", "1001", "Sunday Étude"],
            ["card", "assign", "1002", "Dawn"], ["card", "assign", "1003", music / "Audiobooks/Tale"],
            ["card", "action", "KEY_PROG1", "next"],
            ["alarm", "add", "6:45", "Short", "--days", "Mon-Fri", "--volume", "22"], ["alarm", "add", "8:00"],
            ["alarm", "add", "7:15", "Night Jazz", "--days", "Sat"],
            ["config", "set", "audio.bass=4"], ["config", "set", "audio.mono=on"],
            ["config", "set", "audio.eq", music / "ParametricEQ.txt"],
        ]
        for words in commands {
            let output = try kiosk.attempt(words)
            try #require(output.succeeded, "\(words): \(output.standardError)")
        }
        for sticker in ["Tern/Salt/1.flac rating 8", "Tern/Salt/3.flac rating 3", "Tern/Salt/3.flac note \"a=ü 海\""] {
            try #require(try Question.mpd("sticker set song \(sticker)").answer(from: kiosk) == ["lines": ["OK"]])
        }
        let replies = [try kiosk.json("web", "token", "Küche"), try kiosk.json("web", "token", "Visitor", "--guest")]
        return replies.compactMap { $0["token"].string }
    }

    private static func tap(_ id: String, on kiosk: RunningKiosk) throws {
        try #require(try waitUntil { try kiosk.attempt(["touch", "tap", Path(id)]).succeeded }, "no view \(id)")
        try kiosk.run("clock", "advance", "1")
    }

    private static func writeMusic(in directory: TemporaryDirectory) throws {
        let salt = ["ALBUMARTIST": "Tern", "GENRE": "Folk", "DATE": "1999", "DISCNUMBER": "1"]
        for (index, title) in ["Öpen Water", "Slack Tide", "海"].enumerated() {
            try directory.song(
                "music/Tern/Salt/\(index + 1).flac", title: title, artist: "Tern", album: "Salt", track: index + 1,
                seconds: 100, salt)
        }
        for part in 1...3 {
            try directory.song(
                "music/Audiobooks/Tale/\(part).flac", title: "Part \(part)", artist: "Reader", album: "Tale",
                track: part, seconds: 100)
        }
        for part in 1...2 { try directory.song("music/Audiobooks/Untagged/\(part).flac", seconds: 100) }
        for number in 1...shortBookCount {
            try directory.song(
                Path("music/Audiobooks/Story \(number)/1.flac"), title: "Story \(number)", artist: "Reader",
                album: "Story \(number)", seconds: 100)
        }
        try directory.write(
            "Preamp: -5 dB\nFilter 1: ON PK Fc 800 Hz Gain 4 dB Q 2\n".utf8, to: "music/ParametricEQ.txt")
        try directory.song("music/Loose/100% plain.flac", seconds: 5)
        try directory.song("music/Live/Live.flac", seconds: 60)
        let sheet = """
            PERFORMER "Gull"
            TITLE "Live"
            FILE "Live.flac" WAVE
              TRACK 01 AUDIO
                TITLE "Opening"
                INDEX 01 00:00:00
              TRACK 02 AUDIO
                TITLE "Encore"
                INDEX 01 00:30:00

            """
        try directory.write(sheet.utf8, to: "music/Live/Live.cue")
        try directory.write("Tern/Salt/3.flac\nTern/Salt/absent.flac\n".utf8, to: "music/Evening.m3u")
        try directory.write("#EXTINF:-1,Harbour\nhttp://radio.invalid/harbour\n".utf8, to: "music/Loose/Radio.m3u")
        try directory.write("Not music.\n".utf8, to: "music/Loose/broken.mp3")
    }
}
