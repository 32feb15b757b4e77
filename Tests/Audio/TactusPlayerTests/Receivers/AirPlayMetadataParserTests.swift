import FoundationEssentials
import TactusReceivers
import TestSupport
import Testing

@Suite struct MetadataStreamTests {
    private func item(_ code: String, _ text: String = "") -> [UInt8] { AirPlayMetadata.item(code, Array(text.utf8)) }

    @Test(arguments: [1, 7, 4096]) func itemsAreReadHoweverTheyAreSplit(size: Int) {
        let items = [
            item("pbeg"), item("snam", "Phone"), item("mdst"), item("minm", "</item> & Größe"), item("asar", "Tern"),
            AirPlayMetadata.item("astm", [0, 1, 0x86, 0xA0]), item("mden"), item("PICT", "jpeg"),
            item("pvol", "-15.00,0,0,0"),
            item("prgr", "4294923196/44100/396900"), item("mdst"), item("mden"), item("pvol", "-144.00,0,0,0"),
            item("pend"),
        ]
        let bytes = Array(items.joined())
        var stream = AirPlayMetadataParser()
        let events = stride(from: 0, to: bytes.count, by: size).flatMap {
            stream.parse(Array(bytes.dropFirst($0).prefix(size)))
        }
        let expected: [AirPlayMetadataParser.Event] = [
            .began, .sender("Phone"), .song(title: "</item> & Größe", artist: "Tern", album: nil, duration: 100),
            .picture(Data("jpeg".utf8)), .volume(0.5), .progress(position: 2, duration: 10),
            .song(title: nil, artist: nil, album: nil, duration: nil), .volume(0), .ended,
        ]
        #expect(events == expected)
    }

    @Test func invalidItemsAreIgnored() {
        var stream = AirPlayMetadataParser()
        let nonsense = [
            item("pvol", "nan"), item("prgr", "1/x/3"), Array("<code>zz</item><code>50494354<\"base64\">!</item>".utf8),
        ]
        #expect(stream.parse(nonsense.joined() + item("pend")) == [.ended])
    }
}
