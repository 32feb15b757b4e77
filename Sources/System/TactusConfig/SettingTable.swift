import TactusCore
import TactusLocalization
import TactusMedia
import TactusText

/// The declarations of all settings, in the order of the default file. The parser, that file, `tactus config`, the
/// manual and the settings pages are generated from them. Code reads one as `settings.volumeMax`.
package final class SettingTable: Sendable {
    /// Creates the table. It runs once, and optimising it would add much code and build time.
    @_optimize(none) init() {}

    package let displayDevice = Setting(
        "display.device", title: translatable("Display"), group: .advanced, risk: .toScreen,
        .text(translatable("auto, /dev/dri/cardN, /dev/fbN or memory:WxH"), choices: ["auto"]) {
            $0.hasPrefix("/dev/dri/") || $0.hasPrefix("/dev/fb")
                || $0.hasPrefix("memory:") && isPixelSize(String($0.dropFirst(7)))
        }, default: "auto", "Where to draw. auto takes the first connected display.")
    package let displayPanel = Setting(
        "display.panel", title: translatable("Panel"), group: .advanced, risk: .toScreen,
        ValueFormat.choice(KnownPanel.all.map(\.id)).or("auto"), default: nil,
        "The panel's model, where its size cannot be told from its mode.")
    package let displaySize = Setting(
        "display.size_mm", title: translatable("Picture size"), group: .advanced, risk: .toScreen,
        ValueFormat.size(10...5000, example: "154x86").or("auto"),
        default: nil,
        "The true size of the unrotated picture, in millimetres. Touch targets are measured by it.")
    package let displayRotate = Setting(
        "display.rotate", title: translatable("Rotation"), ValueFormat.rotation.or("auto"),
        default: nil,
        "Turns picture and touch clockwise. auto follows the panel's own orientation.")
    package let displayBrightness = Setting(
        "display.brightness", title: translatable("Brightness"),
        .integer(1...100, unit: "%", finerSteps: [5]),
        default: 100, "The backlight, in percent.")
    package let displayDimAfter = Setting(
        "display.dim_after", title: translatable("Dim after"),
        ValueFormat.time(upTo: day).or("off").suggesting("off", "30s", "1min", "5min", "15min"), default: .seconds(300),
        "Dims the backlight after this long without a touch.")
    package let displayBlankAfter = Setting(
        "display.blank_after", title: translatable("Screen timeout"), id: "sleep_after",
        ValueFormat.time(upTo: day).or("off").suggesting("off", "1min", "5min", "30min", "2h"), default: .seconds(1800),
        "Does what display.idle says after this long without a touch.")
    package let displayIdle = Setting(
        "display.idle", title: translatable("When idle"), ValueFormat<IdleScreen>.idle, default: .blank,
        "What an idle screen shows. attract is the welcome screen, with the exhibit's title and logo. vu and spectrum show the clock while nothing plays."
    )

    package let uiMeters = Setting(
        "ui.meters", title: translatable("Meters"), ValueFormat<MeterStyle>.meters.or("off"), default: nil,
        "Shows meters in place of the cover on now playing.")
    package let uiLanguage = Setting(
        "ui.language", title: translatable("Language"),
        ValueFormat<Language>.choice.withEditor(
            .choice(Language.all.map { .init($0.code, label: Message(verbatim: $0.nativeName)) })
        ).or(
            "auto"),
        default: nil, "The language of the screens. auto follows the system's locale.")
    package let uiClock = Setting(
        "ui.clock", title: translatable("Time format"), id: "clock",
        ValueFormat<HourCycle>.choice.withEditor(
            .choice([.init("12", label: translatable("12 hours")), .init("24", label: translatable("24 hours"))])
        )
        .or("auto"), default: nil, "Whether the clock counts to 12 or to 24. auto follows the language.")
    package let uiAutoHide = Setting(
        "ui.auto_hide", title: translatable("Hide controls after"),
        ValueFormat.time(upTo: .seconds(3600), words: ["on": .seconds(3), "yes": .seconds(3), "true": .seconds(3)]).or(
            "off"
        ).suggesting("off", "3s", "10s", "30s"),
        default: .seconds(3), "Hides the controls this long after the last touch. off keeps them up.")
    package let uiHint = Setting(
        "ui.hint", title: translatable("Seek hint"), group: .advanced, .toggle, default: true,
        "Hints that the time can be touched. It turns itself off once it has been.")
    package let uiMotion = Setting(
        "ui.motion", title: translatable("Animations"), id: "motion", ValueFormat.toggle.or("auto"), default: nil,
        "Slides pages and sheets, and fades covers. auto is off on an SPI panel, which is too slow for it.")
    package let uiFocus = Setting(
        "ui.focus", title: translatable("Key navigation"), id: "keys_move_a_focus", group: .advanced,
        ValueFormat<FocusInput>.choice,
        default: .off,
        "For a device with no touchscreen. keys lets the arrows and OK work the screen, and knob lets a rotary encoder too."
    )
    package let uiTheme = Setting(
        "ui.theme", title: translatable("Theme"),
        ValueFormat<ThemeName>.choice.withEditor(
            .choice([
                .init("dark", label: translatable("Dark")), .init("light", label: translatable("Light")),
                .init("high-contrast", label: translatable("High contrast")),
            ])), default: .dark, "The colours of the screens.")
    package let uiKeyboard = Setting(
        "ui.keyboard", title: translatable("Keyboard"),
        ValueFormat<KeyboardStyle>.choice.withEditor(
            .choice([
                .init("large", label: translatable("Large keys")),
                .init("standard", label: translatable("Phone layout")),
            ])), default: .large,
        "For a narrow panel. large keeps keys 10 mm wide in alphabetical rows, and standard keeps the rows of a phone.")
    package let uiTextSize = Setting(
        "ui.text_size", title: translatable("Text size"),
        ValueFormat<TextSize>.choice.withEditor(
            .choice([
                .init("normal", label: translatable("Normal")), .init("large", label: translatable("Large")),
                .init("larger", label: translatable("Larger")), .init("largest", label: translatable("Largest")),
            ])), default: .normal, "Enlarges text alone. With largest, a capital H in a list is at least 4.9 mm high.")
    package let uiSpeech = Setting(
        "ui.speech", title: translatable("Screen reader"), .toggle, default: false,
        "Speaks the screen with espeak-ng. A finger explores, a swipe moves on, and a double tap activates.")
    package let uiSpeechRate = Setting(
        "ui.speech_rate", title: translatable("Speech rate"), .integer(50...250, unit: "%", finerSteps: [10]),
        default: 100, "The speed of the screen reader's voice. 100 is 175 words a minute.")
    package let uiSpeechShortcut = Setting(
        "ui.speech_shortcut", title: translatable("Screen reader shortcut"), .toggle, default: true,
        "Lets anyone switch the screen reader by holding two fingers on the screen for 3 s, or with a key.")
    package let uiScale = Setting(
        "ui.scale", title: translatable("Zoom"), risk: .toScreen,
        ValueFormat.number(0.5...4).or("auto").suggesting("auto", "1", "1.25", "1.5", "2"), default: nil,
        "Enlarges text and controls. auto follows the panel's size.")
    package let uiVisitor = Setting(
        "ui.visitor", title: translatable("Visitor mode"), .toggle, default: false, failSafe: "on",
        "The kiosk lock for an unattended device: larger targets, settings behind a PIN, and the limits below.")
    package let uiVisitorDirectory = Setting(
        "ui.visitor_folder", title: translatable("Visitors' folder"),
        ValueFormat.text(translatable("none, or the absolute path of a folder or playlist"), choices: ["none"]) {
            $0.hasPrefix("/")
        }
        .or("all").withEditor(
            .directory([
                .init("all", label: translatable("The whole library")), .init("none", label: translatable("Nothing")),
            ])),
        default: nil, failSafe: "none", "The part of the library that visitors may see and play.")
    package let uiVisitorPIN = Setting(
        "ui.visitor_pin", title: translatable("PIN"),
        .text(translatable("4 to 8 digits, or nothing")) { pin in
            pin.isEmpty || (4...8).contains(pin.count) && pin.allSatisfy { $0.isASCII && $0.isNumber }
        }, default: "", failSafe: "", isSecret: true,
        "Opens the settings screen in visitor mode. With none, it cannot be opened.")
    package let uiVisitorMay = Setting(
        "ui.visitor_may", title: translatable("Touchscreen permissions"), id: "allowed_at_the_box",
        ValueFormat.permissions.or("auto").withEditor(.permissions),
        default: nil, failSafe: "pause, volume",
        "What visitors may do by touch, key or card. auto is all but radio_directory, podcasts and servers, and no search where they have a folder."
    )
    package let uiVisitorNetworkMay = Setting(
        "ui.visitor_network_may", title: translatable("Remote permissions"), id: "allowed_on_the_network",
        ValueFormat.permissions.or("auto").withEditor(.permissions), default: nil, failSafe: "pause, volume",
        "For web guests, and MPD clients in visitor mode. auto is pause, skip, seek, volume, browse and search.")
    package let uiVisitorLayout = Setting(
        "ui.visitor_layout", title: translatable("Visitors' screen"), ValueFormat<VisitorLayout>.choice,
        default: .pages, "What visitors see: the usual pages, a wall of covers, or their folder as an exhibit.")
    package let uiVisitorReset = Setting(
        "ui.visitor_reset", title: translatable("Reset after"), id: "start_over_after",
        ValueFormat.time(from: .seconds(1), upTo: day).or("off").or("auto").suggesting(
            "auto", "off", "30s", "2min", "5min", "15min"), default: nil,
        "Returns to the first screen and to autoplay after this long without input. auto is 1min in visitor mode.")
    package let uiVisitorMinVolume = Setting(
        "ui.visitor_least_volume", title: translatable("Minimum volume"), id: "lowest_volume",
        .integer(0...100, unit: "%", finerSteps: [5]),
        default: 0, "Visitors cannot turn the volume below this.")
    package let uiVisitorHoldsNetwork = Setting(
        "ui.visitor_holds_network", title: translatable("Restrict remote apps"), id: "folder_limits_mpd_too", .toggle,
        default: false,
        failSafe: "on", "MPD clients and web guests then see only the visitors' folder.")
    package let uiVisitorHidesSettings = Setting(
        "ui.visitor_hides_settings", title: translatable("Hide the settings"),
        risk: .ofValue("on", warning: translatable("Hold the top right corner for 5 s")), .toggle, default: false,
        "Shows visitors no way to the PIN. Holding the top right corner for 5 s always leads there.")

    package let audioDevice = Setting(
        "audio.device", title: translatable("Output"),
        .text(
            translatable("auto, an ALSA name, bluetooth:ADDRESS, wav:FILE, snapcast:FIFO or none"),
            choices: ["auto", "none"]),
        default: "auto",
        "Where to play. auto prefers a HAT, then USB, HDMI and the jack. 'tactus devices' lists the names.")
    package let audioEQ = Setting(
        "audio.eq", title: translatable("Equaliser"), .equaliser, default: .off, isPerOutput: true,
        "A preset, a file for Equalizer APO such as AutoEq and REW write, or the bands that were set by touch.")
    package let audioBass = Setting(
        "audio.bass", title: translatable("Bass"), .tone, default: 0, isPerOutput: true, "In decibels, below 150 Hz.")
    package let audioTreble = Setting(
        "audio.treble", title: translatable("Treble"), .tone, default: 0, isPerOutput: true, "In decibels, above 5 kHz."
    )
    package let audioBalance = Setting(
        "audio.balance", title: translatable("Balance"),
        .integer(-100...100, unit: "%").withEditor(.steps(Array(stride(from: -100, through: 100, by: 10)), unit: "%")),
        default: 0, isPerOutput: true, "Below 0 it turns the right side down, and above 0 the left.")
    package let audioMono = Setting(
        "audio.mono", title: translatable("Mono"), .toggle, default: false, isPerOutput: true,
        "Plays both sides on each speaker.")
    package let audioCrossfade = Setting(
        "audio.crossfade", title: translatable("Crossfade"),
        ValueFormat.time(upTo: .seconds(20)).or("off").suggesting("off", "2s", "4s", "8s", "12s"), default: nil,
        "Fades each track into the next. Tracks that follow one another on an album stay gapless.")
    package let audioReplayGain = Setting(
        "audio.replay_gain", title: translatable("ReplayGain"), ValueFormat<ReplayGainOptions.Mode>.choice,
        default: .off,
        "Evens out loudness, without clipping. auto takes the album's gain in order, and the track's in shuffle.")
    package let audioUntaggedGain = Setting(
        "audio.replay_gain_untagged", title: translatable("Gain until measured"), group: .advanced,
        .number(-20...0, unit: "db").suggesting("0", "-3", "-6", "-9", "-12"), default: -6,
        "With ReplayGain on: the gain of radio, and of music with no tags until it has been measured, in decibels.")
    package let audioPreamp = Setting(
        "audio.replay_gain_preamp", title: translatable("ReplayGain preamp"), group: .advanced,
        .number(-15...15, unit: "db").suggesting("-6", "-3", "0", "3", "6"), default: 0,
        "Added to the ReplayGain, in decibels.")
    package let audioDSD = Setting(
        "audio.dsd", title: translatable("DSD to the DAC"), group: .advanced,
        risk: .ofValue("dop", warning: translatable("A DAC that does not know DoP plays it as noise")),
        ValueFormat<AudioFormat.DSD>.choice.withEditor(
            .choice([.init("native", label: translatable("Native")), .init("dop", label: "DoP")])
        ).or("off"), default: nil, isPerOutput: true,
        "Sends DSD files as they are, natively or as DoP. off converts them.")
    package let audioBuffer = Setting(
        "audio.buffer", title: translatable("Audio buffer"), id: "sound_buffer", group: .advanced,
        .time(from: .milliseconds(40), upTo: .seconds(1), bareUnit: "ms").suggesting("40ms", "80ms", "0.2s", "0.5s"),
        default: .milliseconds(80),
        "The output's buffer. A longer one rides out stalls; a shorter one answers sooner.")
    package let audioLeadIn = Setting(
        "audio.lead_in", title: translatable("Lead-in"), group: .advanced,
        .time(upTo: .seconds(5)).suggesting("0s", "0.5s", "1s", "2s"), default: .zero,
        "Silence played after opening the output, for a DAC that is slow to lock.")
    package let audioReleaseAfter = Setting(
        "audio.release_after", title: translatable("Release output after"), id: "free_the_card_after", group: .advanced,
        ValueFormat.time(upTo: day).or("off").suggesting("off", "30s", "5min"),
        default: .seconds(30),
        "Frees the sound card for other programs after this long paused or stopped.")

    package let volumeControl = Setting(
        "volume.control", title: translatable("Volume control"), group: .advanced,
        risk: .ofValue("fixed", warning: translatable("It plays at full level. Turn the amplifier down first")),
        ValueFormat<VolumeControl>.choice, default: .auto,
        "What changes the volume. auto takes the sound card's mixer if it has one.")
    package let volumeMixer = Setting(
        "volume.mixer", title: translatable("Mixer control"), group: .advanced,
        ValueFormat.text(translatable("a mixer control's name")).or("auto"),
        default: nil,
        "Which of the sound card's controls sets the volume.")
    package let volumeInitial = Setting(
        "volume.initial", title: translatable("Initial volume"), id: "first_volume", group: .advanced,
        .integer(0...100, unit: "%"),
        default: 30,
        "The volume at the very first start.")
    package let volumeMax = Setting(
        "volume.max", title: translatable("Volume limit"), id: "highest_volume", .integer(0...100, unit: "%"),
        default: 100, failSafe: "30",
        "No touch, key, command or client can go above this.")

    package let playOnBoot = Setting(
        "player.play_on_boot", title: translatable("Resume on startup"), id: "play_on_after_a_restart", .toggle,
        default: false,
        "Resumes playback at startup, if music was playing.")
    package let playerShuffleKeepsWorks = Setting(
        "player.shuffle_keeps_works", title: translatable("Shuffle whole works"), .toggle, default: true,
        "Shuffle keeps the movements of a classical work together and in order.")

    package let playerStartWith = Setting(
        "player.start_with", title: translatable("Start with"),
        ValueFormat.text(translatable("an absolute path, a stream's address, or the name of a playlist or station"))
            .or("none").withEditor(.music), default: nil,
        "Autoplay: a folder, file, playlist or station that plays at startup, and again after ui.visitor_reset.")
    package let playerStartVolume = Setting(
        "player.start_volume", title: translatable("Start volume"),
        ValueFormat.integer(0...100, unit: "%").or("auto").suggesting("auto", "10", "20", "30", "40", "50", "60", "80"),
        default: nil, "The volume of autoplay. auto is volume.initial in visitor mode, and otherwise leaves it alone.")
    package let playerStartMode = Setting(
        "player.start_mode", title: translatable("Playback mode"), id: "when_left_alone", ValueFormat<StartMode>.choice,
        default: .loop,
        "Whether autoplay repeats, or waits for a touch and then plays once.")

    package let exhibitTitle = Setting(
        "exhibit.title", title: translatable("Exhibit title"),
        ValueFormat.text(translatable("a title of up to 80 characters")) { $0.count <= 80 && $0 == $0.printable },
        default: "", "Heads the exhibit and the welcome screen.")
    package let exhibitLogo = Setting(
        "exhibit.logo", title: translatable("Logo"),
        ValueFormat.text(translatable("none, or the absolute path of a picture"), choices: ["none"]) {
            $0.hasPrefix("/")
        }
        .or("auto").suggesting("auto", "none"), default: nil,
        "Shown beside the title. auto takes the picture named logo in the exhibit's folder.")
    package let exhibitAccent = Setting(
        "exhibit.accent", title: translatable("Accent colour"), ValueFormat.colour.or("auto").withEditor(.colours),
        default: nil, "The colour of what is chosen in the exhibit, on the wall and on the welcome screen.")

    package let cardsAgainPauses = Setting(
        "cards.again_pauses", title: translatable("Same card pauses"), .toggle, default: false,
        "Presenting the RFID card that is playing pauses it. Otherwise playback continues.")
    package let cardsPCSC = Setting(
        "cards.pcsc", title: translatable("PC/SC readers"), .toggle, default: false,
        "Listens to readers through pcscd. Readers that type a number need no setting.")
    package let cardsLiftPauses = Setting(
        "cards.lift_pauses", title: translatable("Lifting pauses"), .toggle, default: false,
        "Taking the card that is playing off a PC/SC reader pauses it.")

    package let clockOpenHours = Setting(
        "clock.open_hours", title: translatable("Opening hours"), ValueFormat.hours.or("off").withEditor(.hours),
        default: nil, "Outside these hours the screen is dark and nothing plays.")
    package let clockNightHours = Setting(
        "clock.night_hours", title: translatable("Night hours"), ValueFormat.hours.or("off").withEditor(.hours),
        default: nil, "When clock.night_max holds.")
    package let clockNightMax = Setting(
        "clock.night_max", title: translatable("Night volume limit"), id: "highest_at_night",
        .integer(0...100, unit: "%"), default: 30,
        "The highest volume in the night hours.")
    package let clockDailyLimit = Setting(
        "clock.daily_limit", title: translatable("Daily limit"),
        ValueFormat.time(from: .seconds(60), upTo: day, bareUnit: "min").or("off").suggesting(
            "off", "30min", "1h", "90min", "2h", "3h"), default: nil,
        "How long the device plays in one day. It warns 5 minutes and 1 minute before the end.")
    package let clockSnooze = Setting(
        "clock.snooze", title: translatable("Snooze"), group: .alarms,
        .time(from: .seconds(60), upTo: .seconds(3600), bareUnit: "min").suggesting("5min", "9min", "15min"),
        default: .seconds(540), "How long an alarm waits before it rings again.")

    package let libraryRoots = Setting(
        "library.roots", title: translatable("Music folders"), group: .advanced, .directories, default: [],
        "The folders that hold music."
    )
    package let libraryAlbumSort = Setting(
        "library.album_sort", title: translatable("Sort albums by"), ValueFormat<AlbumSortOrder>.choice,
        default: .title,
        "The order of the Albums tab. Its sort button sets this.")
    package let libraryAllArtists = Setting(
        "library.all_artists", title: translatable("All artists"), .toggle, default: false,
        "Lists every artist that a track credits in the Artists tab, and not only the artists of whole albums.")
    package let librarySource = Setting(
        "library.source", title: translatable("Source"), group: .advanced,
        .text(translatable("all, local, or the name of a music server"), choices: ["all", "local"]), default: "all",
        "The source whose music the library's pages and its search show. The Source button sets this.")
    package let libraryHistory = Setting(
        "library.history", title: translatable("Listening history"), id: "keep_a_history", .toggle, default: true,
        "Remembers what was played, for the home page. Switching it off keeps what is there, until that is cleared.")
    package let libraryCodePage = Setting(
        "library.code_page", title: translatable("Code page"), group: .advanced,
        .text(translatable("an iconv name such as CP1251, or CP932 for Japanese Windows")) {
            TextDecoder(codePage: $0).isSupported
        },
        default: TextDecoder.defaultCodePage, "How to read old tags and playlists that are not Unicode.")
    package let libraryCoverCache = Setting(
        "library.cover_cache_mb", title: translatable("Cover cache"), group: .advanced,
        .integer(0...100_000, unit: "mb").withEditor(.steps([0, 64, 256, 1000, 4000], unit: "mb")), default: 256,
        "The most disk space that cover thumbnails may take, in megabytes.")

    package let deviceName = Setting(
        "box.name", title: translatable("Device name"), id: "name",
        ValueFormat.text(translatable("a name of up to 40 characters")) {
            (1...40).contains($0.count) && $0 == $0.printable
        }
        .or("auto").withEditor(.name), default: nil,
        "The device name. The installed service makes the host name from it; auto leaves that as it is.")
    package let deviceTimeZone = Setting(
        "box.time_zone", title: translatable("Time zone"),
        ValueFormat.text(translatable("a zone such as Europe/Berlin")) {
            !$0.isEmpty && !$0.hasPrefix("/")
                && $0.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber) || "/_+-".contains($0) }
        }.or("auto").withEditor(.timeZone), default: nil,
        "The installed service gives the system this zone; auto leaves it as it is.")

    package let radioDirectoryURL = Setting(
        "radio.directory_url", title: translatable("Radio directory"), group: .library,
        ValueFormat.httpURL.or("off").or("auto").suggesting("auto", "off"), default: nil,
        "The Radio Browser server that finds stations. auto is one of the public ones. It is contacted only when you use it."
    )
    package let radioCountry = Setting(
        "radio.country", title: translatable("Country for radio"), group: .library,
        ValueFormat.text(translatable("a country code such as DE")) {
            $0.count == 2 && $0.allSatisfy { $0.isASCII && $0.isLetter }
        }.or("auto"), default: nil,
        "The country whose stations the radio directory lists first. auto follows the time zone.")

    package let podcastDownloadLimit = Setting(
        "podcast.download_limit_mb", title: translatable("Space for podcast downloads"), group: .library,
        .integer(1...100_000, unit: "mb").withEditor(.steps([500, 1000, 2000, 5000, 20_000], unit: "mb")),
        default: 2000,
        "The most space that downloaded episodes take, in megabytes. An episode in progress is never deleted to make room."
    )

    package let updateURL = Setting(
        "update.url", title: translatable("Update address"), group: .advanced,
        ValueFormat.httpURL.or("off"), default: nil,
        "The address of an update bundle. It is contacted only when you check for an update, or for update.automatic.")
    package let updateAutomatic = Setting(
        "update.automatic", title: translatable("Update automatically"), group: .advanced, .toggle, default: false,
        "Installs from update.url and restarts, outside clock.open_hours, or else from 3:00 to 5:00 while idle.")

    package let airplayEnabled = Setting(
        "airplay.enabled", title: "AirPlay", .toggle, default: false,
        "Lets phones and computers on the network play to the device. It needs shairport-sync.")
    package let airplayPassword = Setting(
        "airplay.password", title: translatable("AirPlay password"),
        .text(translatable("up to 64 characters")) { $0.count <= 64 && $0 == $0.printable }, default: "",
        isSecret: true,
        "What a sender must give. With none, anyone on the network can play.")
    package let bluetoothEnabled = Setting(
        "bluetooth.enabled", title: "Bluetooth", .toggle, default: false,
        "Lets paired phones play to the device, and the device to paired headphones. It needs bluez and bluez-alsa-utils."
    )
    package let bluetoothVolumeMax = Setting(
        "bluetooth.volume_max", title: translatable("Headphone limit"), .integer(0...100, unit: "%"), default: 70,
        failSafe: "30", "The cap while the output is Bluetooth. volume.max holds too.")
    package let webListen = Setting(
        "web.listen", title: translatable("Web remote"),
        ValueFormat.text(translatable("HOST:PORT"), isValid: isHostAndPort).or("off").withEditor(
            .suggestions([
                .init("off", label: translatable("Off")),
                .init(Settings.defaultWebAddress, label: translatable("On this network")),
            ])),
        default: nil, "Where the web remote is served, such as 0.0.0.0:8080. Only paired devices can use it.")
    package let webUploadDirectory = Setting(
        "web.upload_folder", title: translatable("Folder for uploads"),
        ValueFormat.text(translatable("an absolute path")) { $0.hasPrefix("/") }.or("auto").withEditor(
            .directory([.init("auto", label: translatable("Automatic"))])),
        default: nil, "Where music from the web remote goes. auto is the device's own music folder.")
    package let webHost = Setting(
        "web.host", title: translatable("Extra host name"), id: "another_name", group: .advanced,
        .text(translatable("a host name, or nothing")) {
            $0.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || ".-".contains($0)) }
        },
        default: "", "A name by which the web remote may be reached besides the device's own, as through a proxy.")
    package let mpdListen = Setting(
        "mpd.listen", title: translatable("MPD address"),
        ValueFormat.text(translatable("HOST:PORT or a socket path")) { $0.hasPrefix("/") || isHostAndPort($0) }.or(
            "off"
        ).withEditor(
            .suggestions([
                .init("off", label: translatable("Off")), .init("0.0.0.0:6600", label: translatable("On this network")),
            ])),
        default: nil, "Where MPD clients may connect, such as 127.0.0.1:6600.")
    package let mpdPassword = Setting(
        "mpd.password", title: translatable("MPD password"), .text(translatable("any text")) { _ in true }, default: "",
        isSecret: true,
        "What MPD clients must give. An address that is not loopback needs one.")
    package let mpdWaivePassword = Setting(
        "mpd.allow_no_password", title: translatable("MPD without a password"),
        risk: .ofValue("on", warning: translatable("Anyone on the network can then control this device")), .toggle,
        default: false,
        "Lets anyone on the network connect without a password.")
}

