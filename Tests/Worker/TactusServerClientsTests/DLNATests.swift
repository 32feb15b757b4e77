import TactusCore
import TactusDecoding
import TactusMedia
import TactusServerProtocol
import TactusText
import TestSupport
import Testing

@testable import TactusServerClients

/// The DLNA client against a mock on loopback. Nothing here sends an SSDP search.
struct DLNATests {
    private static let description = """
        <root><device><UDN>uuid:router</UDN><deviceList><device><friendlyName>Attic</friendlyName><UDN>uuid:1</UDN>
        <serviceList><service><serviceType>urn:schemas-upnp-org:service:ContentDirectory:1</serviceType>
        <controlURL>control</controlURL></service></serviceList></device></deviceList></device></root>
        """

    private static func makeItem(_ id: String, resources: String? = nil) -> String {
        """
        <item id="\(id)"><dc:title>\(id)</dc:title><upnp:class>object.item.audioItem.musicTrack</upnp:class>
        \(resources ?? "<res protocolInfo=\"http-get:*:audio/x-flac:*\">/\(id).flac</res>")</item>
        """
    }

    private static func makeContainer(_ id: String, class name: String = "storageFolder") -> String {
        "<container id=\"\(id)\"><dc:title>\(id)</dc:title><upnp:class>object.container.\(name)</upnp:class></container>"
    }

    /// Returns a server that cannot search, and returns one of the `children` of a container at a time, with no total.
    private func makeServer(children: [String: [String]]) throws -> LoopbackServer {
        try LoopbackServer { request, client in
            func getArgument(_ name: String) -> String {
                request.head.firstRange(of: "<\(name)>").map {
                    String(request.head[$0.upperBound...].prefix { $0 != "<" })
                } ?? ""
            }
            if request.path != "/control" { return client.send(chunk: Array(Self.description.utf8)) }
            guard request.head.contains("#Browse") else { return client.begin("HTTP/1.0 500 Internal Server Error") }
            let page = children[getArgument("ObjectID")]?.dropFirst(Int(getArgument("StartingIndex")) ?? 0).first
            let result = "<DIDL-Lite>\(page ?? "")</DIDL-Lite>".xmlEscaped
            let response =
                "<u:BrowseResponse><Result>\(result)</Result><TotalMatches>0</TotalMatches></u:BrowseResponse>"
            client.send(chunk: Array("<s:Envelope><s:Body>\(response)</s:Body></s:Envelope>".utf8))
        }
    }

    @Test func aServerThatCannotSearchIsBrowsedWithoutLooping() throws {
        let server = try makeServer(children: [
            "0": [Self.makeContainer("music"), Self.makeContainer("mix", class: "playlistContainer")],
            "music": [Self.makeItem("a"), Self.makeContainer("0"), Self.makeItem("b")], "mix": [Self.makeItem("b")],
        ])
        let client = try DLNAClient(describedAt: server.address + "/device.xml", http: HTTPClient())
        #expect(client.device.name == "Attic" && client.device.id == "uuid:1")
        let lister = DLNALister(client)
        var resources: [String] = []
        try lister.listTracks { resources += $0.map(\.ids.resource) }
        // The playlist's entry comes last, so the lister keeps the tags of the track's first listing.
        #expect(resources == ["/a.flac", "/b.flac", "/b.flac"])
        var playlists: [String: [String]] = [:]
        try lister.listPlaylists { playlists[$0] = $1 }
        #expect(playlists == ["mix": ["/b.flac"]])
    }

    /// The URLs are only parsed, and never requested.
    @Test(arguments: [
        ("http://nas.invalid:8200/a.flac?x=1", "/a.flac?x=1"),
        ("http://nas.invalid:9000/a.flac", "http://nas.invalid:9000/a.flac"),
        ("http://nas.invalid:8200//other.invalid/a", "http://nas.invalid:8200//other.invalid/a"),
        ("http://other.invalid/a.flac", nil), ("file://nas.invalid/a.flac", nil),
    ])
    func aResourceMustBeOnTheServer(url: String, expected: String?) throws {
        let item = Self.makeItem("a", resources: "<res protocolInfo=\"http-get:*:audio/x-flac:*\">\(url)</res>")
        let object = try #require(try DIDLObject.parseAll(in: "<DIDL-Lite>\(item)</DIDL-Lite>").first)
        #expect(object.makeTrack(serverURL: "http://nas.invalid:8200/device.xml")?.ids.resource == expected)
    }

    @Test func theOriginalIsPreferredToATranscodedResource() throws {
        let resources = """
            <res protocolInfo="http-get:*:audio/mpeg:DLNA.ORG_CI=1">/a.mp3</res>
            <res protocolInfo="http-get:*:audio/x-flac:DLNA.ORG_CI=0" duration="0:01:06.500">/a.flac</res>
            """
        let didl = "<DIDL-Lite>\(Self.makeItem("a", resources: resources))</DIDL-Lite>"
        let track = try DIDLObject.parseAll(in: didl).first?.makeTrack(serverURL: "http://nas.invalid/")
        #expect(track?.ids.resource == "/a.flac" && track?.track.duration == 66.5)
    }

    @Test func anSSDPAnswerMayNameOnlyItsSender() {
        let answer = Array("HTTP/1.1 200 OK\r\nLocation: http://192.0.2.1:8200/d.xml\r\n\r\n".utf8)
        #expect(SSDPSearch.parseLocation(in: answer, from: "192.0.2.1") == "http://192.0.2.1:8200/d.xml")
        #expect(SSDPSearch.parseLocation(in: answer, from: "192.0.2.2") == nil)
    }
}
