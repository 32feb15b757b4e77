import CGLib

/// URL operations by RFC 3986, through GLib. Percent-encoding is kept, and spaces are encoded.
package enum URI {
    private static var flags: GUriFlags {
        GUriFlags(G_URI_FLAGS_ENCODED.rawValue | G_URI_FLAGS_PARSE_RELAXED.rawValue)
    }

    /// Returns `reference` as an absolute URL, or nil if either argument is malformed.
    package static func resolve(_ reference: String, relativeTo base: String) -> String? {
        let url = g_uri_resolve_relative(base, reference, flags, nil)
        defer { g_free(url) }
        return url.map { String(cString: $0) }
    }

    /// Whether both URLs have the same scheme, host and port.
    package static func haveSameOrigin(_ url: String, _ other: String) -> Bool {
        url == other || getOrigin(of: url).map { $0 == getOrigin(of: other) } ?? false
    }

    /// Returns `text` with every byte but the unreserved ASCII characters percent-encoded, for use in a query.
    package static func escape(_ text: String) -> String {
        let escaped = g_uri_escape_string(text, nil, 0)
        defer { g_free(escaped) }
        return escaped.map { String(cString: $0) } ?? ""
    }

    /// Returns the host of `url` in lower case, or nil if it is malformed or has none.
    package static func getHost(of url: String) -> String? {
        guard let uri = g_uri_parse(url, flags, nil) else { return nil }
        defer { g_uri_unref(uri) }
        return g_uri_get_host(uri).map { String(cString: $0).lowercased() }
    }

    private static func getOrigin(of url: String) -> String? {
        guard let uri = g_uri_parse(url, flags, nil) else { return nil }
        defer { g_uri_unref(uri) }
        guard let scheme = g_uri_get_scheme(uri), let host = g_uri_get_host(uri) else { return nil }
        return "\(String(cString: scheme)) \(String(cString: host).lowercased()) \(g_uri_get_port(uri))"
    }
}
