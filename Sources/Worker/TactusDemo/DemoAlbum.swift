import TactusCore
import TactusDecoding

/// A generator of a four-track album with synthesised audio and covers, for a machine with no music.
package enum DemoAlbum {
    struct Song {
        let title: String
        let score: Score
        let scene: CoverScene
    }

    static let songs = [
        Song(
            title: "Evening Ferry",
            score: Score(
                tempo: 76, key: 62, scale: .major, chords: [0, 4, 5, 3], pattern: [0, 2, 4, 5, 4, 2, 3, 2],
                lead: .electricPiano, seed: 11),
            scene: CoverScene(
                sky: [0x2A1A4E, 0x8E2F62, 0xE8475F, 0xF98C5B], sun: 0xFCB04E, land: 0x231644,
                sunPosition: Point(x: 0.56, y: 0.5), phase: 0.4)),
        Song(
            title: "Meltwater",
            score: Score(
                tempo: 92, key: 65, scale: .major, chords: [3, 0, 4, 5], pattern: [0, 4, 2, 5, 3, 6, 4, 2], lead: .bell,
                seed: 5),
            scene: CoverScene(
                sky: [0x0B2545, 0x14607A, 0x2FA7AE, 0x9BE3CF], sun: 0xE3FBEF, land: 0x0A2140,
                sunPosition: Point(x: 0.7, y: 0.4), phase: 2.1)),
        Song(
            title: "Lanterns",
            score: Score(
                tempo: 70, key: 57, scale: .minor, chords: [0, 5, 2, 6], pattern: [0, 2, 3, 4, 5, 4, 3, 2], lead: .bell,
                seed: 23),
            scene: CoverScene(
                sky: [0x120E36, 0x33207A, 0x7450D8, 0xC493F0], sun: 0xEDE0FF, land: 0x120D33,
                sunPosition: Point(x: 0.32, y: 0.33), phase: 3.7)),
        Song(
            title: "First Light",
            score: Score(
                tempo: 84, key: 67, scale: .major, chords: [0, 2, 3, 4], pattern: [0, 3, 2, 4, 3, 5, 4, 2],
                lead: .electricPiano, seed: 42),
            scene: CoverScene(
                sky: [0x40231F, 0x94502C, 0xE39A45, 0xFAD98A], sun: 0xFFF4D6, land: 0x381C1C,
                sunPosition: Point(x: 0.42, y: 0.56), phase: 5.2)),
    ]

    /// Writes the tracks that `directory` lacks.
    package static func write(to directory: Path) throws {
        try Files.createDirectory(directory)
        for (number, song) in zip(1..., songs) {
            let path = directory / Path("0\(number) \(song.title).flac")
            if Files.exists(path) { continue }
            let tags = [
                "TITLE": song.title, "ARTIST": "Tactus", "ALBUMARTIST": "Tactus", "ALBUM": "Low Tide",
                "GENRE": "Ambient", "TRACKNUMBER": "\(number)", "TRACKTOTAL": "\(songs.count)",
            ]
            // The file is renamed when complete, so that an interrupted run leaves no partial track.
            let unfinished = path.appending(suffix: ".part")
            let cover = song.scene.draw(side: 720)?.jpeg ?? []
            try FLACWriter.write(song.score.render(), tags: tags, cover: (cover, 720), to: unfinished)
            try Files.move(unfinished, to: path)
        }
    }
}