/// The values of `display.idle`: what an idle screen shows.
package enum IdleScreen: String, CaseIterable, Sendable { case blank, clock, attract, vu, spectrum }

/// The values of `ui.theme`.
package enum ThemeName: String, CaseIterable, Sendable {
    case dark, light
    case highContrast = "high-contrast"
}

/// The values of `ui.keyboard`.
package enum KeyboardStyle: String, CaseIterable, Sendable { case large, standard }

/// The values of `ui.text_size`.
package enum TextSize: String, CaseIterable, Sendable { case normal, large, larger, largest }

/// The values of `ui.meters`.
package enum MeterStyle: String, CaseIterable, Sendable { case vu, spectrum }

/// The values of `ui.visitor_layout`: the main screen in visitor mode.
package enum VisitorLayout: String, CaseIterable, Sendable { case pages, wall, exhibit }

/// The values of `player.start_mode`: whether autoplay repeats, or waits for a touch and plays once.
package enum StartMode: String, CaseIterable, Sendable { case loop, wait }

/// The values of `ui.clock`: a 12-hour or a 24-hour clock.
package enum HourCycle: String, CaseIterable, Sendable {
    case twelve = "12"
    case twentyFour = "24"
}

/// The values of `volume.control`: the stage that applies the volume.
package enum VolumeControl: String, CaseIterable, Sendable {
    /// The card's mixer where it has one, and software otherwise.
    case auto
    /// The card's mixer, with a warning if it has none.
    case hardware
    case software
    /// No volume control, for an amplifier that has its own.
    case fixed
}

private let day = Duration.seconds(86400)

private func isPixelSize(_ text: String) -> Bool {
    let sides = text.split(separator: "x", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
    return sides.count == 2 && sides.allSatisfy((64...8192).contains)
}

private func isHostAndPort(_ text: String) -> Bool {
    guard let colon = text.lastIndex(of: ":"), colon != text.startIndex else { return false }
    return UInt16(text[colon...].dropFirst()) != nil
}

/// The values of `ui.focus`: the input that moves the focus.
package enum FocusInput: String, CaseIterable, Sendable {
    case off, keys, knob
}

extension Settings {
    /// The idle time after which the device returns to its start screen, or nil for never.
    package var resetTime: Duration? { self.uiVisitorReset ?? (self.uiVisitor ? .seconds(60) : nil) }
}

extension ValueFormat<String> {
    fileprivate static var httpURL: Self {
        .text(translatable("an http or https address")) { text in
            ["http://", "https://"].contains { text.hasPrefix($0) && text != $0 } && text == text.printable
        }
    }
}
