import TactusCore
import TactusDecoding
import TactusMedia
import TestSupport
import Testing

/// Artists, works and chapters, as mutagen writes them for Picard and beets.
@Suite(.enabled(if: Fixtures.canTag)) struct TaggerVariantTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    /// Creates the file `name`, runs the Python `statements` on it as `file`, and reads its tags.
    private func readTags(of name: Path, after statements: String) throws -> FileTags {
        let path = try directory.sweep(name, "-b:a 64k -metadata title=Tide")
        let script =
            "import sys\nfrom mutagen import File\nfrom mutagen.id3 import Frames\nglobals().update(Frames)\nfile = File(sys.argv[1])\n\(statements)\nfile.save()"
        let output = try ChildProcess.run("/usr/bin/python3", ["-c", Path(script), path])
        try #require(output.succeeded, "\(output.standardError)")
        return try TagReader().read(path)
    }

    @Test(
        arguments: [
            ("a.flac", "file['ARTISTS'] = file['ALBUMARTISTS'] = names"),
            ("a.opus", "file['artists'] = file['album_artists'] = names"),
            ("a.wv", "file['Artists'] = file['AlbumArtists'] = names"),
            ("a.wma", "file['WM/ARTISTS'] = file['WM/AlbumArtists'] = names"),
            ("a.m4a", "for key in keys: file['----:com.apple.iTunes:' + key] = [name.encode() for name in names]"),
            ("a.mp3", "for key in keys: file.tags.add(TXXX(desc=key, text=names))"),
            (
                "a.mp3",
                "for key in keys: file.tags.add(TXXX(desc=key, text='/'.join(names)))\nfor frame in TPE1, TPE2: file.tags.add(frame(text=' & '.join(names)))"
            ),
        ] as [(Path, String)])
    func artistListsAreRead(name: Path, statements: String) throws {
        let tags = try readTags(
            of: name, after: "names, keys = ['AC/DC', 'Di Vale'], ['ARTISTS', 'ALBUMARTISTS']\n" + statements)
        // ASF stores the first value in a later object than the others, so the order is not compared.
        for text in [tags[.artists], tags[.albumArtists]] {
            #expect(TactusMedia.Tag.values(in: text ?? "").sorted() == ["AC/DC", "Di Vale"])
        }
    }

    @Test func aSlashBesideASpaceDoesNotSplitAName() throws {
        let tags = try readTags(of: "a.flac", after: "file['ARTIST'], file['ARTISTS'] = 'Cy and Di', 'Cy /+ Di'")
        #expect(tags[.artists] == "Cy /+ Di")
    }

    @Test(
        arguments: [
            ("a.flac", "file['ARTIST'] = names"), ("a.wv", "file['Artist'] = names"),
            ("a.wma", "file['Author'] = names"),
            ("a.m4a", "file['\\xa9ART'] = names"), ("a.mp3", "file.tags.add(TPE1(text=names))"),
        ] as [(Path, String)])
    func everyValueOfTheArtistTagIsRead(name: Path, statements: String) throws {
        #expect(try readTags(of: name, after: "names = ['Cy', 'Di']\n" + statements).artist == "Cy; Di")
    }

    @Test(
        arguments: [
            ("TIT2(text='Party Time')", nil), ("TIT2(text='Party: I. Arrival')", "Party"),
            ("MVNM(text='Arrival')", "Party"),
            ("TXXX(desc='WORK', text='Suite')", "Suite"),
        ] as [(String, String?)])
    func theContentGroupIsAWorkOnlyWithEvidence(frame: String, expectedWork: String?) throws {
        let tags = try readTags(of: "a.mp3", after: "file.tags.add(TIT1(text='Party'))\nfile.tags.add(\(frame))")
        #expect(tags[.work] == expectedWork && tags[.grouping] == (expectedWork == "Party" ? nil : "Party"))
    }

    @Test func theContentGroupOfWMAIsAGrouping() throws {
        let tags = try readTags(of: "a.wma", after: "file['WM/ContentGroupDescription'] = 'Party'")
        #expect(tags[.work] == nil && tags[.grouping] == "Party")
    }

    @Test(
        arguments: [
            ("a.mp3", "file.tags.add(TXXX(desc='OverDrive MediaMarkers', text=markers))"),
            (
                "a.mp3",
                "file.tags.add(TXXX(desc='OverDrive MediaMarkers', text=markers.replace('&amp;', '&').replace('><', '>' + ' ' * 999 + '<')))"
            ),
            ("a.wma", "file['OverDrive MediaMarkers'] = markers"),
            (
                "a.flac",
                "file.update(CHAPTER00='0:00:00', CHAPTER00NAME='Fog & Tide', chapter01='01:02:03,5', chapter01name='End')"
            ),
            ("a.mp3", "for frame in chapters: file.tags.add(frame)"),
            ("a.mp3", "file.tags.add(CTOC(element_id='toc', flags=3, child_element_ids=['End'], sub_frames=chapters))"),
        ] as [(Path, String)])
    func chaptersAreRead(name: Path, statements: String) throws {
        let setUp = """
            markers = '<Markers><Marker><Name> Fog &amp; Tide</Name><Time>0:00.000</Time></Marker>'
            markers += '<Marker><Time>62:03.500</Time><Name><![CDATA[End]]></Name></Marker></Markers>'
            chapters = [CHAP(element_id=title, start_time=start, end_time=start + 1, sub_frames=[TIT2(text=title)])
                for title, start in (('End', 3723500), ('Fog & Tide', 0))]

            """
        let expected = [Chapter(title: "Fog & Tide", start: 0), Chapter(title: "End", start: 3723.5)]
        #expect(try readTags(of: name, after: setUp + statements).chapters == expected)
    }
}
