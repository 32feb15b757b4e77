import TactusCore
import TestSupport

/// The requests that are pinned in each situation, each with a filter for the part of its answer that is promised.
struct PinnedRequests {
    private(set) var entries: [(question: Question, pin: (JSON) -> JSON)] = []

    /// `tokens` are those of the devices that are paired in the release's state.
    init(of situation: Situation, kiosk: RunningKiosk, tokens: [String]) throws {
        switch situation {
        case .settings: addSettings()
        case .catalogue: addCatalogue()
        case .player: addPlayer()
        case .userData:
            addUserData()
            addPairedDevices(tokens: tokens)
            values("play MUSIC/Audiobooks/Story_1", [])
            values("speed --json", ["speed"])
        case .backup:
            addSettings()
            addUserData()
            addPlayer()
        case .remotes: addRemotes()
        case .interface:
            try addHelp(from: kiosk)
            addCommands()
            addRequests()
        }
    }

    private mutating func addSettings() {
        values("config show --json", ["name", "value", "default"])
        for secret in ["mpd.password", "ui.visitor_pin"] { values("config get \(secret) --json", ["value"]) }
        values("config check --json", ["ok"])
    }

    private mutating func addCatalogue() {
        values("library status --json", ["tracks", "albums", "offline_tracks"])
        for list in ["library albums", "library artists", "library search tern", "library search gull"] {
            values("\(list) --json", ["json"])
        }
        for list in ["library problems", "playlist list", "radio list"] {
            values("\(list) --json", ["name", "entries", "saved", "url", "reason"])
        }
    }

    private mutating func addPlayer() {
        let place: Set = ["track", "position", "queue"]
        values("status --json", place.union(["state", "volume", "muted", "shuffle", "repeat"]))
        values("queue --json", ["json"])
        for name in ["Sunday_Étude", "Short"] { values("playlist show \(name) --json", ["tracks"]) }
        for book in ["Tale", "Untagged"] {
            values("play MUSIC/Audiobooks/\(book)", [])
            // The position is rewound once the pause is five minutes old, so `library books` is asked for it instead.
            values("status --json", ["track", "queue"])
        }
    }

    private mutating func addUserData() {
        for list in ["favourite list", "library history", "library books", "card list", "alarm list"] {
            values("\(list) --json", ["json"])
        }
        values("radio list --json", ["name", "saved"])
        values("plays", ["text"])
        for name in ["audio.bass", "audio.eq", "audio.mono"] { values("config get \(name) --json", ["value"]) }
        for name in ["rating", "note"] { entries.append((.mpd("sticker find song \"\" \(name)"), { $0 })) }
    }

    private mutating func addPairedDevices(tokens: [String]) {
        values("web list --json", ["name", "role"])
        for token in tokens {
            for line in ["GET status", "GET settings"] {
                entries.append((.web(line, body: .null, token: token), { $0.keeping(["status"]) }))
            }
        }
    }

    /// The requests of docs/web-api.md, and the names of the MPD commands.
    private mutating func addRemotes() {
        values("library scan", [])
        func addingTarget(_ body: JSON) -> JSON {
            .object((body.object ?? [:]).merging(["search": "salt".json, "index": 0.json]) { $1 })
        }
        let lists = [
            "albums", "artists", "folders", "playlists", "stations", "books", "genres", "composers", "years",
            "favourites", "history", "added", "unheard",
        ]
        var requests: [(line: String, body: JSON)] = lists.map { ("GET library?list=\($0)&count=1", .null) }
        requests += ["play", "shuffle", "next", "add"].map { ("POST library", addingTarget(["action": $0])) }
        requests += ["next", "previous", "toggle", "play", "pause"].map { ("POST player", ["command": $0]) }
        let commands: [(name: String, value: any JSONConvertible)] = [
            ("seek", 10), ("volume", 20), ("mute", false), ("shuffle", false), ("repeat", "all"), ("sleep", 0),
        ]
        requests += commands.map { ("POST player", ["command": $0.name, "value": $0.value]) }
        requests += [
            ("GET status", .null), ("GET queue?start=0&count=1", .null), ("GET library?search=salt", .null),
            ("POST favourite", addingTarget(["on": true])), ("GET favourite?search=salt&index=0", .null),
            ("POST playlists", ["name": "One", "action": "save"]),
            ("POST playlists", addingTarget(["name": "One", "action": "add"])),
            ("POST playlists", ["name": "One", "action": "move", "index": 0, "to": 1]),
            ("POST playlists", ["name": "One", "action": "remove", "index": 0]),
            ("POST playlists", ["name": "One", "action": "rename", "to": "Two"]),
            ("POST playlists", ["name": "Two", "action": "delete"]),
            ("POST stations", ["name": "Dawn", "address": "http://radio.invalid/dawn"]),
            ("POST settings", ["name": "volume.max", "value": "90"]), ("POST queue", ["action": "clear"]),
            ("POST player", ["command": "nonsense"]), ("GET nonsense", .null),
        ]
        for request in requests {
            entries.append(
                (.web(request.line, body: request.body, token: nil), { Self.shape(of: $0, keeping: ["status"]) }))
        }
        entries.append((.mpd("commands"), { $0 }))
    }

    private mutating func addHelp(from kiosk: RunningKiosk) throws {
        for row in try kiosk.run("manual", "commands").split(separator: "\n") where row.hasPrefix("| `") {
            let name = row.dropFirst(3).prefix { $0 != "`" }.split(separator: " ")
                .prefix { $0.allSatisfy { $0.isLowercase || $0 == "-" } }
            values(name.joined(separator: " ") + " --help", ["exit", "flags"])
        }
    }

