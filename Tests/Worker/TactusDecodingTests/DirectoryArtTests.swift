import TactusCore
import TactusDecoding
import TestSupport
import Testing

struct DirectoryArtTests {
    /// Returns which of `pictures` is the cover of `track`, whose album tag is "Tide". Each picture's content is its name.
    private func findCover(of track: Path, among pictures: [String]) throws -> String {
        let directory = try TemporaryDirectory()
        let file = try directory.song(track, album: "Tide")
        for name in pictures { try directory.write(name.utf8, to: (track.parent / Path(name)).normalized) }
        let bytes = CoverFinder(cacheDirectory: nil, cacheLimit: 0).makeReply(.original(file, .directory))
        return String(decoding: bytes, as: UTF8.self)
    }

    /// The first picture of each list is expected.
    @Test(
        arguments: [
            ("Tern - Salt", ["Tern - Salt.jpg", "back.jpg", "a.jpg"]),
            ("Tern - Salt (2019) [FLAC]", ["salt.png", "a.jpg"]),
            ("Salt", ["00-tern-salt-2019.jpg", "00-tern-salt-2019-back.jpg", "a.jpg"]),
            ("B\u{E4}r", ["Ba\u{308}r.jpg", "a.jpg"]),
            ("Other", ["Tide.jpg", "a.jpg"]), ("Back Home", ["Back Home - Front.jpg", "Back Home - Back.jpg"]),
            ("Other", ["Inner Gull - Salt - Front.jpg", "Inner Gull - Salt - Back.jpg"]),
            ("Other", ["The Artist - Cover.jpg", "x.jpg", "back.jpg"]),
            ("Back Home", ["Back Home.jpg", "Back Home back.jpg"]),
            ("Front Row", ["Front Row.jpg", "Front Row CD.jpg"]),
            ("Salt", ["x.jpg", "back.jpg", "cd1.jpg", "inlay.png", "artist.jpg"]),
            ("Salt", ["scan2.jpg", "scan10.jpg"]),
            ("Salt", ["Scans/front.jpg", "back.jpg"]), ("Salt", ["Scans/a.jpg", "Scans/b.jpg", "back.jpg"]),
            ("Salt", ["Scans/front.jpg", "Art/x.jpg"]), ("Salt", ["FrontCover.jfif", "BackCover.jpg", "a.jpg"]),
            ("Salt", ["Song.jpg", "Other song.jpg"]), ("Salt", ["cover.jpg", "Song.png", "Salt.jpg"]),
            ("Salt", ["AlbumArt_{1}_Large.jpg", "AlbumArt_{1}_Small.jpg", "AlbumArtSmall.jpg"]),
            ("Salt/CD2", ["../Salt.jpg", "../a.jpg", "cd2.jpg"]), ("Salt", ["back.jpg"]),
            (".38", [".38.jpg", "._.38.jpg"]),
        ] as [(Path, [String])])
    func theFrontIsChosen(directory: Path, pictures: [String]) throws {
        #expect(try findCover(of: directory / "Song.flac", among: pictures) == pictures[0])
    }

    @Test(arguments: [["holiday.jpg", "Other song.jpg"], ["back.jpg", "inlay.jpg"]])
    func noPictureIsChosenWhereNoneIsTheFront(pictures: [String]) throws {
        #expect(try findCover(of: "Loose/Song.flac", among: pictures) == "")
    }

    @Test(.needsFFmpeg) func aBrokenCoverGivesWayToTheNext() throws {
        let directory = try TemporaryDirectory()
        try directory.write("not a picture".utf8, to: "cover.jpg")
        _ = try directory.ffmpeg("-f lavfi -i color=red:s=40x40 -frames 1", to: "folder.png")
        let finder = CoverFinder(cacheDirectory: nil, cacheLimit: 0)
        #expect(finder.cover(for: directory.path, size: PixelSize(width: 8, height: 8)) != nil)
    }
}
