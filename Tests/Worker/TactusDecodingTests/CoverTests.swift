import TactusCore
import TactusDecoding
import TactusMedia
import TestSupport
import Testing

@Suite(.needsFFmpeg) struct CoverTests {
    private static let hasPillow = (try? ChildProcess.run("/usr/bin/python3", ["-c", "import PIL"]))?.succeeded == true
    private static let size = PixelSize(width: 40, height: 40)

    private let directory: TemporaryDirectory
    private let finder = CoverFinder(cacheDirectory: nil, cacheLimit: 0)

    init() throws { directory = try TemporaryDirectory() }

    private func paint(_ name: Path, _ colour: String = "0xC02040", size: String = "200x200") throws -> Path {
        try Files.createDirectory((directory.path / name).parent)
        return try directory.ffmpeg("-y -f lavfi -i color=\(colour):s=\(size) -frames 1 -update 1", to: name)
    }

    private func shows(_ picture: Picture?, _ colour: UInt32 = 0xC02040) -> Bool {
        picture?.size == Self.size
            && picture?.pixels.allSatisfy { pixel in
                pixel >> 24 == 255
                    && [0, 8, 16].allSatisfy { abs(Int(pixel >> $0 & 255) - Int(colour >> $0 & 255)) < 8 }
            } == true
    }

    private func cover(_ file: Path = "a.flac") -> Picture? {
        finder.cover(for: directory.path / file, size: Self.size)
    }

    @Test(
        arguments: [
            ("Folder.JPG", "4000x4000"), ("cover.png", "1500x1000"), ("front.webp", "200x200"), ("Cover.bmp", "10x10"),
            ("Artwork/01 front.jpg", "200x200"), ("only.jpeg", "40x40"),
        ] as [(Path, String)])
    func directoryArtShows(name: Path, size: String) throws {
        _ = try paint(name, size: size)
        #expect(shows(cover()))
        #expect(shows(cover("CD 2/a.flac")))
        #expect(cover("Other album/a.flac") == nil)
    }

    @Test(
        arguments: [("Live (Disc 1)/cover.jpg", "Live (Disc 2)"), ("Opera/cover.jpg", "Opera/Act II")] as [(Path, Path)]
    )
    func aPartOfASetHasTheSetsCover(picture: Path, part: Path) throws {
        _ = try paint(picture)
        _ = try paint("folder.jpg", "0x00FF00")
        #expect(shows(cover(part / "a.flac")))
    }

    /// The stored picture has a red top left quarter. The corners are numbered in reading order.
    @Test(
        arguments: [(1, 0), (2, 1), (3, 3), (4, 2), (5, 0), (6, 1), (7, 3), (8, 2), (9, 0)] as [(UInt8, Int)],
        [false, true])
    func aPhotographIsTurnedUpright(turn: (code: UInt8, redCorner: Int), isLittleEndian: Bool) throws {
        let jpeg = try Files.read(try paint("raw.jpg", "blue", size: "200x200,drawbox=0:0:100:100:red:fill"))
        let fields: [[UInt8]] = [
            [0, 42], [0, 0, 0, 8], [0, 1], [1, 0x12], [0, 3], [0, 0, 0, 1], [0, turn.code], [0, 0],
        ]
        let tiff = fields.flatMap { isLittleEndian ? $0.reversed() : $0 }
        let exif = Array((isLittleEndian ? "Exif\0\0II" : "Exif\0\0MM").utf8) + tiff
        let segment: [UInt8] = [0xFF, 0xD8, 0xFF, 0xE1, 0, UInt8(exif.count + 2)] + exif
        let picture = try #require(Picture(decoding: segment + jpeg.dropFirst(2), toFill: Self.size))
        let isRed = [410, 430, 1210, 1230].map { picture.pixels[$0] >> 16 & 255 > 128 }
        #expect(isRed == (0..<4).map { $0 == turn.redCorner })
    }

