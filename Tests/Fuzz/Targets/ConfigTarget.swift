import TactusCore

@testable import TactusConfig

/// A configuration file. Each value in it must survive being saved as `tactus config set` saves it.
struct ConfigTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        let values = [
            "[display]\nsize_mm = 154 x 86,5 mm\nrotate: 90°\ndevice = memory:800x480\ndim after = 1.5 min ; dim",
            "library.roots = /srv/music, /mnt/a, b\r\nlibrary.code_page = CP1251\r\nui.visitor_folder = /srv",
            "[mpd]\nlisten = 127.0.0.1:6600\npassword = \"a \"\"b\"\" # c\"\n[volume]\nmixer = „Digital“\nmax = 70%",
            "[ui]\nscale = 1.25\nauto-hide = yes\n[audio]\nbuffer = 120\nreplay_gain_preamp = -3 dB",
        ]
        let wide: [UInt8] = [0xFF, 0xFE] + "ui.hint = off".bytes.flatMap { [$0, 0] }
        return (values + Settings.table.map { "\($0.name) = \($0.defaultText)" }).map(\.bytes) + [wide]
    }

    func run(_ input: [UInt8]) throws -> Bool {
        var settings = Settings()
        settings.read(input, from: "fuzzed.conf")
        for row in Settings.table where settings.origin(of: row) != .builtIn {
            var saved = Settings()
            saved.read("\(row.name) = \(INIFile.escape( settings.text(of: row)))\n".bytes, from: "saved.conf")
            try requireEqual(saved.errors, as: [])
            try requireEqual(saved.text(of: row), as: settings.text(of: row))
        }
        return settings.errors.isEmpty
    }
}
