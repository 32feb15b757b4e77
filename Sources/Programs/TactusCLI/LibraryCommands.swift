import TactusCommandLine
import TactusControl
import TactusCore
import TactusUIComponents

/// The `library` commands that scan, search and list the catalogue.
enum LibraryCommands {
    private static let limit = Option("--limit", value: "N", help: "Show at most N tracks; 200 unless given")
    private static let noWait = Option("--no-wait", help: "Start the scan and return at once")
    private static let rebuild = Option("--rebuild", help: "Throw the catalogue away and read every file again")
    private static let forget = Option("--forget", help: "Drop music that is absent, rather than keep it as offline")

    static let all =
        library + ListeningCommands.all + PlaylistCommands.all + RadioCommands.all + PodcastCommands.all
        + ServerCommands.all

    private static let library: [CommandSpec] = [
        CommandSpec(
            "library status", summary: "Show the library's folders and what they hold", options: [.json, .socket],
            examples: ["library status"]
        ) { $0.report(try $0.kiosk().query(["library", "status"]), orLines: describe) },
        CommandSpec(
            "library scan", summary: "Look for new, changed and missing music",
            details: "Saved playlists, stations and bookmarks are never touched.",
            options: [noWait, rebuild, forget, .json, .socket],
            examples: ["library scan", "library scan --rebuild"], run: scan),
        CommandSpec(
            "library search", "WORDS…", summary: "Find tracks, whatever their case or accents",
            options: [limit, .json, .socket],
            examples: ["library search evening ferry", "library search bjork --json"]
        ) { call in
            let count = try call.value(
                of: limit, expected: "a number from 1 to \(ControlProtocol.maxSearchResultCount)"
            ) {
                Int($0).flatMap { (1...ControlProtocol.maxSearchResultCount).contains($0) ? $0 : nil }
            }
            try call.printList(
                ["library", "search"], ["\(count ?? 200)"] + call.arguments, key: "tracks",
                emptyText: "Nothing matches."
            ) { (track: TrackReply) in track.columns }
        },
        CommandSpec(
            "library play", "WORDS…", summary: "Play the tracks that a search finds", options: [.socket],
            examples: ["library play low tide"]
        ) { try $0.send(["library", "play"] + $0.arguments) },
        .listing(
            "library albums", "[ARTIST…]", summary: "List the albums, or one artist's", key: "albums",
            examples: ["library albums", "library albums Harbour Lights"]
        ) { (album: AlbumReply) in album.columns },
        .listing(
            "library books", summary: "List the audiobooks, and how far each has been heard", key: "books",
            emptyText: "No audiobooks."
        ) { (book: BookReply) in
            let progress = "\(book.position.clockTime) of \(book.duration.clockTime)"
            return [book.title, book.author, book.finished ? "finished" : progress]
        },
        CommandSpec(
            "library lyrics", "[FILE]", summary: "Print the lyrics of a file, or of what is playing",
            options: [.json, .socket],
            examples: ["library lyrics", "library lyrics song.flac"]
        ) { call in
            let lines: [LyricsLineReply] = try call.kiosk().query(
                ["library", "lyrics"] + call.arguments.map(Invocation.absolute), timeout: .seconds(120))
            call.report(["lines": lines]) { _ in
                lines.isEmpty
                    ? ["No lyrics."] : lines.map { (($0.start.map { $0.clockTime + "  " } ?? "") + $0.text).printable }
            }
        },
        makeNameList("artists"), makeNameList("genres"), makeNameList("composers"), makeNameList("years"),
        .listing(
            "library problems", summary: "List the files and folders that could not be read, and why", key: "problems"
        ) { (error: FileErrorReply) in [error.path, error.reason] },
    ]

    private static func makeNameList(_ key: String) -> CommandSpec {
        .listing("library \(key)", summary: "List the \(key)", key: key) { (value: NameReply) in [value.name] }
    }

    private static func scan(_ call: Invocation) throws {
        let flags: [(Bool, Path)] = [
            (!call.has(noWait), "wait"), (call.has(rebuild), "rebuild"), (call.has(forget), "forget"),
        ]
        let isOnTerminal = FileDescriptor.standardError.isTerminal
        var status = LibraryStatusReply()
        var lastLine = Duration.uptime
        try call.kiosk().watch(["library", "scan"] + flags.filter(\.0).map(\.1), for: LibraryStatusReply.self) {
            status = $0
            guard let progress = status.progress, !call.has(noWait) else { return true }
            let line = "Scanning: \(Int(rounding: progress * 100))%, \(status.tracks.counted("track"))"
            if isOnTerminal {
                try FileDescriptor.standardError.write(Array("\(line)\u{1b}[K\r".utf8))
            } else if .uptime - lastLine > .seconds(2) {
                CurrentProcess.printError(line)
                lastLine = .uptime
            }
            return true
        }
        if isOnTerminal { try FileDescriptor.standardError.write(Array("\u{1b}[K".utf8)) }
        if !call.has(noWait), let failure = status.failure { throw TactusError("\(failure)") }
        call.report(status, orLines: describe)
    }

    private static func describe(_ status: LibraryStatusReply) -> [String] {
        let roots = status.roots.map { "  \($0.path)\($0.online ? "" : " (offline)")" }
        let notes = [
            status.progress.map { "Scanning: \(Int(rounding: $0 * 100))%." }, status.failure,
            status.offlineTracks > 0 ? "\(status.offlineTracks.counted("track")) offline." : nil,
            status.problems > 0 ? "\(status.problems.counted("problem")); see 'tactus library problems'." : nil,
        ]
        let total =
            "\(status.tracks.counted("track")) in \(status.albums.counted("album")), from \(roots.count.counted("folder"))"
        return ([total + (roots.isEmpty ? "." : ":")] + roots + notes.compactMap { $0 }).map(\.printable)
    }
}

extension AlbumReply {
    var columns: [String?] { [edition.map { "\(title) (\($0))" } ?? title, artist, path] }
}

extension TrackReply {
    var columns: [String?] { [title, artist, album, path] }
}

extension Invocation {
    /// Fetches all rows of the paginated `route`. Each request sends the row offset, followed by `words`.
    func fetchRows<Row: Reply>(_ route: [Path], _ words: [Path] = []) throws -> [Row] {
        let kiosk = try kiosk()
        var rows: [Row] = []
        while true {
            let page: [Row] = try kiosk.query(route + ["\(rows.count)"] + words, timeout: .seconds(120))
            rows += page
            if page.count < ControlProtocol.pageLength { return rows }
        }
    }

    /// Fetches a list and prints it: under `key` as JSON, or else as `columns`, or `emptyText` if it is empty.
    func printList<Row: Reply>(
        _ route: [Path], _ words: [Path] = [], key: String, emptyText: String, columns: (Row) -> [String?]
    ) throws {
        let rows: [Row] = try fetchRows(route, words)
        report([key: rows]) { _ in
            rows.isEmpty ? [emptyText] : Terminal.columns(rows.map { columns($0).map { $0 ?? "" } })
        }
    }
}
