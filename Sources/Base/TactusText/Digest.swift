import CGLib

extension String {
    /// The SHA-256 digest of the UTF-8 bytes, in hexadecimal.
    package var sha256: String { Self.takeDigest(g_compute_checksum_for_string(G_CHECKSUM_SHA256, self, utf8.count)) }

    /// The MD5 digest of the UTF-8 bytes, in hexadecimal, for protocols that prescribe it.
    package var md5: String { Self.takeDigest(g_compute_checksum_for_string(G_CHECKSUM_MD5, self, utf8.count)) }

    /// Returns the HMAC-SHA-256 of the UTF-8 bytes under `key`, in hexadecimal.
    package func computeHMAC(key: String) -> String {
        Self.takeDigest(g_compute_hmac_for_string(G_CHECKSUM_SHA256, key, gsize(key.utf8.count), self, utf8.count))
    }

    /// Copies and frees `digest`, which GLib allocated.
    private static func takeDigest(_ digest: UnsafeMutablePointer<CChar>?) -> String {
        defer { g_free(digest) }
        return digest.map { String(cString: $0) } ?? ""
    }
}
