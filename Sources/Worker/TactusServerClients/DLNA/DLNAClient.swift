import TactusCore
import TactusDecoding
import TactusServerProtocol
import TactusText
import TactusXML

/// A blocking client of a UPnP media server's ContentDirectory service.
struct DLNAClient {
    private static let serviceTypePrefix = "urn:schemas-upnp-org:service:ContentDirectory:"

    let device: DLNADevice
    private let controlURL: String
    private let serviceType: String
    private let http: HTTPClient

    /// Reads the device description at `url`.
    init(describedAt url: String, http: HTTPClient) throws {
        var request = HTTPRequest(url: url, scope: ServerEndpoint.scope)
        request.maxSize = 1 << 20
        request.timeout = .seconds(5)
        let body = try http.send(request).body
        let root = try? XMLParser.parse(body)
        // A media server may be embedded in another device, such as a router.
        for element in root?.descendants ?? [] where element.name == "device" {
            let service = element["serviceList"]?.children.first {
                $0.findText("serviceType")?.hasPrefix(Self.serviceTypePrefix) == true
            }
            guard let type = service?.findText("serviceType"), let id = element.findText("UDN"),
                let control = service?.findText("controlURL"),
                let controlURL = URI.resolve(control, relativeTo: root?.findText("URLBase") ?? url),
                URI.getHost(of: controlURL) == URI.getHost(of: url)
            else { continue }
            let name = String((element.findText("friendlyName") ?? "DLNA").printable.prefix(100))
            device = DLNADevice(name: name, url: url, id: String(id.prefix(200)))
            self.controlURL = controlURL
            serviceType = Self.serviceTypePrefix + type.dropFirst(Self.serviceTypePrefix.count).filter(\.isNumber)
            self.http = http
            return
        }
        throw TactusError(
            translatable("there is no DLNA server at this address"), code: .notFound,
            advice: "An OpenSubsonic server needs --user")
    }

    /// Connects to the device `id` at `url`, or else wherever a search finds it, since its address may have changed.
    init(findingDevice id: String, at url: String, http: HTTPClient) throws {
        let result = Result { try DLNAClient(describedAt: url, http: http) }
        if let client = try? result.get(), client.device.id == id {
            self = client
        } else {
            // If another server now has the address, it replaces the old one, as after a new installation.
            self = try (try? Self.discover(http: http))?.first { $0.device.id == id } ?? result.get()
        }
    }

    /// Returns a client for each server that answers an SSDP search.
    static func discover(http: HTTPClient) throws -> [DLNAClient] {
        try SSDPSearch.findLocations().compactMap { try? DLNAClient(describedAt: $0, http: http) }
    }

    /// Invokes the SOAP `action`, and returns the element that holds its output arguments.
    func invoke(_ action: String, _ arguments: [(name: String, value: String)] = []) throws -> XMLElement {
        let elements = arguments.map { "<\($0.name)>\($0.value.xmlEscaped)</\($0.name)>" }.joined()
        var request = HTTPRequest(url: controlURL, scope: ServerEndpoint.scope)
        request.timeout = .seconds(60)
        request.headers = ["Content-Type": "text/xml; charset=\"utf-8\"", "SOAPAction": "\"\(serviceType)#\(action)\""]
        request.body = """
            <?xml version="1.0" encoding="utf-8"?>
            <s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/" \
            s:encodingStyle="http://schemas.xmlsoap.org/soap/encoding/">\
            <s:Body><u:\(action) xmlns:u="\(serviceType)">\(elements)</u:\(action)></s:Body></s:Envelope>
            """
        let body = try http.send(request).body
        let response = (try? XMLParser.parse(body))?.descendants.first { $0.name.hasSuffix(action + "Response") }
        guard let response else { throw TactusError.invalidServerReply }
        return response
    }
}

extension DiscoverDLNAServers: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> [DLNADevice] {
        var ids: Set<String> = []
        return try DLNAClient.discover(http: client).map(\.device).filter { ids.insert($0.id).inserted }
    }
}

extension DescribeDLNAServer: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> DLNADevice {
        try DLNAClient(describedAt: url, http: client).device
    }
}
