import TactusCore
import Testing

struct UploadNameTests {
    @Test func aNameInAnotherUnicodeFormIsTheSameFile() throws {
        let fixture = try WebFixture()
        let file = try fixture.music.song("B\u{E4}r/E\u{301}.flac")
        #expect(try fixture.send("PUT music/Ba%CC%88r/%C3%89.flac").status == 409)
        #expect(try fixture.send("PUT music/Ba%CC%88r/%C3%89.flac?replace=true").status == 201)
        #expect(try fixture.send("PUT music/Ba%CC%88r/new.flac").status == 201)
        #expect(try Files.list(file.parent) == [file.name, "new.flac"] && Files.info(file).size == 0)
        #expect(!Files.exists(fixture.music.path / "Ba\u{308}r"))
    }
}
