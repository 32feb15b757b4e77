import TactusCore
import TactusMPD

/// The input of one MPD client.
struct MPDTarget: FuzzTarget {
    private let fixture: FuzzFixture
    private let server: MPDServer

    init(directory: Path) throws {
        fixture = try FuzzFixture(directory: directory)
        server = fixture.makeMPDServer()
    }

    var seeds: [[UInt8]] {
        [
            "ping|commands|notcommands|urlhandlers|decoders|tagtypes disable Title|tagtypes|idle player|noidle|close",
            "play 0|status|currentsong|stats|getvol|outputs|replay_gain_status|clearerror|playid -1",
            "play|seekcur +1.5|seek 1 10|pause 1|next|previous|stop|setvol 50|volume -5",
            "repeat 1|random 1|consume 1|single oneshot|replay_gain_mode auto|crossfade 0|play 2|next",
            "toggleoutput 0|disableoutput 0|enableoutput 0",
            "playlistinfo 0:2|playlistid|playlist|plchanges 0 1:|plchangesposid 1|playlistfind title Größe",
            "play 0|add Tern +0|addid Tern/1.flac 1|move 1:3 2|swap 0 1|shuffle 1:|delete 1:2|clear",
            "lsinfo|lsinfo Tern|listall|listallinfo Tern|update|rescan Tern|playlistsearch any tern",
            #"find "((artist == 'Tern') AND (!(title contains \"x\")) AND (base 'Tern'))" sort -Title window 0:2"#,
            #"search "(modified-since '2001-02-03T04:05:06Z')" "(AudioFormat =~ '8000:*:1')" "(file != 'a')""#,
            "findadd album Salt position 0|searchadd any water|searchaddpl a title deep|find file Tern/1.flac",
            "count artist Tern group album|list album Tern|list title group artist group date|list file",
            "save a|playlistadd a Tern|playlistmove a 0 2|playlistdelete a 1:2|listplaylistinfo a|load a 0:2 1",
            "save a|rename a b|listplaylists|listplaylist b|playlistclear b|rm b|add http://a.invalid/b",
            "binarylimit 64|albumart Tern/1.flac 0|readpicture Tern/1.flac 10",
            "command_list_ok_begin|status|play 1|command_list_end|command_list_begin|clear|command_list_end",
            "moveid @0 2|swapid @0 @1|seekid @1 5|playlistid @1|playid @0|deleteid @0",
        ].map { ($0.replacing("|", with: "\n") + "\n").bytes }
    }

    func run(_ input: [UInt8]) async throws -> Bool {
        // A wrong password is answered after a delay.
        guard !input.contains("password".bytes) else { return false }
        try await fixture.reset()
        // Ids are never used twice, so `@N` stands for that of the entry at N.
        let commands = fixture.player.queue.enumerated().reduce(input) {
            $0.replacing("@\($1.offset)".bytes, with: String($1.element.id).bytes)
        }
        let lines = try await fixture.exchange(commands, with: server).lines
        for line in lines.dropFirst() where !line.starts(with: "ACK [".utf8) {
            let isWellFormed = line.contains(": ".bytes) || line == "OK".bytes || line == "list_OK".bytes
            try require(isWellFormed || lines.contains { $0.starts(with: "binary: ".utf8) }, "\(line.text) is no reply")
        }
        return !lines.contains { $0.starts(with: "ACK [".utf8) }
    }
}