    @Test func aJacketIsShownWhole() throws {
        _ = try paint("cover.png", "blue", size: "400x600,drawbox=0:0:400:60:red:fill")
        let pixels = try #require(cover()).pixels
        #expect(pixels[60] >> 16 & 255 > 200 && pixels[820] & 255 > 200 && pixels[802] == 0xFF00_0000)
    }

    @Test(
        .enabled(if: hasPillow, "needs Pillow"),
        arguments: [("CMYK", "jpg", ""), ("RGB", "jpg", "progressive=True"), ("P", "gif", ""), ("RGBA", "png", "")])
    func oddKindsShow(mode: String, suffix: String, options: String) throws {
        let script = """
            from PIL import Image
            image = Image.new("RGB", (300, 300), "#C02040").convert("\(mode)", palette=Image.ADAPTIVE)
            image.save("\(directory.path)/cover.\(suffix)", \(options))
            """
        try #require(ChildProcess.run("/usr/bin/python3", ["-c", Path(script)]).succeeded)
        #expect(shows(cover()))
    }

    @Test func theLikeliestNameWins() throws {
        for name in ["._cover.jpg", "back cover.jpg", "AlbumArtSmall.jpg", "booklet.jpg"] as [Path] {
            _ = try paint(name, "blue")
        }
        _ = try paint("folder.jpg")
        #expect(shows(cover()))
    }

    @Test func aWidePictureIsCroppedToItsMiddle() throws {
        _ = try directory.ffmpeg(
            "-f lavfi -i color=0xC02040:s=240x200,pad=600:200:180:0:blue -frames 1", to: "cover.png")
        #expect(shows(cover()))
    }

    @Test(arguments: ["a.flac", "a.mp3", "a.m4a"] as [Path])
    func embeddedArtComesFirst(name: Path) throws {
        let art = try paint("art/embedded.png")
        _ = try paint("cover.jpg", "blue")
        let track = try directory.sweep(name, "-i \(art) -map 0 -map 1 -c:v copy -disposition:v attached_pic")
        #expect(shows(cover(name)))
        #expect(try finder.makeReply(.original(track, .embedded)) == Files.read(art))
        #expect(try finder.makeReply(.original(track, .directory)) == Files.read(directory.path / "cover.jpg"))
    }

    @Test(arguments: ["cover.jpg", "cover.png"] as [Path])
    func aTruncatedPictureIsNoCover(name: Path) throws {
        let bytes = try Files.read(directory.ffmpeg("-f lavfi -i testsrc=s=400x400 -frames 1", to: name))
        #expect(cover() != nil)
        try directory.write(bytes.prefix(bytes.count / 2), to: name)
        #expect(cover() == nil)
    }

    @Test func aPicturePastThePixelLimitIsRefused() throws {
        _ = try directory.ffmpeg("-f lavfi -i color=s=6400x6400 -pix_fmt gray -frames 1", to: "cover.png")
        #expect(cover() == nil)
    }

    @Test func thumbnailsAreReusedUntilTheirSourceChanges() throws {
        // Apart, since a new entry would change the album's date.
        let album = directory.path / "album"
        let cache = directory.path / "cache"
        let finder = CoverFinder(cacheDirectory: cache, cacheLimit: 1 << 20)
        _ = try paint("album/cover.jpg")
        #expect(shows(finder.cover(for: album, size: Self.size)))
        try Files.move(
            paint("swap/green.jpg", "0x20C040", size: "40x40"), to: cache / #require(Files.list(cache).first))
        #expect(shows(finder.cover(for: album, size: Self.size), 0x20C040))
        _ = try paint("album/cover.jpg", "0x2040C0", size: "500x500")
        #expect(shows(finder.cover(for: album, size: Self.size), 0x2040C0))
    }

    @Test func theCacheStaysUnderItsLimit() throws {
        let cache = directory.path / "cache"
        let finder = CoverFinder(cacheDirectory: cache, cacheLimit: 10 * 4096)
        _ = try paint("cover.jpg")
        for number in 0..<30 {
            #expect(shows(finder.cover(for: directory.path / "\(number).flac", size: Self.size)))
            #expect(try (1...10).contains(Files.list(cache).count))
        }
    }
}