    private mutating func addCommands() {
        shapes(
            "library scan --json", "play MUSIC/Tern", "pause", "seek 1:10", "seek -10", "seek 50%", "volume 40",
            "volume +5", "volume --json", "mute on", "mute", "shuffle on", "shuffle off", "repeat one", "repeat off",
            "sleep 30", "status --json", "sleep off", "toggle", "next", "previous", "pause", "clock advance 0.5")
        add("ui --json") { answer in
            let ids = (answer["json"]["views"].array ?? []).compactMap { $0["id"].string }.filter(Manual.isDocumented)
            let views: [JSON] = ids.map { ["id": $0] }
            return ["json": ["views": views] as JSON]
        }
        shapes(
            "ui --json", "queue add MUSIC/Live", "queue next MUSIC/Loose/100%_plain.flac", "queue move 0 1",
            "queue remove 0", "queue play 1", "queue --json", "queue list --json", "library status --json",
            "library search tern --limit 2 --json", "library albums --json", "library albums Tern --json",
            "library artists --json", "library problems --json", "library play salt", "playlist save One",
            "playlist save One --replace", "playlist add One MUSIC/Live", "playlist remove One 0",
            "playlist rename One Two", "playlist list --json", "playlist show Evening --json", "playlist play Two",
            "playlist delete Two", "radio add Dawn http://radio.invalid/dawn", "radio import MUSIC/Loose/Radio.m3u",
            "radio list --json", "radio remove Dawn", "library scan --rebuild --json", "library scan --forget",
            "probe MUSIC/Tern/Salt/1.flac --json", "probe MUSIC/Loose/broken.mp3 --json",
            "decode MUSIC/Loose/100%_plain.flac -o out.wav --start 1", "screenshot out.png --hit-areas",
            "hit-areas on", "hit-areas off", "hud Dinner is ready", "screen off", "screen on", "touch down 10 10",
            "touch move 20 10", "touch cancel 20 10", "touch down 5 5 --finger 1", "touch up 5 5 --finger 1",
            "touch tap 10 10", "touch tap play", "preview rest --panel spi-3.5 -o shots --json", "top --json",
            "logs -n 1 --json", "report out.tar.gz --json", "config set volume.max 90", "config get volume.max --json",
            "config unset volume.max", "config show --json", "config check --json", "config reload",
            "config defaults", "test display --seconds 0.01 --json", "calibrate --reset", "manual man",
            "manual bash", "manual settings", "bench scrub --json", "stop", "queue clear", "seek soon", "next")
        shapes(
            "library scan", "favourite add MUSIC/Tern/Salt", "favourite list --json", "favourite play",
            "favourite remove MUSIC/Tern/Salt", "library books --json", "library genres --json", "library years --json",
            "library composers --json", "library recent --json", "library unheard --json", "library shuffle",
            "library random", "library clear-history", "play MUSIC/Audiobooks/Tale", "speed 1.5", "speed --json",
            "sleep chapter", "stop", "card assign AA11 MUSIC/Tern", "card action BB22 toggle", "card list --json",
            "card tap AA11", "card remove AA11", "alarm add 3:00 MUSIC/Tern --days Mon-Fri --volume 20",
            "alarm list --json", "alarm remove 1", "web token Doorbell --guest --json", "web list --json",
            "web revoke Doorbell", "preset child", "backup out.tactus", "stop")
        // What these list, and whether they pass, is up to the machine.
        for words in ["doctor", "devices", "share list", "setup read-only status"] {
            add(words + " --json") { answer in
                ["json": JSON.object((answer["json"].object ?? [:]).mapValues(Self.firstRowsShape))]
            }
        }
    }

    private static func firstRowsShape(of value: JSON) -> JSON {
        value.array.map { JSON.array($0.prefix(1).map(\.shape)) } ?? value.shape
    }

    private mutating func addRequests() {
        entries.append((.request("version"), { $0.keeping(["protocol"]) }))
        let lines = [
            "version", "play \(Release.music)/Tern", "pause", "toggle", "next", "previous", "seek 0:30", "volume 20",
            "mute off", "shuffle toggle", "repeat all", "sleep 90s", "status", "status watch", "ui",
            "queue add \(Release.music)/Loose/100%25%20plain.flac", "queue next \(Release.music)/Live", "queue play 0",
            "queue move 0 1", "queue remove 0", "queue list", "queue list 2", "hud Hello", "screen on",
            "hit-areas off", "clock advance 1", "touch down 1 1", "touch move 2 2", "touch up 2 2",
            "touch down 1 1 3", "touch cancel 1 1 3", "touch tap 1 1", "touch view play", "screenshot",
            "screenshot hit-areas after 0", "play", "stop", "queue clear", "seek soon", "nonsense",
        ]
        for line in lines { entries.append((.request(line), { Self.shape(of: $0, keeping: ["ok", "exit", "more"]) })) }
    }

    private mutating func values(_ words: String, _ names: Set<String>) {
        add(words) { names.isEmpty ? [:] : $0.keeping(names) }
    }

    private mutating func shapes(_ commands: String...) {
        for words in commands { add(words) { Self.shape(of: $0, keeping: ["exit"]) } }
    }

    /// `MUSIC` stands for the music folder. In a name, which starts with a capital, `_` stands for a space.
    private mutating func add(_ line: String, pin: @escaping (JSON) -> JSON) {
        let words = line.split(separator: " ").map { word in
            word.first?.isUppercase == true
                ? word.replacing("_", with: " ").replacing("MUSIC", with: Release.music.description) : word
        }
        entries.append((.command(words.map(String.init)), pin))
    }

    private static func shape(of answer: JSON, keeping names: Set<String>) -> JSON {
        .object((answer.shape.object ?? [:]).merging((answer.object ?? [:]).filter { names.contains($0.key) }) { $1 })
    }
}
